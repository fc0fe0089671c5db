"""A Jupyter notebook as source text whose lines are those of the file."""

import json
import re
from collections.abc import Iterator

from codewhere.files.skips import Skipped

_TOKEN = r'"(?:[^"\\\n]++|\\.)*+"?|[{}\[\]:]'
_EMBEDDED_DATA = r"(?<=;base64,)[A-Za-z0-9+/=]++"
_SOURCE_KEYS = ('"source"', '"input"')  # Format 3 calls a code cell's source "input".


def notebook_view(text: str) -> str:
    """Each cell's source on its true lines, Markdown as `#` comments, and all else blank.

    Where one line of the file holds several of a cell, they share it, with "; " between them.
    """
    if text.strip() and '"cells"' not in text:
        raise Skipped("bad_notebook")
    lines: list[list[str]] = [[] for _ in range(text.count("\n") + 1)]
    for is_code, sources in _cells(text):
        for number, source in sources:
            for line in re.sub(_EMBEDDED_DATA, "", source).splitlines():
                lines[number].append(line if is_code else f"# {line}".rstrip())
    return "\n".join("; ".join(pieces) for pieces in lines)


def _cells(text: str) -> Iterator[tuple[bool, list[tuple[int, str]]]]:
    """Whether each cell is code, and its strings with their lines, which a JSON parser would not tell."""
    keys: list[str] = []  # The key under which each open bracket stands.
    key = last = kind = ""
    sources: list[tuple[int, str]] = []
    line = position = 0
    for match in re.finditer(_TOKEN, text):
        token = match[0]
        if token == ":":
            key = last
        elif token in ("{", "["):
            keys.append(key)
            key = ""
        elif token in ("}", "]"):
            if keys[-2:] == ['"cells"', ""]:
                yield kind == '"code"', sources
                kind, sources = "", []
            del keys[-1:]
            key = ""
        else:
            last = token
            in_cell = keys[-2:] == ['"cells"', ""]
            if in_cell and key == '"cell_type"':
                kind = token
            elif (in_cell and key in _SOURCE_KEYS) or (
                keys[-3:-1] == ['"cells"', ""] and keys[-1] in _SOURCE_KEYS
            ):
                line += text.count("\n", position, match.start())
                position = match.start()
                sources.append((line, _unescaped(token)))
            key = ""


def _unescaped(token: str) -> str:
    try:
        source: str = json.loads(token, strict=False)
    except ValueError:
        raise Skipped("bad_notebook") from None
    return source.encode(errors="replace").decode()  # An escape can spell half of a surrogate pair.
