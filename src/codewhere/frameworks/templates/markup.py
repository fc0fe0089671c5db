"""Finds the tags, attributes and braces of markup, in one pass and with no tree."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from codewhere.syntax.links import ReferenceKind

Span = tuple[int, int]

# These hold no markup. One that is never closed runs to the end.
_OPAQUE = rb"<!--.*?(?:-->|\Z)|<(?P<raw>script|style)(?=[\s>]).*?(?:</(?P=raw)|\Z)"
_ATTRIBUTE = re.compile(rb"""\s*+([^\s=<>"'/]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s<>"']++)))?""")
_TAG_OR_TEXT = re.compile(_OPAQUE + rb"|<(?P<end>/)?(?P<tag>[A-Za-z][\w.:-]*+)|\{\{", re.S)
_TAG_OR_BRACE = re.compile(
    _OPAQUE + rb"|(?P<name><[A-Z][\w.]*+|\s[a-z]++:[\w$]++(?!=\S)|\suse:[\w$]++)|\{", re.S
)
_STRING = re.compile(rb""""(?:[^"\\\n]|\\.){0,500}+"|(?<!\w)'(?:[^'\\\n]|\\.){0,500}+'""")
_FIXED = re.compile(rb"(#\{[^}]*+\})|[^#]++|#")
_BRACKET_OR_STRING = re.compile(rb"[{}()]|" + _STRING.pattern)
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}


class Use(NamedTuple):
    kind: ReferenceKind
    expression: int
    offset: int


class Lines:
    def __init__(self, source: bytes) -> None:
        self._starts = [0, *(match.end() for match in re.finditer(b"\n", source))]

    def at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def point(self, offset: int) -> tuple[int, int]:
        """Gives the row and the column, which count from 0."""
        row = self.at(offset) - 1
        return row, offset - self._starts[row]


class Attribute(NamedTuple):
    name: str
    offset: int
    value: Span | None


class Tag(NamedTuple):
    name: str
    offset: int
    attributes: list[Attribute]


class EndOfElement:
    """The element of the latest tag that is still open ends here."""


def elements(source: bytes) -> Iterator[Tag | EndOfElement | Span]:
    """Yields tags, their ends, and the code of each `{{ }}`."""
    position = 0
    open_tags: list[str] = []
    while match := _TAG_OR_TEXT.search(source, position):
        position, name = match.end(), (match["tag"] or b"").decode()
        if match[0] == b"{{":
            if (position := source.find(b"}}", position)) < 0:
                return
            yield match.end(), position
        elif match["end"]:
            while name in open_tags[-20:]:
                yield EndOfElement()
                if open_tags.pop() == name:
                    break
        elif name:
            attributes = []
            while found := _ATTRIBUTE.match(source, position):
                position, last = found.end(), found.lastindex or 1
                value = found.span(last) if last > 1 else None
                attributes.append(Attribute(found[1].decode("utf-8", "replace"), found.start(1), value))
            yield Tag(name, match.start(), attributes)
            if name in _VOID or source[position : position + 200].lstrip().startswith(b"/>"):
                yield EndOfElement()
            else:
                open_tags.append(name)


def braces(source: bytes, position: int = 0) -> Iterator[Attribute | Span]:
    """Yields the code of each `{ }`, and each component's tag or directive that names something."""
    while match := _TAG_OR_BRACE.search(source, position):
        position = match.end()
        if match["name"]:
            yield Attribute(match["name"][1:].decode(), match.start() + 1, None)
        elif match[0] == b"{":
            if (position := end_of_group(source, position, b"{}")) < 0:
                return
            yield match.end(), position


def end_of_group(source: bytes, position: int, brackets: bytes) -> int:
    """Gives the offset of the bracket that closes a group whose code starts here, or -1."""
    depth = 1
    for token in _BRACKET_OR_STRING.finditer(source, position):
        depth += (token[0] == brackets[:1]) - (token[0] == brackets[1:])
        if not depth:
            return token.start()
    return -1


def without_strings(code: bytes) -> bytes:
    """Blanks each string, but for what Ruby's `#{ }` puts into it."""
    return _STRING.sub(lambda text: _FIXED.sub(lambda part: part[1] or b" " * len(part[0]), text[0]), code)
