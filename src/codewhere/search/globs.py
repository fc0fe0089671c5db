"""Globs become regular expressions here. Paths may have brackets of their own, as `app/[id]` does."""

import re
from collections.abc import Callable
from fnmatch import translate

from codewhere.errors import CodewhereError

MAX_CHOICES = 256

_CHOICES = re.compile(r"{([^{}]*)}")
_TOKEN = re.compile(r"\[[!^]?\]?[^\]]*\]|.", re.DOTALL)
_ROUTE_PARAMETER = re.compile(r"\[+[^\[\]]+\]+")


def glob_regex(glob: str, is_literal: Callable[[str], bool]) -> str:
    """The regex matches whole names in a path with a slash at both ends, so a folder means its contents.

    `is_literal` says whether a group in brackets or braces stands for itself.
    """
    return f"(?:{'|'.join(_path(each, is_literal) for each in _expanded(glob, is_literal))})"


def _expanded(glob: str, is_literal: Callable[[str], bool]) -> list[str]:
    waiting, plain = [glob], list[str]()
    while waiting:
        glob = waiting.pop()
        if group := next((each for each in _CHOICES.finditer(glob) if not is_literal(each[0])), None):
            waiting += [glob[: group.start()] + c.strip() + glob[group.end() :] for c in group[1].split(",")]
        else:
            plain.append(glob)
        if len(waiting) + len(plain) > MAX_CHOICES:
            problem = f"The braces in the path filter give more than {MAX_CHOICES} choices."
            raise CodewhereError("bad_argument", problem, "Use `*` in place of some.")
    return plain


def _path(glob: str, is_literal: Callable[[str], bool]) -> str:
    pieces = ["/"]
    for name in filter(None, re.sub(r"(?<![^/])\*\*(?=[^/*])", "**/*", glob).split("/")):
        if name == "**":
            pieces.append("")
        else:
            pieces[-1] += _name(name, is_literal) + "/"
    return _joined(pieces, "(?:[^/]+/)*?") + "." * glob.endswith("/**")


def _name(glob: str, is_literal: Callable[[str], bool]) -> str:
    if _ROUTE_PARAMETER.fullmatch(glob):
        return re.escape(glob)
    pieces = [""]
    for token in _TOKEN.findall(glob):
        if token == "*":
            pieces.append("")
        elif token == "?":
            pieces[-1] += "[^/]"
        elif len(token) == 1 or is_literal(token):
            pieces[-1] += re.escape(token)
        else:
            one_of = translate(token.replace("[^", "[!", 1))
            pieces[-1] += "(?!/)" + one_of[: one_of.rindex("\\")]  # This drops its end anchor.
    return _joined(pieces, "[^/]*?")


def _joined(pieces: list[str], gap: str) -> str:
    """Each piece between two gaps takes its first match for good, so that matching never backtracks far."""
    first, *others = pieces
    return (
        first + "".join(f"(?>{gap}{piece})" for piece in others[:-1]) + "".join(gap + r for r in others[-1:])
    )
