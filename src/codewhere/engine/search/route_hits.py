"""A search for a URL gives the code that serves it."""

import os
from collections.abc import Iterator
from contextlib import suppress

from codewhere.engine.graph.neighbours import catch_up
from codewhere.errors import CodewhereError
from codewhere.graph.queries.reader import Reader
from codewhere.graph.queries.routes import served_at
from codewhere.graph.store import GraphOutOfDate
from codewhere.index.progress import Cancelled
from codewhere.storage import Damaged
from codewhere.workspace.graphs import Graphs
from codewhere.workspace.sources import CheckoutView


def handler_places(graphs: Graphs, views: list[CheckoutView], query: str) -> Iterator[str]:
    """Yields each handler as `path:line`. A search goes on without a graph that is not ready."""
    for view in views:
        with suppress(GraphOutOfDate, Damaged, Cancelled, CodewhereError):
            catch_up(graphs, view.repository, view.snapshot)
            graph = graphs.of(view.repository)
            if not graph.database.path.exists():
                continue
            with graph.reading(view.snapshot) as connection:
                routes = served_at(Reader(connection), query, is_whole=True)
            for node in dict.fromkeys(route.handler or route.node for route in routes):
                yield f"{os.path.join(view.snapshot.base, node.path)}:{node.line}"
