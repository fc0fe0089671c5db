"""Indexing on request: jobs, named repositories, and clearing."""

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import msgspec

from codewhere.engine.replies.admin import JobReply, JobsReply
from codewhere.engine.replies.base import Message
from codewhere.errors import CodewhereError, require_between
from codewhere.index.exclusions import GlobList, checked_lists, cleaned
from codewhere.index.jobs import OPEN, Job
from codewhere.index.registry import NameTaken
from codewhere.lazy import Lazy
from codewhere.notices.admin import FREE_NAME, LIST_REPOSITORIES, VECTORS_MISSING
from codewhere.notices.workspace import NO_MODEL
from codewhere.workspace import excluding
from codewhere.workspace.background import Task
from codewhere.workspace.repository import Repository, with_rebuild
from codewhere.workspace.scope import ALL, resolve_scope
from codewhere.workspace.workspace import Workspace

if TYPE_CHECKING:
    from codewhere.engine.packages.libraries import Libraries
    from codewhere.engine.team.publishing import Publisher
    from codewhere.workspace.graphs import Graphs


def register(
    workspace: Workspace,
    path: str | None,
    name: str | None,
    excludes: Sequence[str] | None,
    no_excludes: Sequence[str],
    *,
    named: bool,
) -> Repository:
    """The name and the excludes are remembered. With `named`, a repository that has no name gets one."""
    root = workspace.folder(path) if path else workspace.root
    if root is None:
        raise CodewhereError(
            "no_repository",
            "The current folder is not a project, so it is never indexed.",
            "Give a project's folder.",
        )
    registry, lists, unwanted = workspace.registry, checked_lists(excludes), cleaned(no_excludes)
    excluding.require_included(registry, root)
    excluding.require_removable(registry, workspace.allowlist, root, unwanted, lists)
    if name is None and named:
        name = registry.name_for(root)
    if name is not None or lists:
        _remember(workspace, root, name, lists)
    excluding.take_out(registry, workspace.allowlist, root, unwanted)
    if root != workspace.root and root not in workspace.added:
        workspace.added.append(root)
    return workspace.repository(root)


def _remember(workspace: Workspace, root: str, name: str | None, lists: Sequence[GlobList] = ()) -> None:
    try:
        workspace.registry.register(root, name, lists)
    except NameTaken as taken:
        owner = taken.holder.root if workspace.allowlist.allows(taken.holder.root) else "another repository"
        raise CodewhereError(
            "name_taken",
            f"The name {name!r} already stands for {owner}.",
            FREE_NAME(name=str(name)),
        ) from None


def start(
    workspace: Workspace,
    graphs: "Graphs",
    publisher: "Lazy[Publisher]",
    repository: Repository,
    *,
    force: bool,
    vectors: bool = True,
    download: Callable[[str], None] | None = None,
    publish: bool = False,
) -> Task[None]:
    """Start a job. The model is downloaded only if `download` is given, which is told of it first."""
    name = workspace.registry.of_root(repository.root).name
    if publish := publish or (workspace.settings.publish and name is not None):
        publisher().require_possible(name)

    workspace.scheduler.resume(repository.root)

    def publish_if_wanted(job: Job) -> None:
        if publish:
            workspace.watch(repository)  # A server goes on to publish each change.
            job.message = " ".join([job.message, *publisher().publish(repository, job)])

    def work(job: Job) -> None:
        job.report()  # A second attempt must not undo a `clear`, which cancels jobs first.
        snapshot = repository.refresh(job, force=force)
        if not job.files_total:  # All were checked and found current, which 0 of 0 would not say.
            job.files_done = job.files_total = snapshot.file_count
        job.chunks = snapshot.chunk_count
        repository.run_maintenance()
        graphs.sync(repository, job)
        job.message = f"Files indexed: {snapshot.file_count:,}. Chunks: {snapshot.chunk_count:,}."
        publish_if_wanted(job)  # The team can search by words at once, since vectors can take long.
        if not vectors or not workspace.embeddings.model:
            return
        workspace.embeddings.forget(repository.root)
        try:
            if download:
                job.begin("downloading", 0)
                workspace.embeddings.prepare(download)
            workspace.embeddings.fill(snapshot, job)
        except CodewhereError as error:
            job.message += f" {VECTORS_MISSING(cause=str(error))}"
        else:
            job.message += " All have vectors." if workspace.embeddings.vectors() else f" {NO_MODEL()}"
        publish_if_wanted(job)

    return repository.start(lambda job: with_rebuild([repository], lambda: work(job)), recorded=True)


def finish(workspace: Workspace, task: Task[None]) -> JobReply:
    task.wait(math.inf, workspace.observer)
    task.result()
    return job(workspace, task.job.id)


def job(workspace: Workspace, job_id: str) -> JobReply:
    return JobReply(**msgspec.structs.asdict(workspace.job(job_id)))


def jobs(workspace: Workspace, limit: int) -> JobsReply:
    require_between("limit", limit, 1)
    records = [record for record in workspace.jobs.all() if workspace.shows(record)]
    records.sort(key=lambda record: record.status not in OPEN)
    return JobsReply(total_jobs=len(records), jobs=records[:limit])


def cancel(workspace: Workspace, job_id: str) -> Message:
    record = workspace.job(job_id)
    if record.status not in OPEN:
        return Message(message=f"Job {job_id} had already ended: {record.status}.")
    workspace.jobs.request_cancel(job_id)
    for repository in workspace.opened():  # The job may be another process's, which cannot pause this one.
        if repository.root == record.repo_path and record.progress.phase in ("scanning", "parsing"):
            repository.pause()
    return Message(message=f"Job {job_id} is being cancelled. Its finished work is kept.")


def clear(workspace: Workspace, repo_name: str | None) -> Message:
    repositories = resolve_scope(workspace, repo_name).local
    names = ", ".join(repository.name for repository in repositories[:20])
    if len(repositories) > 1 and repo_name != ALL:
        raise CodewhereError(
            "ambiguous_repository",
            "Several repositories are in scope.",
            f"Name one ({names}), or `*` for all.",
        )
    for repository in repositories:
        workspace.drop_index(repository)
    return Message(message=f"Cleared the index of {names}. It is built again when it is next used.")


def remove(workspace: Workspace, libraries: "Lazy[Libraries]", name: str) -> Message:
    repository = named_repository(workspace, name)
    repository.unwatch()
    workspace.drop_index(repository)
    if dependencies := workspace.registry.dependencies.of(repository.root):
        libraries().forget(dependencies)
    workspace.registry.unregister(repository.root)
    workspace.added = [root for root in workspace.added if root != repository.root]
    return Message(message=f"Removed {name} and its index. The files in {repository.root} are untouched.")


def rename(workspace: Workspace, name: str, new_name: str) -> Message:
    _remember(workspace, named_repository(workspace, name).root, new_name)
    return Message(message=f"{name} is now called {new_name}.")


def named_repository(workspace: Workspace, name: str) -> Repository:
    if registration := workspace.registry.by_name(name):
        return workspace.repository(registration.root)
    raise CodewhereError("unknown_repository", f"No repository is named {name!r}.", LIST_REPOSITORIES())
