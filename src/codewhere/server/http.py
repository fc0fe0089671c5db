"""MCP's Streamable HTTP. It keeps no sessions, so any request can go to any server, also after a restart."""

import asyncio
from collections.abc import Sequence

from mcp.server.context import CallNext, HandlerResult
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from starlette.routing import BaseRoute, Route

from codewhere.hosting.site import Site
from codewhere.index.workers import default_count
from codewhere.server import compact, full
from codewhere.server.app import Format, ToolSet, build_server
from codewhere.server.metrics import Metrics
from codewhere.server.session import Context, Session

CALLS_BESIDE_WORKERS = 2
SLOT_SECONDS = 0.1


class _CallLimiter:
    """Few calls may run at once, since more threads only fight over the GIL, and each costs memory.

    A call that outlasts its slot is mostly waiting, for a build or a service. It goes on beside the next.
    """

    def __init__(self, workers: int) -> None:
        self._free = asyncio.Semaphore(workers + CALLS_BESIDE_WORKERS)

    async def limit(self, ctx: Context, call_next: CallNext) -> HandlerResult:
        if ctx.method != "tools/call":
            return await call_next(ctx)
        await self._free.acquire()
        slot = asyncio.create_task(asyncio.sleep(SLOT_SECONDS))
        slot.add_done_callback(lambda _: self._free.release())
        try:
            return await call_next(ctx)
        finally:
            slot.cancel()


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
    server.middleware += [metrics.count, _CallLimiter(session.settings.workers or default_count()).limit]
    manager = StreamableHTTPSessionManager(server, json_response=True, stateless=True)
    ours = [Route("/mcp", StreamableHTTPASGIApp(manager)), Route("/metrics", metrics.page)]
    session.start()  # It keeps its own root, since a client's roots are folders of another machine.
    try:
        site.serve([*ours, *routes], public=public, lifespan=lambda app: manager.run())
    finally:
        session.close()
