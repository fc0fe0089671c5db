"""One definition with the definitions around it, each once, for drawing."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct, field

from codewhere.engine.graph import caveats
from codewhere.engine.replies.graph import GraphAnswer
from codewhere.graph.queries.incoming import USE_TYPES, Basis, uses_of
from codewhere.graph.queries.outgoing import edges_from
from codewhere.graph.queries.reader import IMPORTS, Node
from codewhere.graph.queries.resolution import SymbolResolver
from codewhere.graph.queries.source import GraphSource
from codewhere.graph.queries.symbols import SymbolMatch

MAX_LISTED = 300
SUBTYPING = ("EXTENDS", "IMPLEMENTS", "OVERRIDES")


class Vertex(Struct, kw_only=True):
    symbol: str  # Asking for this goes on from here.
    name: str
    type: str  # It is a symbol's kind, "file" or "external".
    repo_name: str
    path: str = ""
    line: int = 0


class Adjacency(Struct, kw_only=True):
    """The surest of the uses between two definitions."""

    other: Vertex
    relationship_type: str
    certainty: str
    reason: str  # This says why it is only possible.
    path: str
    line: int


class Side(Struct):
    total: int = 0
    ties: list[Adjacency] = field(default_factory=list)


class SurroundingsReply(GraphAnswer, kw_only=True):
    """The sides are filled in only if there is exactly one definition."""

    definitions: list[Vertex] = field(default_factory=list)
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


def surroundings(resolver: SymbolResolver, symbol: str) -> SurroundingsReply:
    sources, matches = resolver.sources, resolver.matches(symbol)
    reply = SurroundingsReply(spans_repositories=len(sources) > 1, omitted=max(0, len(matches) - MAX_LISTED))
    reply.definitions = [
        _vertex(source, next(iter(subject.nodes), subject.name)) for source, subject in matches[:MAX_LISTED]
    ]
    if not matches:
        reply.status, reply.notices = "empty", caveats.not_found(sources, symbol)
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
    surest: dict[object, _Use] = {}
    for use in sorted(uses, key=lambda use: use.order):
        surest.setdefault(_symbol(use.other), use)
    ties = [
        Adjacency(
            other=_vertex(source, use.other),
            relationship_type=USE_TYPES[use.type],
            certainty=use.basis.certainty,
            reason=use.basis.reason,
            path=use.path,
            line=use.line,
        )
        for use in list(surest.values())[:MAX_LISTED]
    ]
    return Side(len(surest), ties)


def _symbol(node: Node | str) -> str:
    if isinstance(node, str):
        return node
    return f"{node.path}:{'' if node.kind == 'file' else node.qualified_name}"


def _vertex(source: GraphSource, node: Node | str) -> Vertex:
    if isinstance(node, str):
        return Vertex(symbol=node, name=node, type="external", repo_name=source.name)
    return Vertex(
        symbol=_symbol(node),
        name="/".join(node.path.split("/")[-2:]) if node.kind == "file" else node.qualified_name,
        type=node.kind,
        repo_name=source.name,
        path=node.path,
        line=node.line,
    )
