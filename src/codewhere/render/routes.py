"""Routes, under the files that declare them."""

from collections.abc import Iterator
from itertools import groupby

from codewhere.engine.replies.routes import RouteInfo, RoutesReply
from codewhere.render.base import count, lines_of, safe


@lines_of.register
def _routes(reply: RoutesReply) -> Iterator[str]:
    if reply.total_routes:
        yield count(reply.total_routes, "route")
    yield from route_lines(reply.routes, reply.spans_repositories)


def route_lines(routes: list[RouteInfo], spans_repositories: bool) -> Iterator[str]:
    for (repo_name, path), rows in groupby(routes, lambda row: (row.repo_name, row.path)):
        yield f"[{repo_name}] " * spans_repositories + safe(path)
        yield from (safe(f"  {row.line}: {row.method} {row.route} {row.handler}".rstrip()) for row in rows)
