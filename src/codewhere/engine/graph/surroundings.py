"""One definition with the definitions around it, each once, for drawing."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from msgspec import Struct, field

from codewhere.engine.graph import caveats
from codewhere.engine.graph.vertices import Vertex, vertex_of
from codewhere.engine.replies.graph import GraphAnswer
from codewhere.graph.queries import overloads, subjects
from codewhere.graph.queries.incoming import USE_TYPES, Basis, uses_of
from codewhere.graph.queries.outgoing import edges_from
from codewhere.graph.queries.reader import IMPORTS, Node
from codewhere.graph.queries.resolution import SymbolResolver
from codewhere.graph.queries.source import GraphSource
from codewhere.graph.queries.symbols import SymbolMatch, checked_symbol
from codewhere.syntax.facts import TITLED_KINDS

MAX_DEFINITIONS = 300
MAX_NEIGHBOURS = 5000
MAX_SUGGESTIONS = 20
SUBTYPING = ("EXTENDS", "IMPLEMENTS", "OVERRIDES")


class Site(Struct, frozen=True):
    path: str
    line: int
    certainty: str


class Adjacency(Struct, kw_only=True):
    """All uses between two definitions. The type and the certainty are those of the surest."""

    other: Vertex
    relationship_type: str
    certainty: str
    reason: str  # This says why it is only possible.
    sites: list[Site]


class Side(Struct):
    total: int = 0
    ties: list[Adjacency] = field(default_factory=list)


class SurroundingsReply(GraphAnswer, kw_only=True):
    """The sides are filled in only if there is exactly one definition."""

    definitions: list[Vertex] = field(default_factory=list)
    suggestions: list[Vertex] = field(default_factory=list)  # These are given if there is no definition.
    callers: Side = field(default_factory=Side)
    callees: Side = field(default_factory=Side)
    subclasses: Side = field(default_factory=Side)  # For a method, these are its overrides.


class _Use(NamedTuple):
    other: Node | str
    type: int
    basis: Basis
    path: str
    line: int

    @property
    def order(self) -> tuple[object, ...]:
        place = self.other.order if isinstance(self.other, Node) else (True, self.other, 0, "")
        is_minor = self.basis == Basis.EXTERNAL or self.type == IMPORTS
        return is_minor, self.basis, place[0], self.type, place, self.line


def surroundings(resolver: SymbolResolver, symbol: str, *, exact: bool) -> SurroundingsReply:
    """With `exact`, `path:name` is a vertex's own symbol, and nothing that is only like it is taken."""
    sources, (name, parameters) = resolver.sources, overloads.split_parameters(symbol.strip())
    if not (found := _titled(sources, symbol)):
        name = checked_symbol(name)
        found = resolver.matches(name) or _as_spelled(resolver, name)
    matches = [each for match in found for each in _overloads(match, parameters)]
    if exact:
        matches = [match for match in matches if _is_held_by(match, symbol.strip())]
    reply = SurroundingsReply(spans_repositories=len(sources) > 1)
    reply.definitions = _vertices(matches[:MAX_DEFINITIONS])
    reply.omitted = len(matches) - len(reply.definitions)
    if not matches:
        reply.status, reply.notices = "empty", caveats.not_found(sources, symbol if found else name)
        reply.suggestions = _vertices(_near(resolver, name)[:MAX_SUGGESTIONS])
    elif len(matches) > 1:
        reply.notices = caveats.ambiguity(len(matches))
    else:
        (match,) = matches
        incoming = list(_incoming(match))
        reply.callers = _side(match.source, (u for u in incoming if USE_TYPES[u.type] not in SUBTYPING))
        reply.subclasses = _side(match.source, (u for u in incoming if USE_TYPES[u.type] in SUBTYPING))
        reply.callees = _side(match.source, _outgoing(match))
        reply.notices = caveats.weak_languages(match.subject.nodes)
    return reply


def _is_held_by(match: SymbolMatch, symbol: str) -> bool:
    if not (match.subject.nodes and ":" in symbol):
        return True
    node, (name, parameters) = match.subject.nodes[0], overloads.split_parameters(symbol)
    if re.fullmatch(rf"{re.escape(node.path)}:\d+", symbol) or vertex_of(match.source, node).symbol == symbol:
        return True
    # It has gained its first overload, or lost its last.
    own = f"({', '.join(overloads.parameters_of(match.source, node))})"
    return name == f"{node.path}:{node.qualified_name}" and parameters in ("", own)


def _titled(sources: Sequence[GraphSource], symbol: str) -> list[SymbolMatch]:
    """Finds the tests and routes that a vertex can stand for. They have titles, and no lookup by name."""
    path, _, title = symbol.partition(":")
    files = ((source, source.reader.file(path)) for source in sources)
    return [
        SymbolMatch(source, subject)
        for source, file in files
        if file
        for subject in subjects.subjects_of(
            [
                n
                for n in source.reader.in_file_of(file)
                if n.kind in TITLED_KINDS and n.qualified_name == title
            ]
        )
    ]


def _as_spelled(resolver: SymbolResolver, name: str) -> list[SymbolMatch]:
    """Finds a function that is assigned to a property, as in `res.send = ...`, under that spelling."""
    parts = subjects.parts_of(name)
    return [
        match
        for match in (resolver.matches(parts[-1]) if len(parts) > 1 else ())
        if any(name in match.source.line(node.path, node.line) for node in match.subject.nodes)
    ]


def _near(resolver: SymbolResolver, name: str) -> list[SymbolMatch]:
    names = subjects.near_names([each.reader for each in resolver.sources], name.rpartition(":")[2] or name)
    return [each for near in names for match in resolver.matches(near) for each in _overloads(match, "")]


def _overloads(match: SymbolMatch, parameters: str) -> list[SymbolMatch]:
    """Each overload has callers and callees of its own, so it is a definition by itself."""
    source, subject = match
    known = overloads.overloads_of(source, subject.nodes[0]) if subject.nodes else {}
    if not known:
        return [match]
    wanted = overloads.fitting(known, parameters) if parameters else known
    return [
        SymbolMatch(source, subject._replace(nodes=overloads.with_prototypes(source, node, subject.nodes)))
        for node in wanted
        if node in subject.nodes
    ]


def _vertices(matches: list[SymbolMatch]) -> list[Vertex]:
    return [vertex_of(source, next(iter(subject.nodes), subject.name)) for source, subject in matches]


def _incoming(match: SymbolMatch) -> Iterator[_Use]:
    reader = match.source.reader
    uses = uses_of(reader, [match.subject])
    users = reader.nodes(uses.source.tolist())
    for _, user, line, kind, basis in uses.columns.T.tolist():
        yield _Use(users[user], kind, Basis(basis), users[user].path, line)


def _outgoing(match: SymbolMatch) -> Iterator[_Use]:
    """A class or a file uses whatever its members do."""
    reader, nodes = match.source.reader, match.subject.nodes
    members = {member for node in nodes for member in reader.inside(node)} - set(nodes)
    for user, line, kind, target, basis in edges_from(reader, {*nodes, *members}):
        if target not in members and (isinstance(target, Node) or basis == Basis.EXTERNAL):
            yield _Use(target, kind, basis, user.path, line)


def _side(source: GraphSource, uses: Iterable[_Use]) -> Side:
    vertex = cache(partial(vertex_of, source))
    by_symbol: dict[str, list[_Use]] = {}
    for use in sorted(uses, key=lambda use: use.order):
        by_symbol.setdefault(vertex(use.other).symbol, []).append(use)
    ties = [
        Adjacency(
            other=vertex(surest.other),
            relationship_type=USE_TYPES[surest.type],
            certainty=surest.basis.certainty,
            reason=surest.basis.reason,
            sites=_sites([surest, *rest]),
        )
        for surest, *rest in list(by_symbol.values())[:MAX_NEIGHBOURS]
    ]
    return Side(len(by_symbol), ties)


def _sites(uses: list[_Use]) -> list[Site]:
    """Each line comes once, with the certainty of its surest use."""
    certainties = {(use.path, use.line): use.basis.certainty for use in reversed(uses)}
    return [Site(*place, certainty) for place, certainty in sorted(certainties.items())]
