"""The requests that one repository sends and another serves. They are matched when a question is asked."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from codewhere.graph.queries.outgoing import MAX_GUESSES
from codewhere.graph.queries.reach import Reached
from codewhere.graph.queries.reader import REQUESTS, Node
from codewhere.graph.queries.routes import routes_of
from codewhere.graph.queries.source import GraphSource
from codewhere.graph.routes.patterns import RouteTable
from codewhere.graph.schema import last_part


class ForeignRequest(NamedTuple):
    name: str  # The graph that sends it has external edges to this name.
    server: GraphSource
    route: Node
    is_certain: bool


def foreign_requests(user: GraphSource, sources: Sequence[GraphSource]) -> list[ForeignRequest]:
    """Finds the routes of the other sources that fit what `user` asks for and does not serve itself."""
    served = [(other, each) for other in sources if other is not user for each in routes_of(other.reader)]
    if not served:
        return []
    table = RouteTable(
        (each.method, each.pattern, (other, each.node)) for other, each in served if not each.node.is_test
    )
    found = []
    query = f"SELECT DISTINCT full_name FROM external_edges WHERE type = {REQUESTS} ORDER BY 1"
    for (name,) in user.reader.execute(query).fetchall():
        routes, is_sure = table.fit(*name.split(" ", 1))
        if len(routes) <= MAX_GUESSES:
            found += [ForeignRequest(name, *route, is_sure and len(routes) == 1) for route in routes]
    return found


def senders(
    user: GraphSource, requests: Iterable[ForeignRequest], reached: dict[tuple[GraphSource, int], Reached]
) -> Iterator[Reached]:
    """Yields the code in `user` that requests a route which a change has reached in another source."""
    query = "SELECT source, line FROM external_edges WHERE name = ? AND full_name = ?"
    for name, server, route, is_certain in requests:
        if cause := reached.get((server, route.id)):
            rows = user.reader.execute(query, (last_part(name), name)).fetchall()
            nodes = user.reader.nodes(source for source, _ in rows)
            for source, line in rows:
                is_sure = is_certain and cause.is_certain
                yield Reached(nodes[source], cause.depth + 1, is_sure, line, "REQUESTS", route.name)
