"""Prometheus metrics. No label holds a query, a path or anything else that a client chose."""

import time
from collections.abc import Collection

from mcp.server.context import CallNext, HandlerResult
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from prometheus_client.exposition import choose_encoder
from starlette.requests import Request
from starlette.responses import Response

from codewhere.server.session import Context

SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)


class Metrics:
    def __init__(self, tools: Collection[str]) -> None:
        self._tools = tools
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._calls = Counter("codewhere_tool_calls", "Tool calls.", ["tool", "outcome"], registry=registry)
        self._seconds = Histogram(
            "codewhere_tool_seconds", "Time to answer a call.", ["tool"], buckets=SECONDS, registry=registry
        )
        self._open = Gauge("codewhere_open_calls", "Calls that wait or run.", registry=registry)

    async def count(self, ctx: Context, call_next: CallNext) -> HandlerResult:
        """This is middleware for the MCP server."""
        if ctx.method != "tools/call":
            return await call_next(ctx)
        asked = str((ctx.params or {}).get("name"))
        tool, outcome, started = asked if asked in self._tools else "unknown", "error", time.perf_counter()
        try:
            with self._open.track_inprogress():
                result = await call_next(ctx)
            outcome = "error" if isinstance(result, dict) and result.get("isError") else "ok"
            return result
        finally:
            self._calls.labels(tool, outcome).inc()
            self._seconds.labels(tool).observe(time.perf_counter() - started)

    async def page(self, request: Request) -> Response:
        encode, content_type = choose_encoder(request.headers.get("accept", ""))
        return Response(encode(self._registry), headers={"content-type": content_type})
