"""What a notice can tell its reader to do, and how that is done through each interface."""

from collections.abc import Mapping
from typing import NamedTuple

from codewhere.notices.interface import Interface


class Action(NamedTuple):
    """Each phrase is an imperative in lower case, and may use the notice's arguments.

    A reader whose interface has no phrase, such as an agent without any of the tools, is told the command.
    """

    command: str
    tools: Mapping[str, str] = {}
    page: str = ""
    python: str = ""

    def phrase(self, interface: Interface) -> str:
        by_tool = next((phrase for tool, phrase in self.tools.items() if tool in interface.tools), "")
        return {"mcp": by_tool, "page": self.page, "python": self.python}.get(interface.kind) or self.command


def _for_tools(phrase: str, *tools: str) -> dict[str, str]:
    return {tool: phrase.replace("TOOL", tool) for tool in tools}


ACTIONS = {
    # Indexes and repositories.
    "index": Action(
        "run `codewhere index`",
        _for_tools("call TOOL", "code_index") | _for_tools("give the folder to TOOL", "index_repository"),
        "choose Index now under Repositories",
    ),
    "rebuild": Action(
        "run `codewhere index --force`",
        {
            "index_repository": "call index_repository with incremental=false",
            "code_index": "call code_index with force=true",
        },
    ),
    "get_model": Action("run `codewhere index`"),
    "add_repository": Action(
        "run `codewhere index DIR --name NAME`",
        _for_tools("give a project's folder to TOOL", "index_repository", "code_index"),
        "add a folder under Repositories",
    ),
    "name_repository": Action("add --name NAME"),
    "list_repositories": Action(
        "run `codewhere repos`", _for_tools("call TOOL", "get_indexing_status"), "look under Repositories"
    ),
    "remove_repository": Action("run `codewhere repos remove {name}`"),
    "remove_exclude": Action("run `codewhere index --no-exclude {glob}`"),
    "explain_skip": Action("run `codewhere status --why FILE`", page="look under Skipped"),
    "list_jobs": Action(
        "run `codewhere jobs`", _for_tools("call TOOL", "list_indexing_jobs"), "look under Repositories"
    ),
    "check_health": Action("run `codewhere doctor`", _for_tools("call TOOL", "health_check")),
    "allow_folder": Action("start the server with `--allow DIR`"),
    "export_vectors": Action("run `codewhere vectors export`"),
    # A team's stores.
    "publish": Action("run `codewhere index --name {name} --publish`"),
    "unpublish": Action("run `codewhere repos unpublish {name}`"),
    # Dependencies.
    "detect_dependencies": Action(
        "run `codewhere deps detect`",
        _for_tools("call TOOL", "detect_dependencies"),
        "look under Dependencies",
    ),
    "list_dependencies": Action(
        "run `codewhere deps list`",
        _for_tools("call TOOL", "list_indexed_dependencies"),
        "look under Dependencies",
    ),
    "add_dependency": Action(
        "run `codewhere deps add {name}`",
        {"index_dependencies": "give {name} to index_dependencies"},
        "index {name} under Dependencies",
    ),
    "search_dependency": Action(
        "search with --dependency {name}",
        {
            "search_code": 'search with dependency="{name}"',
            "code_search": "run `codewhere search --dependency {name}`",
        },
        "choose {name} in the Dependency filter",
        'search with dependency="{name}"',
    ),
    # Questions about code.
    "symbol_impact": Action(
        "run `codewhere impact SYMBOL`", {"find_impact": "give symbol_name"}, "open it under Graph"
    ),
    "next_rows": Action(
        "narrow with --path, go on with --offset {offset}, or list all with --limit 0",
        {"find_usages": "narrow with `path`, or go on with offset={offset}"},
        "open a symbol to see its own",
        "narrow with `path`, or go on with offset={offset}",
    ),
    "raise_budget": Action(
        "raise --max-tokens",
        _for_tools("raise max_tokens", "search_code", "code_search"),
        python="raise max_tokens",
    ),
    "match_text": Action(
        "search with --match text",
        _for_tools('search with match="text"', "search_code", "code_search"),
        "search for the exact text",
        'search with match="text"',
    ),
    "next_lines": Action(
        "narrow with --path, go on with --offset {offset}, or list all with --limit 0",
        _for_tools("narrow by path, or go on with offset={offset}", "search_code", "code_search"),
        "narrow the search by path",
        "narrow with `path`, or go on with offset={offset}",
    ),
    "next_symbols": Action("ask again with start_line={line}"),
}
