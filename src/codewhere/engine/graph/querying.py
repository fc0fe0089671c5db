"""Runs Cypher on a copy of the graphs in scope, which is made when a snapshot is first queried."""

import shutil
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain
from pathlib import Path

from blake3 import blake3

from codewhere.descriptors import raise_if_exhausted
from codewhere.engine.replies.graph import QueryReply
from codewhere.errors import CodewhereError
from codewhere.graph.cypher import worker
from codewhere.graph.cypher.statement import SCHEMA, Statement
from codewhere.graph.cypher.tables import write_tables
from codewhere.graph.queries.elements import Elements
from codewhere.graph.queries.reader import Reader
from codewhere.graph.store import GraphOutOfDate
from codewhere.index.progress import Progress
from codewhere.index.workers import WorkerLost, Workers
from codewhere.storage import make_private
from codewhere.workspace.graphs import Graphs, GraphSource

QUERY_SECONDS = 10
START_SECONDS = 5
LOAD_SECONDS = 1800

_DIALECT = {
    "shortestpath": "Write (a)-[:CALLS* SHORTEST 1..10]->(b) in place of shortestPath.",
    "| ": "In place of a list comprehension, write properties(nodes(p), 'name') or list_transform.",
}


def reply_of(statement: Statement, table: worker.Table) -> QueryReply:
    columns = statement.columns if len(statement.columns) == len(table.columns) else table.columns
    if any(column.endswith("*") for column in columns):
        columns = table.columns
    rows = table.rows
    reply = QueryReply(query=statement.text, total_results=len(rows), omitted=table.total - len(rows))
    reply.results = [dict(zip(columns, row, strict=True)) for row in rows]
    if not rows:
        reply.status, reply.hint = "empty", f"The query matched nothing. {SCHEMA}"
    elif reply.omitted:
        reply.hint = f"{reply.omitted:,} more rows are left out. Raise the limit."
    return reply


def _sealed_name(base: Path, file: Path) -> Path:
    """A copy is never written again, so its name can hold its size and date, and show any later change."""
    status = file.stat()
    return base.with_suffix(f".{status.st_size}-{status.st_mtime_ns}.graph")


def _copies(base: Path) -> list[Path]:
    return list(base.parent.glob(f"{base.name}.*.graph"))


def _intact_copy(base: Path) -> Path | None:
    with suppress(FileNotFoundError):  # another process is replacing it
        return next((path for path in _copies(base) if path == _sealed_name(base, path)), None)
    return None


class CypherRunner:
    def __init__(self, graphs: Graphs) -> None:
        self._graphs = graphs
        # Their own, because a memory limit stays with a process.
        self._workers = Workers()
        self._turns = threading.Semaphore(2)
        self._joined: dict[Path, Path] = {}  # the latest in each folder

    def close(self) -> None:
        """A copy of several graphs is not kept, since clearing one of them would not remove it."""
        self._workers.close()
        for path in chain.from_iterable(map(_copies, self._joined.values())):
            with suppress(OSError):
                path.unlink()

    def query(
        self, sources: list[GraphSource], statement: Statement, limit: int, deadline: float
    ) -> QueryReply:
        return reply_of(statement, self._run(self._database(sources, deadline), statement, limit))

    def in_worker(self, run: Callable[..., worker.Table], *arguments: object) -> worker.Table:
        """`run` is also given the seconds that it may take."""
        try:
            with self._turns:
                return self._workers.call(QUERY_SECONDS + START_SECONDS, run, *arguments, QUERY_SECONDS)
        except (WorkerLost, MemoryError):
            raise self._too_costly() from None

    def _too_costly(self) -> CodewhereError:
        self._workers.close()  # gives the memory back
        return CodewhereError(
            "query_too_costly",
            f"The query was stopped at {QUERY_SECONDS} s or {worker.MAX_RESIDENT_BYTES >> 20} MB.",
            "Give nodes labels and names, bound paths as in [:CALLS*1..4], and join patterns.",
        )

    def _run(self, path: Path, statement: Statement, limit: int) -> worker.Table:
        try:
            return self.in_worker(worker.run, str(path), statement.text, limit)
        except OSError as error:  # replaced by another process, or damaged
            raise_if_exhausted(error)
            with suppress(OSError):
                path.unlink()
            raise GraphOutOfDate from None
        except RuntimeError as error:
            cause = " ".join(str(error).split("\n")[0].split())
            if cause.startswith(("Interrupted", "Buffer manager", "std::bad_alloc")):
                raise self._too_costly() from None
            tips = [tip for sign, tip in _DIALECT.items() if sign in statement.text.lower()]
            raise CodewhereError(
                "bad_query", cause[:600].rstrip(".") + ".", " ".join([*tips, SCHEMA])
            ) from None

    def _database(self, sources: list[GraphSource], deadline: float) -> Path:
        first = sources[0]
        key = blake3(repr([(source.name, source.edition) for source in sources]).encode()).hexdigest(8)
        base = first.folder / ("cypher" if len(sources) == 1 else "joined") / key
        if len(sources) > 1:
            self._joined[base.parent] = base
        if path := _intact_copy(base):
            return path
        if first.view:
            scheduler = self._graphs.workspace.scheduler
            task = scheduler.ensure(
                first.repository, f"cypher {key}", lambda job: self._load(sources, base, job)
            )
            self._graphs.wait(first.repository, task, deadline)
        else:  # jobs belong to checkouts
            with ThreadPoolExecutor(1) as thread:
                thread.submit(self._load, sources, base, Progress()).result()
        if path := _intact_copy(base):
            return path
        raise GraphOutOfDate  # another process has replaced it already

    def _load(self, sources: list[GraphSource], base: Path, progress: Progress) -> None:
        def graphs() -> Iterator[tuple[str, Elements]]:
            for source in sources:  # this thread needs connections of its own
                with source.reading() as connection:
                    yield source.name, Elements(Reader(connection))

        progress.begin("linking", 0)
        with progress.waiting_for(base.parent.with_suffix(".lock")):
            if _intact_copy(base):
                return
            self._workers.close()  # they have the earlier copy open
            shutil.rmtree(base.parent, ignore_errors=True)
            make_private(folder := base.parent / "tables")
            loader = Workers()  # free of the limits on queries
            try:
                statements = write_tables(folder, graphs(), progress)
                loader.call(LOAD_SECONDS, worker.load, str(folder), base.name, statements)
                (folder / base.name).replace(_sealed_name(base, folder / base.name))
            except (WorkerLost, RuntimeError, MemoryError, ImportError) as error:
                message = (
                    f"The graph could not be loaded for Cypher ({str(error)[:300] or 'its worker ended'})."
                )
                raise CodewhereError("worker_failed", message, "Check free memory and disk space.") from None
            finally:
                loader.close()
                shutil.rmtree(folder, ignore_errors=True)
