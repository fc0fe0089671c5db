"""Cuts a run of lines into chunks of a good size."""

from collections.abc import Callable
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from codewhere.syntax.facts import Chunk

MAX_CHARACTERS = 8000
_MIN_TAIL = 6  # It counts lines.


class Sizes(NamedTuple):
    """In lines: a run up to `whole` is not cut, and the parts of a longer one aim at `target`."""

    whole: int
    least: int
    target: int
    most: int


BETWEEN = Sizes(whole=45, least=10, target=35, most=50)
DECLARATION = Sizes(whole=100, least=30, target=55, most=75)
REMAINDER = DECLARATION._replace(whole=75)


class Splitter:
    def __init__(self, lines: list[str], cut_cost: Callable[[int], int] | None = None) -> None:
        """`cut_cost` rates starting a chunk at a line, in lines of distance from the target size."""
        self.lines = lines
        self.cut_cost = cut_cost or self.layout_cost

    @cached_property
    def _lengths(self) -> list[int]:
        return [0, *accumulate(map(len, self.lines))]

    def fits(self, first: int, last: int, most: int) -> bool:
        count = last - first + 1
        return count <= most and self._lengths[last] - self._lengths[first - 1] + count <= MAX_CHARACTERS

    def layout_cost(self, line: int) -> int:
        """Prefers a line that follows a blank one and is not indented."""
        text = self.lines[line - 1]
        indent = len(text) - len(text.lstrip())
        return 3 * min(indent, 12) + (40 if self.lines[line - 2].strip() else 0)

    def split(self, first: int, last: int, symbol: int, sizes: Sizes) -> list[Chunk]:
        """Returns chunks that cover the lines from `first` to `last`, less blank ones at their edges."""
        lines = self.lines
        chunks: list[Chunk] = []
        last = self._trim_end(first, last)
        while first <= last:
            if not lines[first - 1].strip():
                first += 1
            elif first == last or self.fits(first, last, sizes.most if chunks else sizes.whole):
                chunks.append(Chunk(first, last, symbol))
                break
            else:
                cut = self._best_cut(first, last, sizes)
                chunks.append(Chunk(first, self._trim_end(first, cut - 1), symbol))
                first = cut
        return chunks

    def _trim_end(self, first: int, last: int) -> int:
        while last >= first and not self.lines[last - 1].strip():
            last -= 1
        return last

    def _best_cut(self, first: int, last: int, sizes: Sizes) -> int:
        """Returns the line at which the next chunk starts."""
        latest = first + 1
        while latest < last - _MIN_TAIL and self.fits(first, latest, sizes.most):
            latest += 1
        earliest = first + min(sizes.least, (latest - first + 1) // 2)
        target = first + min(sizes.target, (last - first + 1) // 2)
        candidates = [line for line in range(earliest, latest + 1) if self.lines[line - 1].strip()]
        return min(candidates, key=lambda line: self.cut_cost(line) + abs(line - target), default=latest)
