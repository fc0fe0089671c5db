"""What every operation starts from: the data folder, and which repositories a request may see."""

import math
import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from typing import NamedTuple, TypeVar

from codewhere.engine.meaning import Meaning
from codewhere.engine.replies import Answer, Skips
from codewhere.engine.repository import Observer, Repository, StillIndexing
from codewhere.errors import CodewhereError
from codewhere.files.roots import checked_root, common_git_dir
from codewhere.index.jobs import JobProgress, Jobs
from codewhere.index.progress import Progress
from codewhere.index.registry import Registry
from codewhere.index.snapshot import Snapshot
from codewhere.index.store import Store
from codewhere.settings import Settings
from codewhere.storage import Damaged

AnyAnswer = TypeVar("AnyAnswer", bound=Answer)

ALL = "*"
SERVER_PATIENCE_SECONDS = 20


class View(NamedTuple):
    """A repository as one request sees it."""

    name: str
    repository: Repository
    snapshot: Snapshot


def skips_of(views: Sequence[View]) -> Skips:
    return Skips.of(sum((view.snapshot.skip_counts for view in views), Counter()))


class Workspace:
    def __init__(self, settings: Settings, root: str | None, resident: bool, observer: Observer) -> None:
        self.settings = settings
        self.root = root
        self.resident = resident
        self.observer = observer
        self.store = Store(settings)
        self.registry = Registry(settings.data)
        self.jobs = Jobs(self.registry.database)
        self.meaning = Meaning(self.store)
        self.added: list[str] = []  # roots that were named through this process
        self.closed = False
        self._repositories: dict[str, Repository] = {}
        self._lock = threading.Lock()

    def repository(self, root: str) -> Repository:
        with self._lock:
            if root not in self._repositories:
                self._repositories[root] = Repository(root, self.store, self.registry, self.jobs)
            return self._repositories[root]

    def folder(self, path: str) -> str:
        """The real path of a folder that may be indexed. A relative one starts at the root."""
        return checked_root(os.path.join(self.root or "", os.path.expanduser(path)))

    def deadline(self) -> float:
        return time.monotonic() + SERVER_PATIENCE_SECONDS if self.resident else math.inf

    def scope(self, repo_name: str | None = None) -> list[Repository]:
        """The repositories that a request sees. Never empty."""
        roots = self.roots(repo_name)
        if not roots:
            raise CodewhereError(
                "no_repository",
                "There is no repository to look in: this is not a project's folder, and none is named.",
                "Give a project's folder to index_repository or code_index, "
                "or run `codewhere index DIR --name NAME`.",
            )
        return [self.repository(root) for root in roots]

    def roots(self, repo_name: str | None = None) -> list[str]:
        own = [self.root, *self.added] if self.root else []
        if repo_name and repo_name != ALL:
            return [self._root_called(repo_name, own)]
        if repo_name == ALL or not own:
            own += [registration.root for registration in self.registry.named()]
        return list(dict.fromkeys(own))

    def answer(
        self, repositories: list[Repository], read: Callable[[list[View]], AnyAnswer], blank: AnyAnswer
    ) -> AnyAnswer:
        """Run `read` on snapshots that match the disk, or say in `blank` that they are not ready."""
        deadline = self.deadline()
        present = [repository for repository in repositories if os.path.isdir(repository.root)]
        lost = [repository for repository in repositories if repository not in present]
        notice = " ".join(f"{repository.name} is no longer at {repository.root}." for repository in lost)
        if not present:
            raise CodewhereError(
                "not_found", notice, "Put it back, or forget it with `codewhere repos remove`."
            )
        try:
            reply = self._read(present, read, deadline)
        except StillIndexing as pending:
            blank.status, blank.progress = "indexing", JobProgress.of(pending.progress)
            blank.hint = f"{pending.name} is being indexed ({describe(blank.progress)}). Ask again shortly."
            return blank
        reply.hint = f"{reply.hint} {notice}".strip()
        return reply

    def close(self) -> None:
        self.closed = True
        for repository in list(self._repositories.values()):
            repository.stop()
        self.meaning.close()
        self.store.workers.close()

    def _read(
        self, repositories: list[Repository], read: Callable[[list[View]], AnyAnswer], deadline: float
    ) -> AnyAnswer:
        # The first failure may only mean that another process moved on and collected old content.
        for rebuild in (False, True):
            try:
                return read(self._views(repositories, deadline))
            except Damaged:
                for repository in repositories if rebuild else ():
                    repository.index.distrust(Progress())
        return read(self._views(repositories, deadline))

    def _views(self, repositories: list[Repository], deadline: float) -> list[View]:
        views = [View(each.name, each, each.snapshot(deadline, self.observer)) for each in repositories]
        for view in views if self.resident else ():
            self.meaning.fill_later(view.repository, view.snapshot)
        return views

    def _root_called(self, name: str, own: list[str]) -> str:
        if registration := self.registry.by_name(name):
            return registration.root
        names = {self.registry.name_for(root): root for root in own}
        if name in names:
            return names[name]
        for path in {os.path.join(root, os.path.expanduser(name)) for root in own or [""]}:
            if os.path.isabs(path) and os.path.isdir(path) and self._is_in_reach(os.path.realpath(path)):
                return checked_root(path)
        known = [*names, *(str(registration.name) for registration in self.registry.named())]
        shown = get_close_matches(name, known) or list(dict.fromkeys(known))[:20]
        raise CodewhereError(
            "unknown_repository",
            f"No repository is called {name[:200]!r}.",
            (f"Use {', '.join(shown)}, or add it" if shown else "Add it")
            + " with index_repository or `codewhere index DIR --name NAME`.",
        )

    def _is_in_reach(self, folder: str) -> bool:
        """A named repository, one in scope, or the top of a worktree of one in scope."""
        if folder in self.roots(ALL):
            return True
        shared = common_git_dir(folder) if os.path.lexists(os.path.join(folder, ".git")) else None
        tops = [root for root in self.roots() if os.path.lexists(os.path.join(root, ".git"))]
        return shared is not None and any(common_git_dir(root) == shared for root in tops)


def describe(progress: JobProgress) -> str:
    if progress.phase == "parsing":
        return f"{progress.current_file:,} of {progress.total_files:,} files"
    return f"{progress.phase}, {progress.progress_pct:.0f}%" if progress.progress_pct else progress.phase
