"""A definition as the page holds it: by a symbol that goes on meaning it while its file is edited."""

from msgspec import Struct

from codewhere.graph.queries.overloads import overloads_of
from codewhere.graph.queries.reader import Node
from codewhere.graph.queries.source import GraphSource


class Vertex(Struct, kw_only=True, frozen=True):
    symbol: str  # It is `path:name`, with the parameters of an overload. Asking for it goes on from here.
    name: str
    type: str  # It is a symbol's kind, "file" or "external".
    repo_name: str
    path: str = ""
    line: int = 0


def vertex_of(source: GraphSource, node: Node | str) -> Vertex:
    if isinstance(node, str):
        return Vertex(symbol=node, name=node, type="external", repo_name=source.name)
    name = "" if node.kind == "file" else node.qualified_name + overloads_of(source, node).get(node, "")
    return Vertex(
        symbol=f"{node.path}:{name}",
        name=name or "/".join(node.path.split("/")[-2:]),
        type=node.kind,
        repo_name=source.name,
        path=node.path,
        line=node.line,
    )
