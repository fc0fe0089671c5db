"""What the guide says, and the marks that set it apart from the user's text."""

import re
from typing import NamedTuple

from blake3 import blake3

GUIDE = """\
## Finding code with codewhere

When the codewhere MCP tools are available, try them before grep, glob or reading whole files. Their
answers match the files on disk, including your edits.

- Where or how something is done, or a bug report or stack trace: `search_code`. Ask in plain words, and
  give 4-6 guessed identifiers as `keywords`.
- Every line with a string or pattern: `search_code` with `match` set to `text` or `regex`.
- An unfamiliar project or folder: `get_overview`. One file's structure: `get_symbols`.
- Who uses a symbol, as before a rename: `find_usages`. What it uses: `find_dependencies`.
- How one function reaches another: `trace_calls`.
- After editing, what may break and which tests to run: `find_impact`.

Check rows marked `possible` yourself. Use grep for what is not indexed, such as ignored files and logs.
When you hand a search to a sub-agent, tell it to use these tools."""

SKILL_HEADER = """\
---
name: codewhere
description: Use before grep or reading files, to find code, its callers, or what a change may break.
---
"""
_MARKED = re.compile(
    r"<!-- codewhere guide for (?P<clients>[\w, -]+) \((?P<checksum>\w+)\) -->"
    r"(?P<body>.*?)(?P<end><!-- end of codewhere guide -->|\Z)",
    re.DOTALL,
)


class Block(NamedTuple):
    """Clients may share a file, so a block names those that it was written for."""

    start: int
    end: int
    clients: frozenset[str]
    is_edited: bool


def marked_guide(clients: frozenset[str]) -> str:
    opening = f"<!-- codewhere guide for {', '.join(sorted(clients))} ({_checksum(GUIDE)}) -->"
    return f"{opening}\n{GUIDE}\n<!-- end of codewhere guide -->"


def block_in(text: str) -> Block | None:
    """Raises `ValueError` if it cannot be told where the user's text resumes."""
    if not (found := _MARKED.search(text)):
        return None
    if not found["end"]:
        raise ValueError("the mark at the guide's end is missing")
    clients = frozenset(found["clients"].split(", "))
    return Block(found.start(), found.end(), clients, _checksum(found["body"]) != found["checksum"])


def with_guide(text: str, block: Block | None, clients: frozenset[str]) -> str:
    """A new block goes at the end, and the text keeps its way of ending."""
    guide = marked_guide(clients)
    if block:
        return text[: block.start] + guide + text[block.end :]
    if not text:
        return f"{guide}\n"
    return f"{text}\n{guide}\n" if text.endswith("\n") else f"{text}\n\n{guide}"


def without_guide(text: str, block: Block) -> str:
    """This undoes `with_guide` exactly."""
    before, after = text[: block.start], text[block.end :]
    if before.endswith("\n\n"):
        before = before[: -1 if after else -2]
    return before + after.removeprefix("\n")


def _checksum(body: str) -> str:
    """White space does not count, since formatters change it."""
    return blake3("".join(body.split()).encode()).hexdigest(4)
