"""A person reads whole files and the list of skipped paths, which an agent does not ask for."""

import heapq
import os
import posixpath
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct, field

from codewhere.engine.files import outlining, places
from codewhere.engine.guard import operation
from codewhere.engine.packages.choosing import chosen
from codewhere.engine.replies.base import Answer, Skips
from codewhere.engine.team.published_search import published_views
from codewhere.errors import CodewhereError, require_between
from codewhere.files.skips import MEANINGS
from codewhere.lazy import Lazy
from codewhere.notices import search as notices
from codewhere.workspace.scope import resolve_scope
from codewhere.workspace.sources import CheckoutView, RepositoryView, answer_from, answer_in_scope, skips_of
from codewhere.workspace.workspace import Workspace

if TYPE_CHECKING:
    from codewhere.engine.packages.libraries import Libraries
    from codewhere.remote.team import PublishedRepository

MAX_SKIPPED_ROWS = 1000
MAX_ELSEWHERE = 10


class FileSymbol(Struct):
    name: str
    type: str
    line: int
    first_line: int
    last_line: int
    parent: int  # This is a position in the same list, or -1.


class FilePlace(Struct):
    repo_name: str
    path: str
    has_same_text: bool


class FileReply(Answer, kw_only=True):
    """If there is no such file, the status is `empty`, and `elsewhere` has those that may be meant."""

    repo_name: str = ""
    file: str = ""
    path: str
    language: str = ""
    masked: bool = False
    content_key: str = ""  # The file is known by this if it moves.
    text: str = ""
    symbols: list[FileSymbol] = field(default_factory=list)
    chunk_lines: list[int] = field(default_factory=list)  # Each chunk begins at one of these.
    elsewhere: list[FilePlace] = field(default_factory=list)


class SkippedPath(Struct):
    repo_name: str
    path: str
    reason: str
    deciding_reason: str  # The advice is that of this reason.


class ExplainedPath(Struct):
    """This is what became of the path that the filter spells."""

    repo_name: str
    path: str
    is_indexed_file: bool
    message: str


class SkippedReply(Answer, kw_only=True):
    skipped: Skips = field(default_factory=Skips)  # The filters do not change these counts.
    meanings: dict[str, str] = field(default_factory=dict)
    total_paths: int = 0  # This many pass the filters.
    offset: int = 0  # One that is past the end gives the last page.
    paths: list[SkippedPath] = field(default_factory=list)
    explained: list[ExplainedPath] = field(default_factory=list)


@operation
def file(
    workspace: Workspace,
    libraries: "Lazy[Libraries]",
    path: str,
    repo_name: str | None,
    dependency: str = "",
    package: str = "",
    content_key: str = "",
) -> FileReply:
    """Return the text as it was indexed. It never comes from the disk, so secrets stay masked.

    Only the file at this very path is read. `package` names one of those that `dependency` means.
    """

    def read(local: list[CheckoutView], published: "Sequence[PublishedRepository]" = ()) -> FileReply:
        local = [view for view in local if view.name == package] or local
        views: list[RepositoryView] = [*local, *published_views(workspace, published)]
        relatives = ((view, places.relative_to(view.snapshot.base, path)) for view in views)
        found = [(view, entry) for view, at in relatives if at and (entry := view.snapshot.entry(at))]
        if len(found) != 1:
            return _absent(local, views, path, content_key)
        ((view, entry),) = found
        document = view.snapshot.document(entry)
        return FileReply(
            repo_name=view.name,
            file=os.path.join(view.snapshot.base, entry.path.replace("/", os.sep)),
            path=entry.path,
            language=entry.language,
            masked=bool(entry.masked),
            content_key=entry.key.hex(),
            text=document.text,
            symbols=[
                FileSymbol(each.name, each.kind, each.line, each.first_line, each.last_line, each.parent)
                for each in document.symbols
            ],
            chunk_lines=[chunk.first_line for chunk in document.chunks],
        )

    if dependency:
        return answer_from(
            workspace, chosen(workspace, libraries(), dependency, repo_name), read, FileReply(path=path)
        )
    return answer_in_scope(workspace, "qdrant", repo_name, read, FileReply(path=path))


def _absent(local: list[CheckoutView], views: list[RepositoryView], path: str, content_key: str) -> FileReply:
    """Another file never stands in for it. Those with its last text or its name are offered."""
    try:
        places.one_file(local, path, views[len(local) :])
    except CodewhereError as error:
        if error.code not in ("not_found", "ambiguous_file"):
            raise
    name = posixpath.basename(path)
    candidates = sorted(
        (entry.key.hex() != content_key, not entry.path.endswith(path), view.name, entry.path)
        for view in views
        for entry in view.snapshot.entries()
        if posixpath.basename(entry.path) == name or (content_key and entry.key.hex() == content_key)
    )
    elsewhere = [FilePlace(repo, at, not differs) for differs, _, repo, at in candidates[:MAX_ELSEWHERE]]
    return FileReply(path=path, status="empty", elsewhere=elsewhere)


@operation
def skipped(
    workspace: Workspace, repo_name: str | None, reason: str, containing: str, offset: int, limit: int
) -> SkippedReply:
    """Return one page, in the order of the paths. An empty `reason` or `containing` filters nothing."""
    require_between("offset", offset, 0)
    require_between("limit", limit, 1, MAX_SKIPPED_ROWS)
    containing = containing.strip()

    def read(views: list[CheckoutView]) -> SkippedReply:
        rows = [row for view in views for row in _skipped_in(view, containing) if reason in ("", row[2])]
        skips = skips_of(views)
        start = offset if offset < len(rows) else max(0, len(rows) - 1) // limit * limit
        by_name = {view.name: view for view in views}
        paths = [
            SkippedPath(name, path, why, places.deciding_reason(by_name[name], path, why))
            for name, path, why in heapq.nsmallest(start + limit, rows)[start:]
        ]
        reply = SkippedReply(
            skipped=skips,
            meanings={row.deciding_reason: MEANINGS[row.deciding_reason] for row in paths},
            total_paths=len(rows),
            offset=start,
            paths=paths,
            explained=[each for view in views if containing and (each := _explained(view, containing))],
        )
        if not (rows or reply.explained):
            reply.status = "empty"
            reply.notices.append(notices.SKIPS_FILTERED_OUT() if skips.count else notices.NOTHING_SKIPPED())
        return reply

    return answer_from(workspace, resolve_scope(workspace, repo_name).local, read, SkippedReply())


def _skipped_in(view: CheckoutView, containing: str) -> Iterator[tuple[str, str, str]]:
    """A path passes if it has the text, or if it is the folder around the path that the text spells."""
    spelled = containing and places.relative_to(view.snapshot.base, containing.replace("\\", "/"))
    wanted = containing.casefold()
    for path, why in view.snapshot.skipped():
        if wanted in path.casefold() or f"{spelled}/".startswith(path.removesuffix("/") + "/"):
            yield view.name, path.encode(errors="replace").decode(), why


def _explained(view: CheckoutView, path: str) -> ExplainedPath | None:
    try:
        why = outlining.why_in(view, path.replace("\\", "/"))
    except CodewhereError as error:
        is_a_path = error.code == "outside_root" or "/" in path
        return ExplainedPath(view.name, path, False, error.message) if is_a_path else None
    return ExplainedPath(view.name, why.path, bool(view.snapshot.entry(why.path)), why.message)
