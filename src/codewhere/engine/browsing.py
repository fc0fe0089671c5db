"""What a person reads that an agent does not ask for: a whole file, and every skipped path."""

import heapq
import os

from msgspec import Struct, field

from codewhere.engine import places
from codewhere.engine.dependencies.choosing import chosen
from codewhere.engine.guard import operation
from codewhere.engine.replies import Answer, Skips
from codewhere.engine.workspace import View, Workspace, skips_of
from codewhere.errors import require_between
from codewhere.files.skips import MEANINGS

MAX_SKIPPED_ROWS = 1000


class Declaration(Struct):
    name: str
    type: str
    line: int
    first_line: int
    last_line: int
    parent: int  # a position in the same list, or -1


class FileReply(Answer, kw_only=True):
    repo_name: str = ""
    file: str = ""
    path: str
    language: str = ""
    masked: bool = False
    text: str = ""
    symbols: list[Declaration] = field(default_factory=list)
    chunk_lines: list[int] = field(default_factory=list)  # where each chunk begins


class SkippedPath(Struct):
    repo_name: str
    path: str
    reason: str


class SkippedReply(Answer, kw_only=True):
    skipped: Skips = field(default_factory=Skips)  # whatever the filters are
    meanings: dict[str, str] = field(default_factory=dict)
    total_paths: int = 0  # that pass the filters
    paths: list[SkippedPath] = field(default_factory=list)


@operation
def file(workspace: Workspace, path: str, repo_name: str | None, dependency: str) -> FileReply:
    """The text as it was indexed. It never comes from the disk, so secrets stay masked."""

    def read(views: list[View]) -> FileReply:
        view, entry = places.one_file(views, path)
        document = view.snapshot.document(entry)
        return FileReply(
            repo_name=view.name,
            file=os.path.join(view.snapshot.root, entry.path.replace("/", os.sep)),
            path=entry.path,
            language=entry.language,
            masked=bool(entry.masked),
            text="\n".join(document.lines),
            symbols=[
                Declaration(each.name, each.kind, each.line, each.first_line, each.last_line, each.parent)
                for each in document.symbols
            ],
            chunk_lines=[chunk.first_line for chunk in document.chunks],
        )

    repositories = chosen(workspace, dependency, repo_name) if dependency else workspace.scope(repo_name)
    return workspace.answer(repositories, read, FileReply(path=path))


@operation
def skipped(
    workspace: Workspace, repo_name: str | None, reason: str, containing: str, offset: int, limit: int
) -> SkippedReply:
    """One page, in the order of the paths. An empty `reason` or `containing` filters nothing."""
    require_between("offset", offset, 0)
    require_between("limit", limit, 1, MAX_SKIPPED_ROWS)
    wanted = containing.casefold()

    def read(views: list[View]) -> SkippedReply:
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
            reply.hint = "No skipped path passes the filters." if skips.count else "Every file is indexed."
        return reply

    return workspace.answer(workspace.scope(repo_name), read, SkippedReply())
