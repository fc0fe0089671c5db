"""What a notice can tell its reader to do, and how that is done through each interface."""

from collections.abc import Collection, Mapping
from typing import NamedTuple


class Interface(NamedTuple):
    """How the reader reaches codewhere. Whoever has no tool or view for an action is told the command."""

    tools: Collection[str] = ()
    is_page: bool = False


COMMAND_LINE = Interface()
PAGE = Interface(is_page=True)


class Action(NamedTuple):
    """Each phrase is an imperative in lower case, and may use the notice's arguments."""

    command: str
    tools: Mapping[str, str] = {}
    page: str = ""

    def phrase(self, interface: Interface) -> str:
        if interface.is_page:
            return self.page or self.command
        return next((phrase for tool, phrase in self.tools.items() if tool in interface.tools), self.command)


ACTIONS = {
    "add_repository": Action(
        "run `codewhere index DIR --name NAME`",
        {tool: f"give a project's folder to {tool}" for tool in ("index_repository", "code_index")},
        "add a folder under Repositories",
    ),
}
