"""Replies for a person at a terminal: highlighted code, and places that open with a click."""

import os
import re
from pathlib import Path

from rich.console import Console
from rich.style import Style
from rich.syntax import Syntax
from rich.text import Text

from codewhere.engine.replies.search import Hit, SearchReply
from codewhere.render import body_lines
from codewhere.render.code import footer, hidden_signature, neighbours, title

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def _printable(text: str) -> str:
    """A repository's text must not drive the terminal."""
    return _CONTROLS.sub("\ufffd", text)


def show(reply: object) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    if not isinstance(reply, SearchReply) or reply.total_matches:
        for line in body_lines(reply):
            text = Text(_printable(line))
            text.highlight_regex(r"^\s*\d+-\d+", "dim")
            text.highlight_regex(r"\S+\.\w+:\d+(-\d+)?", "cyan")
            text.highlight_regex(r"^FAIL|^not healthy", "bold red")
            console.print(text, soft_wrap=True)
        return
    for hit in reply.results:
        _show_hit(console, hit)
    if note := footer(reply):
        console.print(note, style="dim")


def _show_hit(console: Console, hit: Hit) -> None:
    try:
        path = os.path.relpath(hit.file)
    except (ValueError, FileNotFoundError):  # It is on another drive, or the current folder is gone.
        path = hit.file
    place = Text(
        _printable(f"{path}:{hit.span[0]}"), Style(color="cyan", bold=True, link=Path(hit.file).as_uri())
    )
    console.print(place, Text(_printable(title(hit)), "bold"), sep="  ", soft_wrap=True)
    if signature := hidden_signature(hit):
        console.print(f"      {_printable(signature)}", style="dim", no_wrap=True, overflow="ellipsis")
    if hit.code:
        console.print(
            Syntax(
                _printable(hit.code),
                hit.language,
                theme="ansi_dark",
                line_numbers=True,
                start_line=hit.code_line,
                word_wrap=True,
                background_color="default",
            )
        )
    for line in neighbours(hit):
        console.print(_printable(line), style="dim", soft_wrap=True)
    console.print()
