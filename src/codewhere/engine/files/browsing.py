"""A person reads whole files and the list of skipped paths, which an agent does not ask for."""

import heapq
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct, field

from codewhere.engine.files import places
from codewhere.engine.guard import operation
from codewhere.engine.packages.choosing import chosen
from codewhere.engine.replies.base import Answer, Skips
from codewhere.engine.team.published_search import published_views
from codewhere.errors import require_between
from codewhere.files.skips import MEANINGS
from codewhere.lazy import Lazy
from codewhere.notices import search as notices
from codewhere.workspace.scope import resolve_scope
from codewhere.workspace.sources import CheckoutView, answer_from, answer_in_scope, skips_of
from codewhere.workspace.workspace import Workspace

if TYPE_CHECKING:
    from codewhere.engine.packages.libraries import Libraries
    from codewhere.remote.team import PublishedRepository

MAX_SKIPPED_ROWS = 1000


class FileSymbol(Struct):
    name: str
    type: str
    line: int
    first_line: int
    last_line: int
    parent: int  # This is a position in the same list, or -1.


class FileReply(Answer, kw_only=True):
    repo_name: str = ""
    file: str = ""
    path: str
    language: str = ""
    masked: bool = False
    text: str = ""
    symbols: list[FileSymbol] = field(default_factory=list)
    chunk_lines: list[int] = field(default_factory=list)  # Each chunk begins at one of these.


class SkippedPath(Struct):
    repo_name: str
    path: str
    reason: str


class SkippedReply(Answer, kw_only=True):
    skipped: Skips = field(default_factory=Skips)  # The filters do not change these counts.
    meanings: dict[str, str] = field(default_factory=dict)
    total_paths: int = 0  # This many pass the filters.
    paths: list[SkippedPath] = field(default_factory=list)


@operation
def file(
    workspace: Workspace, libraries: "Lazy[Libraries]", path: str, repo_name: str | None, dependency: str
) -> FileReply:
    """Return the text as it was indexed. It never comes from the disk, so secrets stay masked."""

    def read(local: list[CheckoutView], published: "Sequence[PublishedRepository]" = ()) -> FileReply:
        view, entry = places.one_file(local, path, published_views(workspace, published))
        document = view.snapshot.document(entry)
        return FileReply(
            repo_name=view.name,
            file=os.path.join(view.snapshot.base, entry.path.replace("/", os.sep)),
            path=entry.path,
            language=entry.language,
            masked=bool(entry.masked),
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


@operation
def skipped(
    workspace: Workspace, repo_name: str | None, reason: str, containing: str, offset: int, limit: int
) -> SkippedReply:
    """Return one page, in the order of the paths. An empty `reason` or `containing` filters nothing."""
    require_between("offset", offset, 0)
    require_between("limit", limit, 1, MAX_SKIPPED_ROWS)
    wanted = containing.casefold()

    def read(views: list[CheckoutView]) -> SkippedReply:
        rows = [
            (view.name, path.encode(errors="replace").decode(), why)
            for view in views
            for path, why in view.snapshot.skipped()
            if reason in ("", why) and wanted in path.casefold()
        ]
        skips = skips_of(views)
        reply = SkippedReply(
            skipped=skips,
            meanings={why: MEANINGS[why] for why in skips.reasons},
            total_paths=len(rows),
            paths=[SkippedPath(*row) for row in heapq.nsmallest(offset + limit, rows)[offset:]],
        )
        if not rows:
            reply.status = "empty"
            reply.notices.append(notices.SKIPS_FILTERED_OUT() if skips.count else notices.NOTHING_SKIPPED())
        return reply

    return answer_from(workspace, resolve_scope(workspace, repo_name).local, read, SkippedReply())
