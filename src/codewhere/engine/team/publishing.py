"""Sends named repositories to the team's stores: when asked, or after each change with `publish` set."""

import math
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from blake3 import blake3

from codewhere.engine.replies.base import Message
from codewhere.errors import CodewhereError
from codewhere.files.origin import origin_of
from codewhere.graph.queries.reader import Reader
from codewhere.graph.store import GraphOutOfDate
from codewhere.index.progress import Progress
from codewhere.index.snapshot import Snapshot
from codewhere.remote.team import Publication, Superseded, retried
from codewhere.storage import locked
from codewhere.workspace.background import Task
from codewhere.workspace.graphs import Graphs
from codewhere.workspace.repository import Repository
from codewhere.workspace.stores import StoreKind

# After a failure in the background, a store is left alone for this long.
REST_SECONDS = 20


class Publisher:
    def __init__(self, graphs: Graphs) -> None:
        self._workspace, self._graphs = graphs.workspace, graphs
        self._lock = threading.Lock()
        self._tasks: dict[str, Task[None]] = {}
        self._sent: dict[str, tuple[str, str]] = {}  # by root: the name and snapshot that the stores have
        self.troubles: dict[str, CodewhereError] = {}  # by name: why publishing last failed

    def require_possible(self, name: str | None) -> None:
        """Before any work is done."""
        if not name:
            raise CodewhereError("no_name", "Only a named repository is published.", "Add --name NAME.")
        for kind in self._kinds():
            self._workspace.team.store(kind)

    def publish(self, repository: Repository, progress: Progress) -> list[str]:
        """Bring every store to the newest snapshot. One that fails does not keep the other from it."""
        name, changes, errors = repository.name, [], []
        turn = self._workspace.settings.data / f"publishing-{blake3(name.encode()).hexdigest(8)}.lock"
        with locked(turn, progress.tick):
            for kind in self._kinds():
                try:
                    changes.append(self._publish_to(kind, repository, progress))
                except CodewhereError as error:
                    errors.append(error)
        if errors:
            self.troubles[name] = errors[0]
            raise errors[0]
        self.troubles.pop(name, None)
        return list(filter(None, changes))

    def publish_later(self, repository: Repository, snapshot: Snapshot) -> None:
        """In the background, and again once the vectors are done."""

        def catch_up(progress: Progress) -> None:
            while (newest := repository.index.snapshot()) and not self._is_sent(repository, newest):
                try:
                    filling = self._workspace.embeddings.filling(repository.root)
                    self.publish(repository, progress)
                except CodewhereError:  # `doctor` tells of it
                    _rest(progress)
                    continue
                if filling is None:
                    self._sent[repository.root] = repository.name, newest.id
                else:
                    filling.wait(time.monotonic() + REST_SECONDS, lambda _: progress.tick())

        if self._workspace.closed or self._is_sent(repository, snapshot):
            return
        with self._lock:
            task = self._tasks.get(repository.root)
            if task is None or task.finished.is_set():
                self._tasks[repository.root] = repository.start(catch_up)

    def follow_named(self) -> None:
        """For a server that has just started: catch up with each named repository in turn, and watch it."""
        outdated = self._outdated_names()
        for registration in self._workspace.named():
            if self._workspace.closed:
                return
            repository = self._workspace.repository(registration.root)
            if registration.name in outdated:  # the upgrade has deleted its index
                with suppress(CodewhereError):
                    repository.snapshot(math.inf, lambda _: None)
            if os.path.isdir(repository.root) and (snapshot := repository.index.snapshot()):
                self._workspace.watch(repository)
                self.publish_later(repository, snapshot)
                if task := self._tasks.get(repository.root):
                    task.finished.wait(REST_SECONDS)

    def unpublish(self, name: str) -> Message:
        stores = [self._workspace.team.store(kind) for kind in self._kinds()]
        if not (labels := [store.label for store in stores if retried(partial(store.unpublish, name))]):
            problem = f"No repository is published as {name[:200]!r}."
            raise CodewhereError("unknown_repository", problem, "`codewhere repos` lists them.")
        return Message(message=f"Removed {name} from {' and '.join(labels)}. Local indexes are untouched.")

    def _outdated_names(self) -> set[str]:
        names: set[str] = set()
        for kind in self._kinds():
            with suppress(CodewhereError):  # `doctor` tells of it
                names |= {
                    held.name for held in self._workspace.team.store(kind).holdings() if held.is_outdated
                }
        return names

    def _is_sent(self, repository: Repository, snapshot: Snapshot) -> bool:
        """True as well for a repository with no name, which is never sent."""
        name = self._workspace.registry.of_root(repository.root).name
        return name is None or self._sent.get(repository.root) == (name, snapshot.id)

    def _kinds(self) -> list[StoreKind]:
        if not self._workspace.team.kinds:
            hint = "Set CODEWHERE_QDRANT_URL, CODEWHERE_NEO4J_URI or both."
            raise CodewhereError("no_store", "No store is set to publish to.", hint)
        return self._workspace.team.kinds

    def _publish_to(self, kind: StoreKind, repository: Repository, progress: Progress) -> str:
        workspace, store = self._workspace, self._workspace.team.store(kind)

        def attempt() -> str:
            snapshot = repository.snapshot(math.inf, lambda _: progress.tick())

            @contextmanager
            def graph() -> Iterator[Reader]:
                self._graphs.sync(repository, progress)
                try:
                    with self._graphs.of(repository).reading(snapshot) as connection:
                        yield Reader(connection)
                except GraphOutOfDate:
                    raise Superseded from None

            vectors, origin = workspace.embeddings.vectors(), origin_of(repository.root)
            progress.begin("publishing", 0)
            return store.publish(Publication(repository.name, origin, snapshot, vectors, graph), progress)

        sent = retried(attempt)
        return sent and f"Sent to {store.label}: {sent}."


def _rest(progress: Progress) -> None:
    until = time.monotonic() + REST_SECONDS
    while time.monotonic() < until:
        progress.tick()
        time.sleep(0.2)
