"""Runs Cypher on a copy of the graphs in scope, which is made when a snapshot is first queried."""

import shutil
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain
from pathlib import Path

from blake3 import blake3

from codewhere.descriptors import raise_if_exhausted
from codewhere.errors import CodewhereError
from codewhere.graph.cypher import worker
from codewhere.graph.cypher.diagnostics import explained
from codewhere.graph.cypher.statement import SCHEMA, Statement
from codewhere.graph.cypher.tables import write_tables
from codewhere.graph.queries.elements import Elements
from codewhere.graph.queries.reader import Reader
from codewhere.graph.queries.source import GraphSource
from codewhere.graph.store import GraphOutOfDate
from codewhere.index.progress import Progress
from codewhere.index.workers import WorkerLost, Workers
from codewhere.storage import make_private
from codewhere.workspace.graphs import Graphs

QUERY_SECONDS = 10
START_SECONDS = 5
LOAD_SECONDS = 1800


def _stamped_name(base: Path, file: Path) -> Path:
    """A copy is never written again, so its name can hold its size and date, and show any later change."""
    status = file.stat()
    return base.with_suffix(f".{status.st_size}-{status.st_mtime_ns}.graph")


def _copies(base: Path) -> list[Path]:
    return list(base.parent.glob(f"{base.name}.*.graph"))


def _intact_copy(base: Path) -> Path | None:
    with suppress(FileNotFoundError):  # Another process is replacing it.
        return next((path for path in _copies(base) if path == _stamped_name(base, path)), None)
    return None


class CypherRunner:
    def __init__(self, graphs: Graphs) -> None:
        self._graphs = graphs
        # Queries have workers of their own, because a memory limit stays with a process.
        self._workers = Workers()
        self._slots = threading.Semaphore(2)
        self._joined: dict[Path, Path] = {}  # This holds the latest copy of several graphs in each folder.

    def close(self) -> None:
        """A copy of several graphs is not kept, since clearing one of them would not remove it."""
        self._workers.close()
        for path in chain.from_iterable(map(_copies, self._joined.values())):
            with suppress(OSError):
                path.unlink()

    def run(
        self, sources: Sequence[GraphSource], statement: Statement, limit: int, deadline: float
    ) -> worker.Table:
        return self._run(self._database(sources, deadline), statement, limit)

    def in_worker(self, run: Callable[..., worker.Table], *arguments: object) -> worker.Table:
        """`run` is also given the seconds that it may take."""
        try:
            with self._slots:
                return self._workers.call(QUERY_SECONDS + START_SECONDS, run, *arguments, QUERY_SECONDS)
        except (WorkerLost, MemoryError):
            raise self._too_costly() from None

    def _too_costly(self) -> CodewhereError:
        self._workers.close()  # This gives the memory back.
        return CodewhereError(
            "query_too_costly",
            f"The query was stopped at {QUERY_SECONDS} s or {worker.MAX_RESIDENT_BYTES >> 20} MB.",
            "Give nodes labels and names, bound paths as in [:CALLS*1..4], and join patterns.",
        )

    def _run(self, path: Path, statement: Statement, limit: int) -> worker.Table:
        try:
            return self.in_worker(worker.run, str(path), statement.text, limit)
        except OSError as error:  # The copy is damaged, or another process has replaced it.
            raise_if_exhausted(error)
            with suppress(OSError):
                path.unlink()
            raise GraphOutOfDate from None
        except RuntimeError as error:
            if str(error).startswith(("Interrupted", "Buffer manager", "std::bad_alloc")):
                raise self._too_costly() from None
            raise explained(str(error), statement.text, SCHEMA) from None

    def _database(self, sources: Sequence[GraphSource], deadline: float) -> Path:
        first = sources[0]
        key = blake3(repr([(source.name, source.version) for source in sources]).encode()).hexdigest(8)
        base = first.folder / ("cypher" if len(sources) == 1 else "joined") / key
        if len(sources) > 1:
            self._joined[base.parent] = base
        if path := _intact_copy(base):
            return path
        if first.snapshot:
            workspace = self._graphs.workspace
            repository = workspace.repository(first.snapshot.root)
            task = workspace.scheduler.ensure(
                repository, f"cypher {key}", lambda job: self._load(sources, base, job)
            )
            self._graphs.wait(repository, task, deadline)
        else:  # Jobs belong to checkouts.
            with ThreadPoolExecutor(1) as thread:
                thread.submit(self._load, sources, base, Progress()).result()
        if path := _intact_copy(base):
            return path
        raise GraphOutOfDate  # Another process has replaced it already.

    def _load(self, sources: Sequence[GraphSource], base: Path, progress: Progress) -> None:
        def graphs() -> Iterator[tuple[str, Elements]]:
            for source in sources:  # This thread needs connections of its own.
                with source.reading() as connection:
                    yield source.name, Elements(Reader(connection))

        progress.begin("linking", 0)
        with progress.waiting_for(base.parent.with_suffix(".lock")):
            if _intact_copy(base):
                return
            self._workers.close()  # They have the earlier copy open.
            shutil.rmtree(base.parent, ignore_errors=True)
            make_private(folder := base.parent / "tables")
            loader = Workers()  # These are free of the limits on queries.
            try:
                statements = write_tables(folder, graphs(), progress)
                loader.call(LOAD_SECONDS, worker.load, str(folder), base.name, statements)
                (folder / base.name).replace(_stamped_name(base, folder / base.name))
            except (WorkerLost, RuntimeError, MemoryError) as error:
                message = (
                    f"The graph could not be loaded for Cypher ({str(error)[:300] or 'its worker ended'})."
                )
                raise CodewhereError("worker_failed", message, "Check free memory and disk space.") from None
            finally:
                loader.close()
                shutil.rmtree(folder, ignore_errors=True)
