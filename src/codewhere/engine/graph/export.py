"""Hands every edge of the graphs in scope to a caller."""

from collections.abc import Callable, Sequence

from codewhere.engine.replies.base import Answer
from codewhere.engine.replies.graph import Edge
from codewhere.graph.queries.elements import Elements
from codewhere.graph.queries.source import GraphSource


def export_edges(sources: Sequence[GraphSource], write: Callable[[Edge], object]) -> Answer:
    for graph in sources:
        for kind, source, target, path, line, certainty in Elements(graph.reader).edges():
            place = target.file_path or None, target.start_line or None
            names = source.qualified_name, target.qualified_name
            write(Edge(kind, certainty, path, line, target.name, *place, *names, graph.name))
    return Answer()
