"""The full tool set. Every word here is read by an agent on every turn, so each one has to earn its place."""

from typing import TYPE_CHECKING, Annotated

from codewhere.server import dependency_tools, graph_tools
from codewhere.server.tool import Tool

if TYPE_CHECKING:
    from codewhere import Engine

GUIDANCE = """\
codewhere searches this project's code, and its answers always match the files on disk.
Call {search} FIRST, before grep or reading files, whenever you need to find where or how something \
is done, or a definition by name. Ask in plain English or Chinese, and add `keywords`.
Use {outline} to see a file's structure without reading it.{more}
For every occurrence of a string or pattern, give it `match`.
Status `weak` or `empty` means the code is probably not there: say so rather than guess. \
After `indexing`, ask again shortly."""
INSTRUCTIONS = GUIDANCE.format(search="search_code", outline="get_symbols", more=graph_tools.GUIDANCE)

Query = Annotated[
    str, "What the code does, a name, a whole bug report or trace, or `path:name` or `path:10-60`"
]
Keywords = Annotated[list[str] | None, "4-6 guesses at identifiers or words in that code. Always give them"]
Match = Annotated[str, "text or regex: list every matching line, like grep"]
Offset = Annotated[int | None, "With match: lines to skip"]
Budget = Annotated[int | None, "Size of the reply. Text stays under 8 KB unless this is given"]
RepoName = Annotated[str, "A repository's name or worktree path; * for all. Default: this project"]
PathFilter = Annotated[str, "A folder, substring or glob; a leading ! excludes"]
FilePath = Annotated[str, "Absolute, or from the repository's root"]
StartLine = Annotated[int | None, "Leave out symbols above this line"]
JobId = Annotated[str, "From index_repository"]


def search_code(
    engine: "Engine",
    query: Query,
    keywords: Keywords = None,
    limit: Annotated[int | None, "Most results. Default: 10, or with match all that fit"] = None,
    match: Match = "",
    offset: Offset = None,
    repo_name: RepoName = "",
    language: Annotated[str, "Such as python or ts"] = "",
    file_path_filter: PathFilter = "",
    chunk_type: Annotated[str, "function, method, class, interface, constant, ..."] = "",
    dependency: dependency_tools.Dependency = "",
    max_tokens: Budget = 2000,
) -> object:
    """Find code by what it does (English or Chinese) or by name. Returns ranked locations with their
    lines. Use before grep or reading files."""
    return engine.search(
        query,
        limit,
        keywords=keywords or (),
        match=match or "auto",
        offset=offset or 0,
        repo_name=repo_name,
        path=file_path_filter,
        language=language,
        kind=chunk_type,
        dependency=dependency,
        max_tokens=max_tokens,
    )


def get_symbols(
    engine: "Engine",
    file_path: FilePath,
    symbol_type: Annotated[str, "function, class, ..."] = "",
    start_line: StartLine = None,
) -> object:
    """A file's classes, functions and constants, with lines and signatures."""
    budget = engine.workspace.settings.budget
    return engine.outline(file_path, kind=symbol_type, max_tokens=budget, start_line=start_line)


def index_repository(
    engine: "Engine",
    host_path: Annotated[str, "The folder's path"],
    repo_name: Annotated[str, "Default: the folder's name"] = "",
    incremental: Annotated[bool, "False parses everything again"] = True,
    exclude_patterns: Annotated[str | None, "Comma-separated globs; added for good"] = None,
) -> object:
    """Add another repository by name and index it in the background. This project needs no such call."""
    excludes = None if exclude_patterns is None else exclude_patterns.split(",")
    return engine.start_indexing(host_path, name=repo_name or None, excludes=excludes, force=not incremental)


def get_job_status(engine: "Engine", job_id: JobId) -> object:
    """An indexing job's state and progress."""
    return engine.job(job_id)


def list_indexing_jobs(engine: "Engine") -> object:
    """Running and past indexing jobs."""
    return engine.jobs()


def cancel_indexing_job(engine: "Engine", job_id: JobId) -> object:
    """Stop an indexing job. Finished work is kept."""
    return engine.cancel(job_id)


def get_indexing_status(engine: "Engine") -> object:
    """The repositories, and what is indexed, skipped and embedded."""
    return engine.status()


def clear_index(engine: "Engine", repo_name: RepoName = "") -> object:
    """Delete an index; it is rebuilt on next use. Source files and names stay."""
    return engine.clear(repo_name)


def get_watcher_status(engine: "Engine") -> object:
    """Whether files are watched. Answers are fresh either way."""
    return engine.watcher_status()


def health_check(engine: "Engine") -> object:
    """Test each component, with a remedy for any fault."""
    return engine.health()


TOOLS = [
    Tool(search_code),
    Tool(get_symbols),
    *graph_tools.TOOLS,
    Tool(index_repository, "adds"),
    Tool(get_job_status),
    Tool(list_indexing_jobs),
    Tool(cancel_indexing_job, "adds"),
    *dependency_tools.TOOLS,
    Tool(get_indexing_status),
    Tool(clear_index, "deletes"),
    Tool(get_watcher_status),
    Tool(health_check),
]
