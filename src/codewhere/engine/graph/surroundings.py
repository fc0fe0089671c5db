"""One definition with the definitions around it, each once, for drawing."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct, field

from codewhere.engine.graph import naming
from codewhere.engine.guard import operation
from codewhere.engine.replies.graph import GraphAnswer
from codewhere.graph.queries.incoming import USE_TYPES, Basis, uses_of
from codewhere.graph.queries.outgoing import edges_from
from codewhere.graph.queries.reader import IMPORTS, Node
from codewhere.workspace.graphs import Graphs, GraphSource

MAX_LISTED = 300
SUBTYPING = ("EXTENDS", "IMPLEMENTS", "OVERRIDES")


class Vertex(Struct, kw_only=True):
    symbol: str  # what to ask for to go on from here
    name: str
    type: str  # its kind, "file" or "external"
    repo_name: str
    path: str = ""
    line: int = 0


class Adjacency(Struct, kw_only=True):
    """The surest of the uses between two definitions."""

    other: Vertex
    relationship_type: str
    certainty: str
    reason: str  # why it is only possible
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
    subclasses: Side = field(default_factory=Side)  # of a method, its overrides


class _Use(NamedTuple):
    other: Node | str
    type: int
    basis: Basis
    path: str
    line: int

    @property
    def order(self) -> tuple[object, ...]:
        place = self.other.order if isinstance(self.other, Node) else (True, self.other, 0, "")
        is_aside = self.basis == Basis.EXTERNAL or self.type == IMPORTS
        return is_aside, self.basis, place[0], self.type, place, self.line


@operation
def surroundings(graphs: Graphs, symbol: str, repo_name: str | None = None) -> SurroundingsReply:
    symbol = naming.checked(symbol)
    return graphs.answer(repo_name, lambda sources: _read(sources, symbol), SurroundingsReply())


def _read(sources: list[GraphSource], symbol: str) -> SurroundingsReply:
    meanings = naming.meanings(sources, symbol)
    reply = SurroundingsReply(spans_repositories=len(sources) > 1, omitted=max(0, len(meanings) - MAX_LISTED))
    reply.definitions = [
        _vertex(source, next(iter(subject.nodes), subject.name)) for source, subject in meanings[:MAX_LISTED]
    ]
    if not meanings:
        reply.status, reply.hint = "empty", naming.not_found(sources, symbol)
    elif len(meanings) > 1:
        reply.hint = naming.ambiguity(len(meanings))
    else:
        (meaning,) = meanings
        incoming = list(_incoming(meaning))
        reply.callers = _side(meaning.source, (u for u in incoming if USE_TYPES[u.type] not in SUBTYPING))
        reply.subclasses = _side(meaning.source, (u for u in incoming if USE_TYPES[u.type] in SUBTYPING))
        reply.callees = _side(meaning.source, _outgoing(meaning))
        reply.hint = naming.caveat(meaning.subject.nodes)
    return reply


def _incoming(meaning: naming.SymbolMatch) -> Iterator[_Use]:
    reader = meaning.source.reader
    uses = uses_of(reader, [meaning.subject])
    users = reader.nodes(uses.source.tolist())
    for _, user, line, kind, basis in uses.columns.T.tolist():
        yield _Use(users[user], kind, Basis(basis), users[user].path, line)


def _outgoing(meaning: naming.SymbolMatch) -> Iterator[_Use]:
    """A class or a file uses whatever its members do."""
    reader, nodes = meaning.source.reader, meaning.subject.nodes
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
            reason=naming.REASONS.get(use.basis, ""),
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
