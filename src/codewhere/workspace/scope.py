"""What every operation starts from: the data folder, and which repositories a request may see."""

import math
import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol, TypeVar

from codewhere.engine.replies.base import Answer, Skips
from codewhere.errors import CodewhereError
from codewhere.files.roots import checked_root, common_git_dir
from codewhere.index.jobs import JobProgress, JobRecord, Jobs, unknown_job
from codewhere.index.registration import Registration
from codewhere.index.registry import Registry
from codewhere.index.snapshot import Snapshot
from codewhere.index.store import Store, index_folder
from codewhere.settings import Settings
from codewhere.workspace import excluding
from codewhere.workspace.allowlist import PathAllowlist
from codewhere.workspace.embeddings import EmbeddingService
from codewhere.workspace.repository import Observer, Outdated, Repository, StillIndexing, with_rebuild

if TYPE_CHECKING:
    from codewhere.engine.packages.libraries import Libraries
    from codewhere.engine.team.containers import Indexers
    from codewhere.engine.team.publishing import Publisher
    from codewhere.engine.team.stores import TeamStores
    from codewhere.remote.team import PublishedRepository
    from codewhere.workspace.graphs import Graphs

StoreKind = Literal["qdrant", "neo4j"]
AnyAnswer = TypeVar("AnyAnswer", bound=Answer)

ALL = "*"
SERVER_PATIENCE_SECONDS = 20
# Linux gives a user 128 inotify instances by default. Further roots are swept for each answer.
MAX_WATCHED_ROOTS = 24


class RepositoryView(Protocol):
    """A `CheckoutView`, or a published repository, which has no checkout."""

    @property
    def name(self) -> str: ...

    @property
    def snapshot(self) -> Snapshot: ...


class CheckoutView(NamedTuple):
    """A repository as one request sees it."""

    name: str
    repository: Repository
    snapshot: Snapshot
    outdated: str = ""  # how and why the snapshot differs from the disk, if it does


def skips_of(views: Sequence[RepositoryView]) -> Skips:
    return Skips.of(sum((view.snapshot.skip_counts for view in views), Counter()))


class Workspace:
    def __init__(
        self,
        settings: Settings,
        root: str | None,
        resident: bool,
        observer: Observer,
        allowed: Sequence[str] | None,
    ) -> None:
        self.settings = settings
        self.root = root
        self.allowlist = PathAllowlist(root, allowed)
        self.resident = resident
        self.observer = observer
        # First, because a migration reads the earlier indexes that the store deletes.
        self.registry = Registry(settings.data, index_folder(settings))
        self.store = Store(settings)
        self.jobs = Jobs(self.registry.database)
        self.embeddings = EmbeddingService(self.store)
        self.added: list[str] = []  # roots that were named through this process
        self.added_names: set[str] = set()  # published by containers that this process started
        addresses: dict[StoreKind, str] = {"qdrant": settings.qdrant_url, "neo4j": settings.neo4j_uri}
        self.store_kinds = [kind for kind, address in addresses.items() if address]
        self.closed = False
        self._repositories: dict[str, Repository] = {}
        self._lock = threading.Lock()

    @cached_property
    def graphs(self) -> "Graphs":
        from codewhere.workspace.graphs import Graphs

        return Graphs(self)

    @cached_property
    def indexers(self) -> "Indexers":
        from codewhere.engine.team.containers import Indexers

        return Indexers(self.settings, self.jobs, self.registry)

    @cached_property
    def team(self) -> "TeamStores":
        from codewhere.engine.team.stores import TeamStores

        return TeamStores(self)

    @cached_property
    def publisher(self) -> "Publisher":
        from codewhere.engine.team.publishing import Publisher

        return Publisher(self)

    @cached_property
    def libraries(self) -> "Libraries":
        from codewhere.engine.packages.libraries import Libraries

        return Libraries(self)

    def repository(self, root: str) -> Repository:
        """The only way to a folder's files and index, and so the place where the fence is enforced."""
        self.allowlist.require(root)
        with self._lock:
            if root not in self._repositories:
                self._repositories[root] = Repository(root, self.store, self.registry, self.jobs)
            return self._repositories[root]

    def opened(self) -> list[Repository]:
        return list(self._repositories.values())

    def watch(self, repository: Repository) -> None:
        """Start the repository's watcher, if this process is one that watches."""
        if (
            repository.watcher
            or repository.package
            or not (self.resident and self.settings.watch)
            or self.closed
        ):
            return
        if sum(bool(other.watcher) for other in self.opened()) < MAX_WATCHED_ROOTS:
            repository.watch(lambda snapshot: self._follow_up(repository, snapshot))

    def _follow_up(self, repository: Repository, snapshot: Snapshot) -> None:
        if not self.closed:
            self.graphs.sync_later(repository, snapshot)
            self._complete_later(repository, snapshot)

    def _complete_later(self, repository: Repository, snapshot: Snapshot) -> None:
        self.embeddings.fill_later(repository, snapshot)
        if self.settings.publish and self.store_kinds:
            self.publisher.publish_later(repository, snapshot)

    def folder(self, path: str) -> str:
        """The real path of a folder that may be indexed. A relative one starts at the root."""
        whole = os.path.join(self.root or "", os.path.expanduser(path))
        self.allowlist.require(whole)  # first, so that no error tells what exists outside
        excluding.require_included(self.registry, folder := checked_root(whole))
        return folder

    def named(self) -> list[Registration]:
        return [
            registration for registration in self.registry.named() if self.allowlist.allows(registration.root)
        ]

    def job(self, job_id: str) -> JobRecord:
        record = self.jobs.get(job_id)
        if not self.shows(record):
            raise unknown_job(job_id)
        return record

    def shows(self, job: JobRecord) -> bool:
        return self.allowlist.allows(job.repo_path) or bool(self.indexers.folder_around(job.repo_path))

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
        own = [self.root, *filter(self.allowlist.allows, self.added)] if self.root else []
        if repo_name and repo_name != ALL:
            return [self._root_called(repo_name, own)]
        if repo_name == ALL or not own:
            own += [registration.root for registration in self.named()]
        return list(dict.fromkeys(own))

    def answer(
        self,
        repositories: list[Repository],
        read: Callable[[list[CheckoutView]], AnyAnswer],
        blank: AnyAnswer,
    ) -> AnyAnswer:
        """Run `read` on snapshots that match the disk, or say in `blank` that they are not ready."""
        deadline = self.deadline()
        present = [repository for repository in repositories if os.path.isdir(repository.base)]
        lost = [repository for repository in repositories if repository not in present]
        notice = " ".join(f"{repository.name} is no longer at {repository.root}." for repository in lost)
        if not present:
            raise CodewhereError(
                "not_found", notice, "Put it back, or forget it with `codewhere repos remove`."
            )
        try:
            reply = with_rebuild(present, lambda: self._read(present, read, deadline))
        except StillIndexing as pending:
            blank.status, blank.progress = "indexing", self._progress_of(pending)
            blank.hint = (
                f"{pending.repository.name} is being indexed ({describe(blank.progress)}). Ask again shortly."
            )
            return blank
        reply.hint = f"{reply.hint} {notice}".strip()
        return reply

    def answer_with(
        self,
        kind: StoreKind,
        repo_name: str | None,
        read: "Callable[[list[CheckoutView], list[PublishedRepository]], AnyAnswer]",
        blank: AnyAnswer,
    ) -> AnyAnswer:
        """As `answer`, for a scope that may include repositories which only that store has."""
        if kind in self.store_kinds:
            return self.team.answer(kind, repo_name, read, blank)
        return self.answer(self.scope(repo_name), lambda views: read(views, []), blank)

    def close(self) -> None:
        self.closed = True
        for repository in self.opened():
            repository.close()
        if "graphs" in vars(self):
            self.graphs.close()
        if "indexers" in vars(self):
            self.indexers.close()
        if "team" in vars(self):
            self.team.close()
        self.embeddings.close()
        self.store.close()
        self.registry.database.close()

    def _read(
        self, repositories: list[Repository], read: Callable[[list[CheckoutView]], AnyAnswer], deadline: float
    ) -> AnyAnswer:
        views = [self.view(repository, deadline) for repository in repositories]
        reply = read(views)
        if outdated := [view.outdated for view in views if view.outdated]:
            reply.status = "weak" if reply.status == "ready" else reply.status
            reply.hint = " ".join([*outdated, reply.hint])
        for view in views:
            rules = view.snapshot.head.tree.rules
            if why := excluding.explanation(view.snapshot.base, rules.excludes, is_package=rules.package):
                reply.hint = f"{view.name} is not indexed. {why} {reply.hint}".strip()
        return reply

    def view(self, repository: Repository, deadline: float) -> CheckoutView:
        self.watch(repository)
        try:
            snapshot = repository.snapshot(deadline, self.observer)
        except Outdated as outdated:
            return CheckoutView(repository.name, repository, outdated.snapshot, str(outdated))
        if self.resident:
            self._complete_later(repository, snapshot)
        return CheckoutView(repository.name, repository, snapshot)

    def _progress_of(self, pending: StillIndexing) -> JobProgress:
        """While this process waits for another writer, it is that one's progress that counts."""
        others = self.jobs.open(pending.repository.root) if pending.progress.phase == "waiting" else []
        working = (job.progress for job in others if job.progress.phase not in ("waiting", "embedding"))
        return next(working, JobProgress.of(pending.progress))

    def _root_called(self, name: str, own: list[str]) -> str:
        if (registration := self.registry.by_name(name)) and self.allowlist.allows(registration.root):
            return registration.root
        names = {self.registry.name_for(root): root for root in own}
        if name in names:
            return names[name]
        for path in {os.path.join(root, os.path.expanduser(name)) for root in own or [""]}:
            if os.path.isabs(path) and os.path.isdir(path) and self.is_in_reach(os.path.realpath(path)):
                return checked_root(path)
        known = [*names, *(str(registration.name) for registration in self.named())]
        shown = get_close_matches(name, known) or list(dict.fromkeys(known))[:20]
        raise CodewhereError(
            "unknown_repository",
            f"No repository is called {name[:200]!r}.",
            (f"Use {', '.join(shown)}, or add it" if shown else "Add it")
            + " with index_repository or `codewhere index DIR --name NAME`.",
        )

    def is_in_reach(self, folder: str) -> bool:
        """A named repository, one in scope, or the top of a worktree of one in scope."""
        if not self.allowlist.allows(folder):
            return False
        if folder in self.roots(ALL):
            return True
        shared = common_git_dir(folder) if os.path.lexists(os.path.join(folder, ".git")) else None
        tops = [root for root in self.roots() if os.path.lexists(os.path.join(root, ".git"))]
        return shared is not None and any(common_git_dir(root) == shared for root in tops)


def describe(progress: JobProgress) -> str:
    if progress.obstacle:
        return f"waiting: {progress.obstacle}"
    if progress.phase == "waiting":
        return "waiting for another writer"
    if progress.phase == "parsing":
        return f"{progress.current_file:,} of {progress.total_files:,} files"
    return f"{progress.phase}, {progress.progress_pct:.0f}%" if progress.progress_pct else progress.phase
