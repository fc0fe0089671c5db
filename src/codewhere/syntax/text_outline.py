"""What the readers of formats without a grammar share: comments, brackets, nesting and chunks."""

import re
from bisect import bisect
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from codewhere.syntax.chunking import chunk_outline
from codewhere.syntax.facts import TYPE_KINDS, Facts, Symbol
from codewhere.syntax.language import blank
from codewhere.syntax.outline import MAX_DEPTH, MAX_SIGNATURE

_BRACKET = re.compile(rb"[(){}]")
_OPENER = re.compile(rb"[({]")


class Declaration(NamedTuple):
    """Its offsets count bytes."""

    kind: str
    start: int
    name: tuple[int, int]
    end: int


class TextOutline:
    def __init__(self, text: str, literals: re.Pattern[bytes]) -> None:
        """`literals` matches strings, and comments in a group named `comment`."""
        self.lines = text.split("\n")
        self.source = text.encode("utf-8", "replace")
        self.comments = [found.span() for found in literals.finditer(self.source) if found["comment"]]
        self.code = literals.sub(lambda found: blank(found[0]), self.source)  # It has neither.

    def block_end(self, opener: int) -> int:
        """Returns the offset after the bracket that closes this one, or else the end of the file."""
        return self._block_ends.get(opener, len(self.code))

    def top_level(self, start: int, end: int) -> bytes:
        """Returns the code between two offsets, with spaces for what stands in brackets."""
        pieces = []
        while opener := _OPENER.search(self.code, start, end):
            closer = max(min(self.block_end(opener.start()), end) - 1, opener.end())
            pieces += [self.code[start : opener.end()], b" " * (closer - opener.end())]
            start = closer
        return b"".join(pieces) + self.code[start:end]

    def facts(self, declarations: Iterable[Declaration], package: str = "", extends: str = "type") -> Facts:
        """Declarations nest by their offsets. An extension adds to a type of the kind `extends`."""
        symbols: list[Symbol] = []
        around: list[tuple[int, int]] = []  # Each has its end and its symbol's index.
        floor = 0  # No comment of the next symbol lies on this line or above it.
        for found in sorted(declarations, key=lambda each: each.start):
            while around and around[-1][0] <= found.start:
                floor = max(floor, symbols[around.pop()[1]].last_line)
            if len(around) == MAX_DEPTH:
                continue
            symbol = self._symbol(found, floor)
            if around:
                end, symbol.parent = around[-1]
                parent = symbols[symbol.parent]
                symbol.last_line = max(symbol.line, min(symbol.last_line, parent.last_line))
                if parent.kind in TYPE_KINDS:
                    symbol.owner = f"{extends if parent.kind == 'extension' else parent.kind}:{parent.name}"
            else:
                end, symbol.package = found.end, package
            around.append((min(end, found.end), len(symbols)))
            symbols.append(symbol)
            floor = symbol.line
        return Facts(symbols, chunk_outline(symbols, self.lines), self.comments)

    def _symbol(self, found: Declaration, floor: int) -> Symbol:
        first, line = self._line_at(found.start), self._line_at(found.name[0])
        while self._leads.get(first - 1, 0) > floor:
            first = self._leads[first - 1]
        end = found.end
        while end > found.name[1] and self.code[end - 1 : end].isspace():
            end -= 1
        rest = self.source[found.name[1] : min(end, found.name[1] + MAX_SIGNATURE)]
        head = self.source[found.start : found.name[1]] + re.split(rb"[{\n]", rest)[0]
        name, signature = _one_line(self.source[slice(*found.name)]), _one_line(head).rstrip(" (;,")
        return Symbol(name, found.kind, line, first, max(line, self._line_at(end - 1)), -1, "", signature)

    def _line_at(self, offset: int) -> int:
        return bisect(self._line_starts, offset)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer(rb"\n", self.source))]

    @cached_property
    def _leads(self) -> dict[int, int]:
        """Maps the last line of each comment that starts a line to its first line."""
        indented = {found.end() for found in re.finditer(rb"(?m)^[ \t]*+", self.source)}
        spans = (span for span in self.comments if span[0] in indented)
        return {self._line_at(end - 1): self._line_at(start) for start, end in spans}

    @cached_property
    def _block_ends(self) -> dict[int, int]:
        ends: dict[int, int] = {}
        opened: list[int] = []
        for bracket in _BRACKET.finditer(self.code):
            if bracket[0] in b"({":
                opened.append(bracket.start())
            elif opened:
                ends[opened.pop()] = bracket.end()
        return ends


def _one_line(text: bytes) -> str:
    return " ".join(text.decode("utf-8", "replace").split())[:MAX_SIGNATURE]
