"""One root, kept equal to the disk. Builds run in threads, so that a caller can stop waiting."""

import os
import threading
import time
from collections.abc import Callable
from typing import Generic, TypeVar

from codewhere.files.scan import Rules
from codewhere.index.jobs import Job, Jobs
from codewhere.index.progress import Progress
from codewhere.index.registry import Registry
from codewhere.index.root_index import Check, RootIndex
from codewhere.index.snapshot import Snapshot
from codewhere.index.store import Store

Result = TypeVar("Result")
Observer = Callable[[Progress], None]


class StillIndexing(Exception):
    """The caller's patience ran out. The work goes on."""

    def __init__(self, name: str, progress: Progress) -> None:
        super().__init__(name)
        self.name, self.progress = name, progress


class Task(Generic[Result]):
    """A job running in a thread."""

    def __init__(self, job: Job, work: Callable[[Job], Result]) -> None:
        self.job = job
        self.finished = threading.Event()
        self._work = work
        self._error: BaseException | None = None
        threading.Thread(target=self._run, daemon=True).start()

    def _run(self) -> None:
        try:
            with self.job.running():
                self._result = self._work(self.job)
        except BaseException as error:
            self._error = error
        self.finished.set()

    def wait(self, deadline: float, observer: Observer) -> bool:
        """True once it has finished; False at the deadline, a time on the monotonic clock."""
        while not self.finished.wait(min(0.1, max(0, deadline - time.monotonic()))):
            observer(self.job)
            if time.monotonic() >= deadline:
                return False
        return True

    def result(self) -> Result:
        if self._error:
            raise self._error
        return self._result


class Repository:
    def __init__(self, root: str, store: Store, registry: Registry, jobs: Jobs) -> None:
        self.root = root
        self.index = RootIndex(store, root)
        self._settings, self._registry, self._jobs = store.settings, registry, jobs
        self._never = (os.path.realpath(store.settings.home),)
        self._lock = threading.RLock()
        self._update: Task[Snapshot] | None = None
        self._tasks: list[Task[object]] = []

    @property
    def name(self) -> str:
        return self._registry.name_for(self.root)

    @property
    def rules(self) -> Rules:
        excludes = self._registry.of_root(self.root).excludes
        return Rules(excludes, self._settings.max_files, self._settings.max_file_bytes, self._never)

    @property
    def updating(self) -> Job | None:
        update = self._update
        return update.job if update and not update.finished.is_set() else None

    def snapshot(self, deadline: float, observer: Observer) -> Snapshot:
        """A snapshot that matches the disk as it was when this was called, or later."""
        while True:
            with self._lock:
                # An update that is under way may have looked at the disk before this call.
                is_ours = not self.updating
                if is_ours:
                    check = self.index.check(self.rules) if self.index.snapshot() else None
                    if check and check.fresh:
                        return check.fresh
                    self._start_update(check)
                update = self._update
            assert update
            if not update.wait(deadline, observer):
                raise StillIndexing(self.name, update.job)
            if is_ours or update.job.cancelled:
                return update.result()

    def start(self, work: Callable[[Job], Result], *, recorded: bool = False) -> Task[Result]:
        job = Job(self._jobs, self.name, self.root)
        if recorded:
            job.record()
        with self._lock:
            task = Task(job, work)
            self._tasks = [*(other for other in self._tasks if not other.finished.is_set()), task]  # type: ignore[list-item]
        return task

    def stop(self) -> None:
        """Cancel this process's work on the root, and wait until it has ended."""
        with self._lock:
            tasks = self._tasks
        for task in tasks:
            task.job.cancelled = True
        for task in tasks:
            task.finished.wait(5)

    def _start_update(self, check: Check | None) -> None:
        self._update = self.start(lambda job: self.index.refresh(self.rules, job, check=check))
