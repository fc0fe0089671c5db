"""Routes, under the files that declare them."""

from collections.abc import Iterator
from itertools import groupby

from codewhere.engine.replies.routes import RoutesReply
from codewhere.render.base import count, lines_of, safe


@lines_of.register
def _routes(reply: RoutesReply) -> Iterator[str]:
    if reply.total_routes:
        yield count(reply.total_routes, "route")
    for (repo_name, path), rows in groupby(reply.routes, lambda row: (row.repo_name, row.path)):
        yield f"[{repo_name}] " * reply.spans_repositories + safe(path)
        yield from (safe(f"  {row.line}: {row.method} {row.route} {row.handler}".rstrip()) for row in rows)
