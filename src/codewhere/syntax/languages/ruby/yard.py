"""The types that YARD's tags state in the comment above a method."""

import re
from collections.abc import Sequence
from itertools import takewhile

RESULT = "@return"
_MAX_COMMENT_LINES = 200
_TAG = re.compile(r"#\s*(@param|@return) +(?:(\w+) +)?\[([^\]]*)\] *(\w*)")
_CLASS = re.compile(r"(::)?[A-Z]\w*(::[A-Z]\w*)*")


def stated_types(lines: Sequence[str], row: int) -> dict[str, str]:
    """Maps each parameter, and `RESULT`, to its class if that is the only one stated besides `nil`."""
    above = (lines[at].lstrip() for at in range(row - 1, max(row - _MAX_COMMENT_LINES, -1), -1))
    stated: dict[str, set[str]] = {}
    for line in takewhile(lambda line: line.startswith("#"), above):
        if tag := _TAG.match(line):
            name = RESULT if tag[1] == RESULT else tag[2] or tag[4]
            stated.setdefault(name, set()).update({one.strip() for one in tag[3].split(",")} - {"nil"})
    single = {name: types.pop() for name, types in stated.items() if len(types) == 1}
    return {name: one for name, one in single.items() if _CLASS.fullmatch(one) and one != "Object"}
