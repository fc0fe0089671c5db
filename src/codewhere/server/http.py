"""MCP's Streamable HTTP. It keeps no sessions, so any request can go to any server, also after a restart."""

from collections.abc import Sequence

from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from starlette.routing import BaseRoute, Route

from codewhere.hosting.site import Site
from codewhere.server import compact, full
from codewhere.server.app import Format, ToolSet, build_server
from codewhere.server.metrics import Metrics
from codewhere.server.session import Session


def serve_http(
    site: Site,
    session: Session,
    tool_set: ToolSet,
    reply_format: Format,
    *,
    routes: Sequence[BaseRoute] = (),
    public: Sequence[BaseRoute] = (),
) -> None:
    """Serve `/mcp` and `/metrics` until a signal comes. `routes` and `public` are as for `Site.serve`."""
    server = build_server(session, tool_set, reply_format)
    metrics = Metrics({tool.name for tool in full.TOOLS + compact.TOOLS})
    server.middleware.append(metrics.count)
    manager = StreamableHTTPSessionManager(server, json_response=True, stateless=True)
    ours = [Route("/mcp", StreamableHTTPASGIApp(manager)), Route("/metrics", metrics.page)]
    session.start()  # with its own root: a client's roots are folders of another machine
    try:
        site.serve([*ours, *routes], public=public, lifespan=lambda app: manager.run())
    finally:
        session.close()
