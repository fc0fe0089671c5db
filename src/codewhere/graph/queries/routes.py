"""A graph's routes, and the requests of other graphs that lead to them."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from codewhere.graph.queries.reader import REQUESTS, Node, Reader
from codewhere.graph.queries.subjects import Subject
from codewhere.graph.routes.patterns import RouteTable, request_pattern, route_pattern, shown
from codewhere.syntax.web_facts import ANY_METHOD

_ROUTE = re.compile(r"(?:(?P<method>[A-Za-z]{3,7})\s+)?(?P<path>(?:https?:/)?/\S*)")


class ServedRoute(NamedTuple):
    node: Node
    method: str
    pattern: str
    handler: Node | None
    handler_text: str  # The route names its handler so. It is "" if the handler is written in the route.

    @property
    def path(self) -> str:
        return shown(self.pattern)


def routes_of(reader: Reader) -> list[ServedRoute]:
    """Lists them in the order of their files and lines, with those of tests last."""
    rows = reader.execute("SELECT id, method, pattern, handler, handler_text FROM routes").fetchall()
    nodes = reader.nodes(node for row in rows for node in (row[0], row[3]) if node)
    found = (ServedRoute(nodes[node], *own, nodes.get(handler), text) for node, *own, handler, text in rows)
    return sorted(found, key=lambda route: route.node.order)


def looks_like_route(symbol: str) -> bool:
    return _ROUTE.fullmatch(symbol) is not None


def find_routes(reader: Reader, symbol: str) -> list[Subject]:
    """Finds `GET /users/{id}`, `/users/:id` or `/users/7`. Without a method, all of them are meant."""
    asked = _ROUTE.fullmatch(symbol)
    if not asked or not (routes := routes_of(reader)):
        return []
    method = (asked["method"] or ANY_METHOD).upper()
    path = shown(route_pattern(asked["path"]))
    found = [each for each in routes if each.path == path and method in (each.method, ANY_METHOD)]
    if not found and (pattern := request_pattern(re.sub(r"^https?://[^/]*", "", asked["path"]) or "/")):
        for among in ([each for each in routes if not each.node.is_test], routes):
            found = found or _table(among).fit(method, pattern).routes
    return [Subject(each.node.name, (each.node,)) for each in found]


class ForeignRequest(NamedTuple):
    name: str  # The graph that sends it has external edges to this name.
    route: Node
    is_certain: bool


def foreign_requests(user: Reader, server: Reader, wanted: Collection[int]) -> Iterator[ForeignRequest]:
    """Finds the requests that `user` does not serve itself, and that fit one of the wanted routes."""
    if not wanted:
        return
    table = _table([route for route in routes_of(server) if not route.node.is_test])
    query = f"SELECT DISTINCT full_name FROM external_edges WHERE type = {REQUESTS} ORDER BY 1"
    for (name,) in user.execute(query).fetchall():
        method, _, pattern = name.partition(" ")
        routes, is_whole = table.fit(method, pattern)
        is_certain = is_whole and len(routes) == 1 and method != ANY_METHOD
        yield from (ForeignRequest(name, each.node, is_certain) for each in routes if each.node.id in wanted)


def _table(routes: list[ServedRoute]) -> RouteTable[ServedRoute]:
    return RouteTable((route.method, route.pattern, route) for route in routes)
