"""The key lines of a hit are its declaration, and the code around the words that were asked for."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np

# A line passes these shares of its weight on to the two lines before it, itself, and the three after it.
_SPREAD = np.array([0.2, 0.45, 1.0, 0.6, 0.4, 0.25])
_LINES_BEFORE = 2
ASIDE_WEIGHT = 0.5
OPENING_LINES = 2  # A comment says most in its first lines.
LINE_BYTES = 5  # The text format adds a line's number.
# Comments and imports have many of a question's words, and decide nothing.
_ASIDE = re.compile(r"\s*(//|/\*|\*[ /]|\*$|# |#$|-- |(import|from|use|using|require|#include) )")
_DOCSTRING = re.compile(r'\s*r?"""')


def key_lines(lines: Sequence[str], anchor: int | None, words: Mapping[str, float], room: int) -> list[int]:
    """Return the positions of the lines that matter most, in about `room` bytes. `anchor` is among them."""
    costs = [len(line.encode()) + LINE_BYTES for line in lines]
    written = [at for at, line in enumerate(lines) if line.strip()]
    if sum(costs) <= room or not written:
        return written
    order = [written[row] for row in _by_weight([lines[at] for at in written], written, anchor or 0, words)]
    chosen: list[int] = []
    for at in dict.fromkeys(order if anchor is None else [anchor, *order]):
        room -= costs[at]
        if room < 0 and len(chosen) > (anchor is not None):
            break
        chosen.append(at)
    # A reader would overlook a gap of one line, and misread the code around it.
    gaps = [one + 1 for one, other in pairwise(sorted(chosen)) if other == one + 2]
    return sorted({*chosen, *gaps}.intersection(written))


def _by_weight(lines: list[str], positions: list[int], anchor: int, words: Mapping[str, float]) -> list[int]:
    """Return the rows of the lines that are worth showing, the best first."""
    depths = np.array([*_depths_in_aside(lines)])
    emphasis = np.where(depths, ASIDE_WEIGHT, 1.0)
    lowered, weights = [line.lower() for line in lines], np.zeros(len(lines))
    for word, weight in words.items():
        has_word = np.array([word in line for line in lowered])
        weights += has_word * weight / np.sqrt(max(has_word.sum(), 1))
    weights = np.convolve(weights * emphasis, _SPREAD)[_LINES_BEFORE:][: len(lines)] * emphasis
    if not weights.any():  # The code that follows the declaration comes first.
        weights = (depths <= OPENING_LINES) / (1 + np.abs(np.array(positions) - anchor - 1))
    return [row for row in np.argsort(-weights, kind="stable").tolist() if weights[row]]


def _depths_in_aside(lines: Sequence[str]) -> Iterator[int]:
    """Yield 0 for a line of code, and count the lines of each comment or block of imports from 1."""
    depth, in_docstring, previous = 0, False, ":"
    for line in lines:
        is_docstring = in_docstring or bool(_DOCSTRING.match(line) and previous.endswith(":"))
        in_docstring ^= is_docstring and line.count('"""') == 1
        depth = depth + 1 if is_docstring or _ASIDE.match(line) else 0
        previous = line
        yield depth
