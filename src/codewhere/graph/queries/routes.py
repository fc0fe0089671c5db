"""A graph's routes, and the requests of other graphs that lead to them."""

import json
import re
from collections.abc import Iterable
from typing import NamedTuple

from codewhere.graph.queries.reader import AMONG, HANDLES, Node, Reader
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
    found = (
        ServedRoute(nodes[node], method, pattern, nodes.get(handler), text)
        for node, method, pattern, handler, text in rows
    )
    return sorted(found, key=lambda route: route.node.order)


def find_routes(reader: Reader, symbol: str) -> list[Subject]:
    return [Subject(each.node.name, (each.node,)) for each in served_at(reader, symbol)]


def served_at(reader: Reader, symbol: str, *, is_whole: bool = False) -> list[ServedRoute]:
    """Finds `GET /users/{id}`, `/users/:id` or `/users/7`. Without a method, all of them are meant.

    Unless the path `is_whole`, it may lack a prefix, or be one of many that a route takes.
    """
    asked = _ROUTE.fullmatch(symbol)
    if not asked or not (routes := routes_of(reader)):
        return []
    method = (asked["method"] or ANY_METHOD).upper()
    path = shown(route_pattern(asked["path"]))
    found = [each for each in routes if each.path == path and method in (each.method, ANY_METHOD)]
    if not found and (pattern := request_pattern(re.sub(r"^https?://[^/]*", "", asked["path"]) or "/")):
        for among in ([each for each in routes if not each.node.is_test], routes):
            found = found or _table(among).fit(method, pattern).routes
    if is_whole:
        return [each for each in found if each.path.rstrip("/").count("/") == path.rstrip("/").count("/")]
    return found


def handled_by(reader: Reader, nodes: Iterable[Node]) -> list[Node]:
    """Lists the routes that these definitions handle."""
    query = f"SELECT source FROM edges WHERE target {AMONG} AND type = {HANDLES}"
    rows = reader.execute(query, (json.dumps([node.id for node in nodes]),))
    return sorted(reader.nodes(route for (route,) in rows).values(), key=lambda node: node.order)


def _table(routes: list[ServedRoute]) -> RouteTable[ServedRoute]:
    return RouteTable((route.method, route.pattern, route) for route in routes)
