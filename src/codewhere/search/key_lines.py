"""The key lines of a hit are its declaration, and the code around the words that were asked for."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

# A line passes these shares of its weight on to the two lines before it, itself, and the three after it.
_SPREAD = np.array([0.2, 0.45, 1.0, 0.6, 0.4, 0.25])
_LINES_BEFORE = 2
ASIDE_WEIGHT = 0.3
LINE_BYTES = 5  # The text format adds a line's number.
# Comments and imports have many of a question's words, and decide nothing.
_ASIDE = re.compile(r"\s*(//|/\*|\*[ /]|\*$|# |#$|-- |(import|from|use|using|require|#include) )")


def key_lines(lines: Sequence[str], anchor: int | None, words: Mapping[str, float], room: int) -> list[int]:
    """Return the positions of the lines that matter most and fit the bytes. `anchor` is always among them."""
    costs = [len(line.encode()) + LINE_BYTES for line in lines]
    written = [at for at, line in enumerate(lines) if line.strip()]
    if sum(costs) <= room or not written:
        return written
    lowered = [lines[at].lower() for at in written]
    weights = np.zeros(len(written))
    for word, weight in words.items():
        has_word = np.array([word in line for line in lowered])
        weights += has_word * weight / np.sqrt(max(has_word.sum(), 1))
    emphasis = np.where([bool(_ASIDE.match(line)) for line in lowered], ASIDE_WEIGHT, 1.0)
    weights = np.convolve(weights * np.sqrt(emphasis), _SPREAD)[_LINES_BEFORE:][: len(written)]
    # Where no word stands, the lines that follow the declaration come first.
    nearness = 0.01 / (1 + np.abs(np.array(written) - (anchor or 0) - 1))
    order = [written[at] for at in np.argsort(-(weights + nearness) * np.sqrt(emphasis), kind="stable")]
    if weights.any():  # Lines far from every word would only fill the room.
        near = {written[at] for at in weights.nonzero()[0]}
        order = [at for at in order if at in near]
    chosen: list[int] = []
    for at in dict.fromkeys(order if anchor is None else [anchor, *order]):
        room -= costs[at]
        if room < 0 and len(chosen) > (anchor is not None):
            break
        chosen.append(at)
    return sorted(chosen)
