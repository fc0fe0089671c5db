"""Hands an operation current snapshots of the repositories in scope, and names them in its answer."""

import os
import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from msgspec import UNSET

from codewhere.errors import CodewhereError
from codewhere.index.jobs import JobProgress, timestamp
from codewhere.index.snapshot import ReadableSnapshot, Snapshot
from codewhere.notices import workspace as notices
from codewhere.notices.base import Notice, worded
from codewhere.workspace import excluding
from codewhere.workspace.answer import Answer, AnyAnswer, PublishedSnapshot, Skips
from codewhere.workspace.repository import Outdated, Repository, StillIndexing, with_rebuild
from codewhere.workspace.scope import resolve_scope
from codewhere.workspace.stores import StoreKind
from codewhere.workspace.workspace import Workspace

if TYPE_CHECKING:
    from codewhere.remote.team import PublishedRepository

NAMED_IN_HINT = 3


class RepositoryView(Protocol):
    """A view is a `CheckoutView`, or a published repository, which has no checkout."""

    @property
    def name(self) -> str: ...

    @property
    def snapshot(self) -> ReadableSnapshot: ...


class CheckoutView(NamedTuple):
    """This is a local repository as one request sees it."""

    name: str
    repository: Repository
    snapshot: Snapshot
    outdated: Outdated | None = None  # This says how and why the snapshot differs from the disk.


def skips_of(views: Sequence[RepositoryView]) -> Skips:
    return Skips.of(sum((view.snapshot.skip_counts for view in views), Counter()))


def answer_in_scope(
    workspace: Workspace,
    kind: StoreKind,
    repo_name: str | None,
    read: "Callable[[list[CheckoutView], list[PublishedRepository]], AnyAnswer]",
    blank: AnyAnswer,
) -> AnyAnswer:
    """Run `read` on the checkouts in scope and on the repositories that only the store of this kind has."""

    def attempt() -> AnyAnswer:
        local, published, store_error = resolve_scope(workspace, repo_name, kind)
        if local:
            reply = answer_from(workspace, local, lambda views: read(views, published), blank)
        else:
            reply = read([], published)
        if store_error:
            _weaken(reply, notices.STORE_LEFT_OUT(cause=str(store_error)))
        elif published and reply.status != "indexing" and reply.published is UNSET:
            say_source(reply, workspace.team.store(kind).label, published)
        return reply

    if kind not in workspace.team.kinds:
        return attempt()
    from codewhere.remote.team import retried

    return retried(attempt)


def answer_from(
    workspace: Workspace,
    repositories: list[Repository],
    read: Callable[[list[CheckoutView]], AnyAnswer],
    blank: AnyAnswer,
) -> AnyAnswer:
    """Run `read` on snapshots that match the disk, or say in `blank` that they are not ready."""
    deadline = workspace.deadline()
    present = [repository for repository in repositories if os.path.isdir(repository.base)]
    missing = [
        notices.REPOSITORY_MISSING(name=each.name, root=each.root)
        for each in repositories
        if each not in present
    ]
    if not present:
        raise CodewhereError("not_found", worded(missing), notices.RESTORE_OR_FORGET(name="NAME"))

    def attempt() -> AnyAnswer:
        views = [current_view(workspace, repository, deadline) for repository in present]
        reply = read(views)
        for view in views:
            _add_caveats(reply, view)
        return reply

    try:
        reply = with_rebuild(present, attempt)
    except StillIndexing as pending:
        blank.status, blank.progress = "indexing", _progress_of(workspace, pending)
        blank.notices = [
            notices.STILL_INDEXING(name=pending.repository.name, progress=describe(blank.progress))
        ]
        return blank
    reply.notices += missing
    return reply


def _add_caveats(reply: Answer, view: CheckoutView) -> None:
    if view.outdated:
        _weaken(reply, *view.outdated.notices)
    rules = view.snapshot.head.tree.rules
    if why := excluding.explanation(view.snapshot.base, rules.excludes, is_package=rules.package):
        reply.notices[:0] = notices.NOT_INDEXED(name=view.name), why


def _weaken(reply: Answer, *reasons: Notice) -> None:
    if reply.status == "ready":
        reply.status = "weak"
    reply.notices[:0] = reasons


def current_view(workspace: Workspace, repository: Repository, deadline: float) -> CheckoutView:
    """Bring the repository up to date with the disk, or fall back on its last good snapshot."""
    workspace.watch(repository)
    try:
        snapshot = repository.snapshot(deadline, workspace.observer)
    except Outdated as outdated:
        return CheckoutView(repository.name, repository, outdated.snapshot, outdated)
    if workspace.resident:
        for listener in workspace.snapshot_listeners:
            listener(repository, snapshot)
    return CheckoutView(repository.name, repository, snapshot)


def _progress_of(workspace: Workspace, pending: StillIndexing) -> JobProgress:
    """While this process waits for another writer, it is that one's progress that counts."""
    others = workspace.jobs.open(pending.repository.root) if pending.progress.phase == "waiting" else []
    working = (job.progress for job in others if job.progress.phase not in ("waiting", "embedding"))
    return next(working, JobProgress.of(pending.progress))


def describe(progress: JobProgress) -> str:
    """Put a job's progress into a few words."""
    if progress.obstacle:
        return f"waiting: {progress.obstacle}"
    if progress.phase == "waiting":
        return "waiting for another writer"
    if progress.phase == "parsing":
        return f"{progress.current_file:,} of {progress.total_files:,} files"
    return f"{progress.phase}, {progress.progress_pct:.0f}%" if progress.progress_pct else progress.phase


def say_source(reply: Answer, label: str, published: "list[PublishedRepository]") -> None:
    """Tell which snapshots the reply reflects, and how old they are."""
    now = time.time()
    reply.published = [
        PublishedSnapshot(
            repo_name=each.name,
            snapshot=each.snapshot,
            published_at=timestamp(each.published_at),
            age_seconds=max(0, round(now - each.published_at)),
        )
        for each in sorted(published, key=lambda each: each.published_at)
    ]
    shown = [
        f"{each.repo_name} at snapshot {each.snapshot[:8]}, published {_age(each.age_seconds)} ago"
        for each in reply.published[:NAMED_IN_HINT]
    ]
    more = f"; and {len(published) - len(shown)} newer" if len(published) > len(shown) else ""
    if shown:
        reply.notices.append(notices.FROM_STORE(store=label, snapshots="; ".join(shown) + more))


def _age(seconds: int) -> str:
    for unit, length in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds // length} {unit}"
    return f"{seconds} s"
