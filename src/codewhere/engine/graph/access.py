"""Brings graphs up to their snapshots when they are asked for, and opens them for reading."""

import math
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from codewhere.engine.repository import Outdated, Repository, StillIndexing, Task
from codewhere.engine.workspace import AnyAnswer, View, Workspace
from codewhere.errors import CodewhereError
from codewhere.graph.queries.reader import Reader
from codewhere.graph.store import Behind, Graph
from codewhere.index.progress import Progress
from codewhere.index.root_index import DERIVED
from codewhere.index.snapshot import Snapshot

if TYPE_CHECKING:
    from codewhere.engine.graph.querying import Cypher

Result = TypeVar("Result")

MAX_ATTEMPTS = 20


class Source(NamedTuple):
    """A repository's graph as one request sees it."""

    name: str
    repository: Repository
    snapshot: Snapshot
    reader: Reader


class Graphs:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lock = threading.RLock()
        self._graphs: dict[str, Graph] = {}
        self._syncs: dict[str, Task[None]] = {}
        self._remembered: dict[tuple[str, str], tuple[object, dict[object, Any]]] = {}

    @cached_property
    def cypher(self) -> "Cypher":
        from codewhere.engine.graph.querying import Cypher

        return Cypher(self._workspace)

    def close(self) -> None:
        if "cypher" in vars(self):
            self.cypher.close()

    def of(self, repository: Repository) -> Graph:
        with self._lock:
            if repository.root not in self._graphs:
                folder = repository.index.folder / DERIVED
                self._graphs[repository.root] = Graph(folder, self._workspace.store.workers)
            return self._graphs[repository.root]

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
        with self._lock:
            task = self._syncs.get(repository.root)
            if task is None or task.finished.is_set():
                task = self._syncs[repository.root] = repository.start(lambda job: self.sync(repository, job))
            return task

    def sync_later(self, repository: Repository, snapshot: Snapshot) -> None:
        """Once for a snapshot: a sync that failed or was cancelled waits for a graph request."""
        memory = self.memory(snapshot, "background sync")
        if "tried" not in memory and not self._workspace.closed:
            memory["tried"] = True
            self.start_sync(repository)

    def sync_after_build(self, repository: Repository) -> None:
        """For a server that has just started. Waits for the first build, and not for the graph."""
        with suppress(Outdated):
            if self._workspace.resident and not self._workspace.closed:
                self.sync_later(repository, repository.snapshot(math.inf, self._workspace.observer))

    def wait(self, repository: Repository, task: Task[Result], deadline: float) -> Result:
        if not task.wait(deadline, self._workspace.observer):
            raise StillIndexing(repository, task.job)
        return task.result()

    def answer(
        self, repo_name: str | None, read: Callable[[list[Source]], AnyAnswer], blank: AnyAnswer
    ) -> AnyAnswer:
        """As `Workspace.answer`, with the graphs of those snapshots."""
        deadline = self._workspace.deadline()

        def read_graphs(views: list[View]) -> AnyAnswer:
            with ExitStack() as stack:
                return read([self.open(view, stack, deadline) for view in views])

        for _ in range(MAX_ATTEMPTS):
            try:
                return self._workspace.answer(self._workspace.scope(repo_name), read_graphs, blank)
            except Behind:  # the files changed again while the graph was being synced
                continue
        raise CodewhereError(
            "busy", "The files change faster than the graph can follow.", "Ask again shortly."
        )

    def open(self, view: View, stack: ExitStack, deadline: float) -> Source:
        graph = self.of(view.repository)
        try:
            connection = stack.enter_context(graph.reading(view.snapshot))
        except Behind:
            self.wait(view.repository, self.start_sync(view.repository), deadline)
            connection = stack.enter_context(graph.reading(view.snapshot))
        return Source(view.name, view.repository, view.snapshot, Reader(connection))
