"""What can be set up: a client's configuration file, or the harness's profiles."""

from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from codewhere.clients.guide import Guide
from codewhere.clients.launch import Launch
from codewhere.clients.replies import Change
from codewhere.errors import CodewhereError


class EditRefused(CodewhereError):
    """The client's files were left alone, and `snippet` is what the user can paste."""

    def __init__(self, code: str, message: str, hint: str, snippet: str) -> None:
        super().__init__(code, message, hint)
        self.snippet = snippet


def not_ours(place: Path, cause: str, command: str, snippet: str = "") -> CodewhereError:
    message = f"{place} was left alone: {cause}."
    hint = f"If you no longer need it, run `codewhere uninstall {command} --force`."
    return (
        EditRefused("bad_config", message, hint, snippet)
        if snippet
        else CodewhereError("bad_config", message, hint)
    )


class Target(Protocol):
    name: str
    title: str
    path: Path
    guide: Guide | None
    command: str  # These words after `codewhere install` choose this target.

    def tool_set(self) -> str:
        """The tools that the client is offered after `add`."""

    def found(self) -> bool: ...

    def installed(self) -> bool: ...

    def launch(self) -> Launch | None:
        """What the client runs now, if a command. Raises `CodewhereError` if the entry cannot work."""

    def snippet(self, launch: Launch) -> str: ...

    def add(self, launch: Launch, *, dry_run: bool) -> Change: ...

    def remove(self, *, dry_run: bool, force: bool = False) -> Change:
        """Without `force`, raises `CodewhereError` rather than remove what `install` did not write."""

    def notes(self) -> Iterator[str]: ...
