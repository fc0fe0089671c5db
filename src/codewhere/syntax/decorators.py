"""Reads decorators, annotations and attributes from the lines above a declaration."""

import re

MAX_DECORATORS = 8
MAX_CHARACTERS = 100

_START = re.compile(r"@\w|#\[|\[[A-Z]")
_COMMENTS = re.compile(r"(?ms)^\s*/\*.*?\*/")


def decorators_in(lines: list[str]) -> tuple[str, ...]:
    """Each is put on one line, and cut if it is long."""
    text = "\n".join(lines)
    if "@" not in text and "[" not in text:
        return ()
    found: list[str] = []
    depth = 0
    for line in map(str.strip, _COMMENTS.sub("", text).split("\n")):
        if depth > 0:
            found[-1] += f" {line}" * (len(found[-1]) <= MAX_CHARACTERS)
        elif _START.match(line):
            found.append(line)
        else:
            continue
        depth = max(depth, 0) + sum(map(line.count, "([")) - sum(map(line.count, ")]"))
    return tuple(map(_shortened, found[:MAX_DECORATORS]))


def _shortened(decorator: str) -> str:
    decorator = decorator.replace("( ", "(").replace(", )", ")").replace(" )", ")")
    return decorator if len(decorator) <= MAX_CHARACTERS else decorator[: MAX_CHARACTERS - 1] + "…"
