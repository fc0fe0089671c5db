"""Edits TOML, keeping its comments and layout."""

import re
import tomllib
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import takewhile
from typing import Any

import tomlkit

_STRING_OR_COMMENT = re.compile(
    r'"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\])*"' r"|'''.*?'{3,5}|'[^']*'|#[^\n]*", re.DOTALL
)


def parse(text: str) -> Any:
    """Raises `ValueError`."""
    return tomllib.loads(text)


def count_comments(text: str) -> int:
    return sum(token.startswith("#") for token in _STRING_OR_COMMENT.findall(text))


def dumps(data: dict[str, Any]) -> str:
    return tomlkit.dumps(data)


def put(text: str, keys: list[str], value: Any) -> str:
    """Set a value, making the tables on the way to it."""
    if isinstance(value, dict) and len(keys) == 2:
        # At the end, a new table cannot come between another and the comment above that.
        gap = "\n" * bool(text) + "\n" * _unended(text)
        appended = _ending_like(text, text + gap + dumps({keys[0]: {keys[1]: value}}))
        with suppress(tomllib.TOMLDecodeError):  # An inline table cannot be added to in that way.
            parse(appended)
            return appended
    document = tomlkit.parse(text)
    table: Any = document
    for key in keys[:-1]:
        table = table.setdefault(key, tomlkit.inline_table())
    table[keys[-1]] = _inline(value)
    return document.as_string()


def remove(text: str, keys: list[str]) -> str:
    document = tomlkit.parse(text)
    table: Any = document
    for key in keys[:-1]:
        table = table[key]
    del table[keys[-1]]
    # tomlkit counts the comments that head the next table as part of the one that it removes.
    old, new = text.splitlines(keepends=True), document.as_string().splitlines(keepends=True)
    lines: list[str] = []
    for change, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        lines += new[new_start:new_end]
        if change == "delete":
            tail = list(takewhile(lambda line: line.strip()[:1] in ("", "#"), reversed(old[start:end])))
            if old[start].strip() and lines and not lines[-1].strip() and (tail or end == len(old)):
                lines.pop()  # This is the gap above the table.
            lines += reversed(tail)
    return _ending_like(text, "".join(lines))


def _unended(text: str) -> bool:
    return text[-1:] not in ("", "\n")


def _ending_like(original: str, text: str) -> str:
    return text.removesuffix("\n") if _unended(original) else text


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(item) for key, item in value.items()})
    return table
