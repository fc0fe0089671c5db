"""What the list of routes answers."""

from msgspec import Struct, field

from codewhere.engine.replies.graph import GraphAnswer


class RouteInfo(Struct, kw_only=True):
    method: str
    route: str
    handler: str  # It is "" if the handler is written in the route itself.
    repo_name: str
    path: str  # The route is declared here.
    line: int
    handler_path: str  # It is "", and the line is 0, unless the handler is in the indexed code.
    handler_line: int


class RoutesReply(GraphAnswer, kw_only=True):
    total_routes: int = 0
    routes: list[RouteInfo] = field(default_factory=list)
