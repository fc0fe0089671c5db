"""The compact tool set: four tools, for agents that should carry as little as possible."""

from typing import TYPE_CHECKING, Annotated

from codewhere.engine.replies.files import OutlineReply
from codewhere.server import full
from codewhere.server.full import Budget, FilePath, Keywords, Match, Offset, PathFilter, Query, StartLine
from codewhere.server.tool import Tool

if TYPE_CHECKING:
    from codewhere import Engine

DEFAULT_LIMIT = 5
INSTRUCTIONS = full.GUIDANCE.format(search="code_search", outline="code_outline", more="")


def code_search(
    engine: "Engine",
    query: Query,
    keywords: Keywords = None,
    path: PathFilter = "",
    limit: Annotated[int | None, "Most results. Default: 5, or with match all that fit"] = None,
    match: Match = "",
    offset: Offset = None,
    max_tokens: Budget = 4000,
) -> object:
    """Find code by what it does (English or Chinese) or by name. Returns locations with their lines,
    grouped by file, best file first. Use before grep or reading files."""
    match = match or "auto"
    if limit is None and match == "auto":
        limit = DEFAULT_LIMIT
    reply = engine.search(
        query,
        limit,
        keywords=keywords or (),
        match=match,
        offset=offset or 0,
        path=path,
        max_tokens=max_tokens,
    )
    return reply.group_by_file()


def code_outline(
    engine: "Engine",
    path: FilePath,
    max_depth: Annotated[int, "Levels of nesting"] = 2,
    start_line: StartLine = None,
) -> object:
    """A file's classes, functions and constants, nested, with lines and signatures."""
    budget = engine.workspace.settings.budget
    reply = engine.outline(path, depth=max_depth, max_tokens=budget, start_line=start_line)
    return reply.nest() if isinstance(reply, OutlineReply) else reply


def code_index(
    engine: "Engine",
    path: Annotated[str, "A project's folder. Default: this project"] = "",
    force: Annotated[bool, "Parse everything again"] = False,
) -> object:
    """Index a folder in the background and return a taskId. This project is kept current without it."""
    return engine.start_task(path, force=force)


def index_status(
    engine: "Engine", task_id: Annotated[str, "From code_index. Default: this project"] = ""
) -> object:
    """Whether the index is ready, its progress, and what was skipped."""
    return engine.task(task_id)


TOOLS = [Tool(code_search), Tool(code_outline), Tool(code_index, "adds"), Tool(index_status)]
