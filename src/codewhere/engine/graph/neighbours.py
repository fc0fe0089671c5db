"""The main callers and callees of search hits. A search never waits for a large graph."""

import json
import math
from contextlib import suppress
from heapq import nsmallest
from typing import Any

from msgspec import UNSET, UnsetType

from codewhere.engine.replies.search import Hit, Neighbour, Neighbours
from codewhere.errors import CodewhereError
from codewhere.graph.queries.reader import AMONG, CALLS, TOP_LEVEL, Reader, is_test_file
from codewhere.graph.schema import KEY_BITS, KEY_MASK
from codewhere.graph.store import GraphOutOfDate
from codewhere.index.progress import Cancelled
from codewhere.index.snapshot import Snapshot
from codewhere.storage import Damaged
from codewhere.syntax.facts import FUNCTION_KINDS, TYPE_KINDS
from codewhere.workspace.graphs import Graphs
from codewhere.workspace.repository import Repository
from codewhere.workspace.sources import CheckoutView

HITS = 3
NAMES = 3
# A search waits for the whole graph of a small repository, and for a small change in a medium one.
SMALL_FILES, MEDIUM_FILES = 300, 10_000
SMALL_CHANGE_FILES = 30
SMALL_SECONDS, SMALL_CHANGE_SECONDS = 2, 0.1  # A server waits this long.

_DEFINITION = f"""
SELECT symbols.id FROM files CROSS JOIN symbols
WHERE path = ? AND name = ? AND first_line <= ? AND last_line >= ?
AND symbols.id BETWEEN files.id << {KEY_BITS} AND files.id << {KEY_BITS} | {KEY_MASK} ORDER BY line LIMIT 1
"""
_USES = f"SELECT count(*) FROM edges WHERE target = ({_DEFINITION}) AND certain = 1"
_CALLERS, _CALLEES = (
    f"""SELECT {other}, count(*), min(line) FROM edges
    WHERE {own} = ? AND certain = 1 AND {other} != {own} AND type = {CALLS} GROUP BY {other}"""
    for own, other in (("target", "source"), ("source", "target"))
)


def add_neighbours(graphs: Graphs, views: list[CheckoutView], hits: list[Hit]) -> None:
    """Fill `callers` and `callees` of the best hits, from resolved calls."""
    wanted = [hit for hit in hits[:HITS] if hit.type in FUNCTION_KINDS or hit.type in TYPE_KINDS]
    for view in views:
        if own := [hit for hit in wanted if hit.repo_name == view.name]:
            # A search goes on without the graph. A graph request would report these.
            with suppress(GraphOutOfDate, Damaged, Cancelled, CodewhereError):
                _add(graphs, view, own)


def add_use_count(graphs: Graphs, views: list[CheckoutView], hit: Hit) -> None:
    """Fill `uses` of a definition, if the graph is up to date."""
    first, last = hit.span
    for view in views:
        if view.name == hit.repo_name and (graph := graphs.of(view.repository)).database.path.exists():
            with suppress(GraphOutOfDate, Damaged), graph.reading(view.snapshot) as connection:
                hit.uses = (
                    connection.execute(_USES, (hit.path, hit.symbol, last, first)).fetchone()[0] or UNSET
                )


def _add(graphs: Graphs, view: CheckoutView, hits: list[Hit]) -> None:
    cache = graphs.cache(view.snapshot, "neighbours")
    if new := [hit for hit in hits if (hit.path, hit.lines, hit.symbol) not in cache]:
        try:
            _look_up(graphs, view, new, cache)
        except GraphOutOfDate:
            catch_up(graphs, view.repository, view.snapshot)
            _look_up(graphs, view, new, cache)
    for hit in hits:
        hit.callers, hit.callees = cache[hit.path, hit.lines, hit.symbol]


def catch_up(graphs: Graphs, repository: Repository, snapshot: Snapshot) -> None:
    """Sync a graph that is a little behind, once for a snapshot. A server starts on the others."""
    workspace = graphs.workspace
    cache = graphs.cache(snapshot, "catching up")
    if "tried" in cache:
        return
    cache["tried"] = True
    graph, is_small = graphs.of(repository), snapshot.file_count <= SMALL_FILES
    if not is_small and (snapshot.file_count > MEDIUM_FILES or graph.pending(snapshot) > SMALL_CHANGE_FILES):
        if workspace.resident and not repository.watcher:  # A watcher does it, once the edits pause.
            graphs.sync_later(repository, snapshot)
    elif workspace.resident:
        deadline = workspace.clock() + (SMALL_SECONDS if is_small else SMALL_CHANGE_SECONDS)
        graphs.start_sync(repository).wait(deadline, workspace.observer)
    else:
        most_files = math.inf if is_small else SMALL_CHANGE_FILES
        repository.start(lambda job: graph.sync(snapshot, job, most_files)).wait(math.inf, workspace.observer)


def _look_up(graphs: Graphs, view: CheckoutView, hits: list[Hit], cache: dict[object, Any]) -> None:
    graph = graphs.of(view.repository)
    if not graph.database.path.exists():
        raise GraphOutOfDate
    with graph.reading(view.snapshot) as connection:
        for hit in hits:
            first, last = hit.span
            found = connection.execute(_DEFINITION, (hit.path, hit.symbol, last, first)).fetchall()
            cache[hit.path, hit.lines, hit.symbol] = [
                _main(Reader(connection), query, found[0][0]) if found else UNSET
                for query in (_CALLERS, _CALLEES)
            ]


def _main(reader: Reader, query: str, node_id: int) -> Neighbours | UnsetType:
    """Tests come last, and frequent calls first. A caller is shown at its call, a callee at its name."""
    rows = reader.execute(query, (node_id,)).fetchall()
    if not rows:
        return UNSET
    ids = json.dumps(list({row[0] >> KEY_BITS for row in rows}))
    found = reader.execute(f"SELECT id, path, language FROM files WHERE id {AMONG}", (ids,))
    files = {file: (is_test_file(path, language), path) for file, path, language in found}

    def order(row: tuple[int, int, int]) -> tuple[object, ...]:
        is_test, path = files[row[0] >> KEY_BITS]
        return is_test, -row[1], path, row[2], row[0]

    main = []
    for other, _, line in nsmallest(NAMES, rows, key=order):
        named = reader.execute("SELECT qualified_name, line FROM symbols WHERE id = ?", (other,)).fetchall()
        name, own_line = named[0] if named else (TOP_LEVEL, 1)
        main.append(Neighbour(name, files[other >> KEY_BITS][1], line if query is _CALLERS else own_line))
    return Neighbours(len(rows), main)
