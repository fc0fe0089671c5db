"""Where a program's string literals and comments are. The parser cannot tell, since it reads masked text."""

import re
from bisect import bisect_right
from functools import cache, cached_property
from typing import NamedTuple


def _quoted(quote: str, lines: bool = False) -> str:
    # The closing quote is optional, so that a quote without one is not scanned twice.
    newline = "" if lines else r"\n"
    return rf"{quote}((?:[^{quote}\\{newline}]++|\\(?s:.))*+){quote}?"


def _between(start: str, end: str) -> str:
    return rf"{start}((?s:.*?))(?:{end}|\Z)"


_DOUBLE, _SINGLE = _quoted('"'), _quoted("'")
_TRIPLE = _between('"""', '"""'), _between("'''", "'''")
_LONG = _quoted('"', lines=True), _quoted("'", lines=True)
_CHARACTER = r"'((?:\\.[^'\n]{0,8}|[^'\n]))'"
_PATTERN = r"/(?:(?<=[(,=:!&|~]/)|(?<=[,=:&|~n] /))(?![ >])(?:[^/\\\n]|\\.){1,200}+/()"
_HEREDOC = r"<<[<~-]?['\"]?(?P<tag>[A-Z_]{2,40})\b[^\n]{0,200}\n((?s:.*?))(?:^[ \t]*+(?P=tag)\b|\Z)"
_SLASHES = r"//(.*)", _between(r"/\*", r"\*/")
_HASH = (r"#(?!\[)(.*)",)
_NOTEBOOK_COMMAND = r"!(?<![^\n].)(.*)", r"%(?<![^\n].)(.*)"
_DASHES = (r"--(.*)",)

# The comments and the strings of each family of languages, under their names and those of code fences.
_FAMILIES = {
    "python py cython starlark julia nim elixir graphql": (
        _HASH + _NOTEBOOK_COMMAND,
        (*_TRIPLE, _DOUBLE, _SINGLE),
    ),
    "ruby rb crystal perl r": (_HASH, (_HEREDOC, _DOUBLE, _SINGLE, _PATTERN)),
    "php": (_SLASHES + _HASH, (_HEREDOC, _DOUBLE, _SINGLE)),
    "terraform hcl tf nix": (_SLASHES + _HASH, (_HEREDOC, _DOUBLE)),
    "javascript js jsx typescript ts tsx vue svelte astro": (
        _SLASHES,
        (_DOUBLE, _SINGLE.replace("'", r"'(?<!\w')", 1), _quoted("`", lines=True), _PATTERN),
    ),
    "go golang": (_SLASHES, (_DOUBLE, _CHARACTER, _between("`", "`"))),
    "rust rs": (_SLASHES, (_between('#"', '"#'), _LONG[0], _CHARACTER)),
    "csharp cs fsharp": (_SLASHES, (_TRIPLE[0], r'@"((?:[^"]++|"")*+)"?', _DOUBLE, _CHARACTER)),
    "c cpp objc java kotlin scala swift zig gleam shader verilog": (
        _SLASHES,
        (_TRIPLE[0], _between(r'"(?<=R")\(', r'\)"'), _DOUBLE, _CHARACTER),
    ),
    "groovy dart solidity protobuf pascal json jsonc": (_SLASHES, (*_TRIPLE, _DOUBLE, _SINGLE)),
    "lua": (_DASHES, (_between(r"\[\[", r"\]\]"), _DOUBLE, _SINGLE)),
    "haskell elm vhdl": (_DASHES, (_DOUBLE, _CHARACTER)),
    "clojure lisp assembly": ((r";(.*)",), (_LONG[0],)),
    "erlang": ((r"%(.*)",), (_DOUBLE,)),
    "ocaml": ((_between(r"\(\*", r"\*\)"),), (_DOUBLE, _CHARACTER)),
    "visualbasic": ((r"'(.*)",), (_DOUBLE,)),
    "fortran": ((r"!(.*)",), (_DOUBLE, _SINGLE)),
}
_SYNTAX = {name: syntax for names, syntax in _FAMILIES.items() for name in names.split()}
_INTERPOLATION = r"[$#]\{(?:[^{}]|\{[^{}]{0,200}\}){0,400}+\}?|\\\([^)]{0,200}\)"
_BRACED_INTERPOLATION = r"\{(?:[^{}]|\{[^{}]{0,200}\}){0,400}+\}?"


class Region(NamedTuple):
    """A literal or a comment: its content, and its end with the closing mark."""

    start: int
    end: int
    after: int
    is_comment: bool


def is_code(language: str) -> bool:
    return language in _SYNTAX


@cache
def _lexer(language: str) -> re.Pattern[str]:
    comments, strings = _SYNTAX[language]
    return re.compile("|".join(comments + strings), re.MULTILINE)


class Lexed:
    """A text is read only when the first question is asked, which for many files is never."""

    def __init__(self, text: str, language: str) -> None:
        self.text, self.language = text, language
        self._interpolations: dict[int, list[int]] = {}

    @cached_property
    def _matches(self) -> list[re.Match[str]]:
        return list(_lexer(self.language).finditer(self.text))

    def region_at(self, position: int) -> Region | None:
        """The literal or comment that `position` is in, its marks included."""
        index = bisect_right(self._matches, position, key=re.Match.start) - 1
        if index < 0 or position >= (match := self._matches[index]).end():
            return None
        group = match.lastindex or 0
        is_comment = group <= len(_SYNTAX[self.language][0])
        if not is_comment and match.end(group) == match.end():
            return None  # It is not closed, so it is rather an apostrophe in markup.
        return Region(*match.span(group), match.end(), is_comment)

    def is_text(self, start: int, end: int) -> bool:
        """Whether a word can replace the span without touching code."""
        region = self.region_at(start)
        if region is None or start < region.start or end > region.end:
            return False
        if region.is_comment:
            return True
        if region.start not in self._interpolations:
            self._interpolations[region.start] = self._interpolation_edges(region)
        edges = self._interpolations[region.start]
        index = bisect_right(edges, start)
        return index % 2 == 0 and (index == len(edges) or end <= edges[index])

    def _interpolation_edges(self, region: Region) -> list[int]:
        """The starts and ends of the expressions that are interpolated into a literal."""
        opening = self.text[max(0, region.start - 5) : region.start]
        if re.search(r"(?:\b[rR]?[fF][rR]?|\$@?)[\"']+$", opening):
            pattern = _BRACED_INTERPOLATION
        elif opening.endswith("`") or self.language in ("ruby", "elixir", "kotlin", "scala", "swift", "php"):
            pattern = _INTERPOLATION
        else:
            return []
        matches = re.compile(pattern).finditer(self.text, region.start, region.end)
        return [edge for match in matches for edge in match.span()]
