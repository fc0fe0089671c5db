"""Where a name that stands at some line of a file is defined."""

from msgspec import field

from codewhere.engine.graph.vertices import Vertex, vertex_of
from codewhere.engine.replies.graph import GraphAnswer
from codewhere.graph.queries import subjects
from codewhere.graph.queries.incoming import Basis
from codewhere.graph.queries.outgoing import OutgoingEdge, edges_from
from codewhere.graph.queries.reader import Node
from codewhere.graph.queries.source import GraphSource
from codewhere.notices import graph as notices

MAX_CANDIDATES = 20


class DefinitionReply(GraphAnswer, kw_only=True):
    certainty: str = "possible"  # It is `resolved` if scopes and types lead to the one definition.
    definitions: list[Vertex] = field(default_factory=list)


def definition(source: GraphSource, path: str, line: int, name: str) -> DefinitionReply:
    reader = source.reader
    nodes = [file, *reader.in_file_of(file)] if (file := reader.file(path)) else []
    named = [edge for edge in edges_from(reader, nodes) if _name_of(edge.target) == name]
    # A chain of calls is recorded at one of its lines, and a name in a type or a string at none.
    edges = [edge for edge in named if edge.line == line] or named
    declared = [node for node in nodes if (node.line, node.name) == (line, name)]
    resolved = [edge.target for edge in edges if edge.line == line and edge.basis == Basis.RESOLVED]
    # A default export often has its module's name, and is then what a click means.
    resolved = [each for each in resolved if isinstance(each, Node) and each.kind != "file"] or resolved
    targets = declared or resolved or _guesses(edges)
    if file and not (targets or edges):
        namesakes = (node for node in reader.named(name) if node.family == file.family)
        targets = sorted(namesakes, key=lambda node: (node.path != path, node.order))
    vertices = list(dict.fromkeys(vertex_of(source, target) for target in targets))
    reply = DefinitionReply(definitions=vertices[:MAX_CANDIDATES], omitted=len(vertices[MAX_CANDIDATES:]))
    if (declared or resolved) and len(vertices) == 1:
        reply.certainty = "resolved"
    elif not vertices:
        reply.status, reply.notices = "empty", [notices.NOT_DEFINED_HERE(name=name[:100])]
    return reply


def _guesses(edges: list[OutgoingEdge]) -> list[Node | str]:
    """A bare name that is no external's says only that its target is not known."""
    surest_first = sorted(edges, key=lambda edge: edge.basis)
    return [
        each.target for each in surest_first if isinstance(each.target, Node) or each.basis == Basis.EXTERNAL
    ]


def _name_of(target: Node | str) -> str:
    if isinstance(target, str):
        return subjects.external_parts(target)[-1]
    return target.path.rpartition("/")[2].partition(".")[0] if target.kind == "file" else target.name
