"""Brings graphs up to their snapshots when they are asked for, and opens them for reading."""

import math
import os
import sqlite3
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from codewhere.errors import CodewhereError
from codewhere.graph.queries.reader import Reader
from codewhere.graph.store import GraphOutOfDate, GraphStore
from codewhere.index.progress import Progress
from codewhere.index.root_index import DERIVED
from codewhere.index.snapshot import Snapshot
from codewhere.workspace.answer import AnyAnswer
from codewhere.workspace.background import Task
from codewhere.workspace.repository import Outdated, Repository, StillIndexing
from codewhere.workspace.sources import CheckoutView, answer_in_scope
from codewhere.workspace.workspace import Workspace

if TYPE_CHECKING:
    from codewhere.remote.team import PublishedRepository

Result = TypeVar("Result")

MAX_ATTEMPTS = 20
OPEN_GRAPHS = 4


class GraphSource(NamedTuple):
    """A repository's graph as one request sees it: that of a checkout, or a copy of a published one."""

    name: str
    reader: Reader
    edition: str
    folder: Path  # for what is derived from it
    reading: Callable[[], AbstractContextManager[sqlite3.Connection]]  # opens it for another thread
    view: CheckoutView | None = None

    @property
    def repository(self) -> Repository:
        return self._checkout().repository

    @property
    def snapshot(self) -> Snapshot:
        return self._checkout().snapshot

    def file(self, path: str) -> str:
        """Absolute, or under the repository's name if it has no checkout here."""
        return os.path.join(self.snapshot.base if self.view else self.name, path.replace("/", os.sep))

    def paths(self) -> list[str]:
        return [path for (path,) in self.reader.execute("SELECT path FROM files ORDER BY path")]

    def line(self, path: str, number: int) -> str:
        """One that has a definition or a use, or the line after a use that ends in an open bracket."""
        if not self.view:
            from codewhere.remote.neo4j.copies import quoted_line

            return quoted_line(self.reader, path, number)
        entry = self.snapshot.entry(path)
        assert entry
        return "".join(self.snapshot.document(entry).lines[number - 1 : number]).strip()

    def _checkout(self) -> CheckoutView:
        if not self.view:
            problem = f"This machine has no checkout of {self.name}, only its published graph."
            raise CodewhereError("no_checkout", problem, "Ask about a symbol, or ask in a checkout.")
        return self.view


PublishedOpener = Callable[[list["PublishedRepository"], ExitStack, float], list[GraphSource]]


class Graphs:
    def __init__(self, workspace: Workspace, open_published: "PublishedOpener") -> None:
        self._open_published = open_published
        self.workspace = workspace
        self._lock = threading.RLock()
        self._graphs: dict[str, GraphStore] = {}
        self._remembered: dict[tuple[str, str], tuple[object, dict[object, Any]]] = {}

    def of(self, repository: Repository) -> GraphStore:
        """Only the few graphs that were last asked for keep connections open between requests."""
        with self._lock:
            if not (graph := self._graphs.pop(repository.root, None)):
                graph = GraphStore(repository.index.folder / DERIVED, self.workspace.store.workers)
                repository.index.adopt(graph.database)
            self._graphs[repository.root] = graph
            for older in islice(reversed(self._graphs.values()), OPEN_GRAPHS, OPEN_GRAPHS + 1):
                older.database.close()
            return graph

    def memory(self, snapshot: Snapshot, purpose: str) -> dict[object, Any]:
        """Room for results that hold as long as the snapshot does. Node ids do not."""
        kept = self._remembered.get((snapshot.root, purpose))
        edition = snapshot.id, snapshot.head.updated_at  # the same files, once cleared, have no graph
        if kept is None or kept[0] != edition or len(kept[1]) > 10_000:
            kept = self._remembered[snapshot.root, purpose] = edition, {}
        return kept[1]

    def sync(self, repository: Repository, progress: Progress) -> None:
        """To the newest snapshot, so that a slow request never takes the graph back."""
        if snapshot := repository.index.snapshot():
            self.of(repository).sync(snapshot, progress)
            self.of(repository).database.shorten_log()

    def start_sync(self, repository: Repository) -> Task[None]:
        return self.workspace.scheduler.ensure(repository, "graph", partial(self.sync, repository))

    def sync_later(self, repository: Repository, snapshot: Snapshot) -> None:
        """Once for a snapshot: a sync that failed or was cancelled waits for a graph request."""
        memory = self.memory(snapshot, "background sync")
        if "tried" not in memory and not self.workspace.closed:
            memory["tried"] = True
            self.workspace.scheduler.later(repository, "graph", partial(self.sync, repository))

    def sync_after_build(self, repository: Repository) -> None:
        """For a server that has just started. Waits for the first build, and not for the graph."""
        with suppress(Outdated):
            if self.workspace.resident and not self.workspace.closed:
                self.sync_later(repository, repository.snapshot(math.inf, self.workspace.observer))

    def wait(self, repository: Repository, task: Task[Result], deadline: float) -> Result:
        if not task.wait(deadline, self.workspace.observer):
            raise StillIndexing(repository, task.job)
        return task.result()

    def answer(
        self, repo_name: str | None, read: Callable[[list[GraphSource]], AnyAnswer], blank: AnyAnswer
    ) -> AnyAnswer:
        """As `Workspace.answer`, with the graphs of those snapshots."""
        deadline = self.workspace.deadline()

        def read_graphs(views: list[CheckoutView], held: "list[PublishedRepository]") -> AnyAnswer:
            with ExitStack() as stack:
                sources = [self.open(view, stack, deadline) for view in views]
                if held:
                    sources += self._open_published(held, stack, deadline)
                if len(sources) < len(views) + len(held):
                    blank.status = "indexing"
                    blank.hint = "The team's graphs are being copied from Neo4j. Ask again to go on."
                    return blank
                return read(sources)

        for _ in range(MAX_ATTEMPTS):
            try:
                return answer_in_scope(self.workspace, "neo4j", repo_name, read_graphs, blank)
            except GraphOutOfDate:  # the files changed again while the graph was being synced
                continue
        raise CodewhereError(
            "busy", "The files change faster than the graph can follow.", "Ask again shortly."
        )

    def open(self, view: CheckoutView, stack: ExitStack, deadline: float) -> GraphSource:
        reading = partial(self.of(view.repository).reading, view.snapshot)
        try:
            connection = stack.enter_context(reading())
        except GraphOutOfDate:
            self.wait(view.repository, self.start_sync(view.repository), deadline)
            connection = stack.enter_context(reading())
        folder = view.snapshot.folder / DERIVED
        return GraphSource(view.name, Reader(connection), view.snapshot.id, folder, reading, view)
