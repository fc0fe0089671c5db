"""The text that stands for a chunk when it is embedded, and the key under which its vector is cached."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from heapq import heappop, heappush
from itertools import takewhile

import numpy as np
from blake3 import blake3
from numpy.typing import NDArray

from codewhere.index.snapshot import Document
from codewhere.index.traits import TESTS, Trait, traits_of
from codewhere.syntax.detect import language_of
from codewhere.syntax.facts import Chunk

# Raise this when `passage` changes, so that old vectors are not taken for new ones.
RECIPE = 1

# Tokens are spent where answers are: the start of a table says enough about it, and a test's name does.
SOURCE_CHARACTERS, PROSE_CHARACTERS, DATA_CHARACTERS, TEST_CHARACTERS = 1400, 220, 160, 80
# A long comment must leave room for the code.
COMMENT_SHARE = 0.35
# Source longer than this would be cut by the model, so its most informative lines are chosen instead.
MAX_UNCUT_CHARACTERS, EXTRACT_TOKENS, OPENING_BONUS = 950, 225, 1.5


@lru_cache(maxsize=4096)
def _heading(path: str) -> tuple[str, int]:
    """How a file is named in its passages, and how long they may be."""
    traits = traits_of(path, language_of(path))
    title = "/".join(path.split("/")[-2 if traits & Trait.ENTRY else -1 :])
    if traits & TESTS:
        return title, TEST_CHARACTERS
    if traits & Trait.DATA:
        return title, DATA_CHARACTERS
    return title, PROSE_CHARACTERS if traits & Trait.PROSE else SOURCE_CHARACTERS


def vector_keys(
    digests: NDArray[np.int64], paths: Sequence[str], counts: NDArray[np.intp]
) -> NDArray[np.int64]:
    """Keys for the chunks of these files. Equal keys mean equal passages, in any repository."""
    headings = b"".join(blake3(repr(_heading(path)).encode()).digest(8) for path in paths)
    return digests ^ np.frombuffer(headings, dtype="<i8").repeat(counts)


def passage(path: str, document: Document, number: int) -> str:
    title, characters = _heading(path)
    chunk = document.chunks[number]
    lines = document.lines[chunk.first_line - 1 : chunk.last_line]
    code_start = 0
    if chunk.symbol >= 0:
        symbol = document.symbols[chunk.symbol]
        title = " ".join(filter(None, (title, symbol.owner.partition(":")[2], symbol.name)))
        code_start = (
            symbol.line - chunk.first_line if chunk.first_line < symbol.line <= chunk.last_line else 0
        )
        if characters == TEST_CHARACTERS:  # The declaration would only repeat the name.
            body = _compact(lines[code_start + 1 :])
            return "\n".join([title, *body])[: min(max(characters, len(title)), DATA_CHARACTERS)]
    elif characters == SOURCE_CHARACTERS:
        lines = _declarations(document, chunk) or lines
    comment, code = "\n".join(_compact(lines[:code_start])), "\n".join(_compact(lines[code_start:]))
    comment = comment[: max(int(characters * COMMENT_SHARE), characters - len(code))]
    text = "\n".join(filter(None, (title, comment, code)))
    if characters == SOURCE_CHARACTERS and len(text) > MAX_UNCUT_CHARACTERS:
        text = "\n".join([title, *(_most_informative(_compact(lines)) or [code])])
    return text[:characters]


def _declarations(document: Document, chunk: Chunk) -> list[str]:
    """The lines of the small declarations in a chunk, which imports around them would drown."""
    start = bisect_left(document.symbols, chunk.first_line, key=lambda symbol: symbol.line)
    inside = takewhile(lambda symbol: symbol.line <= chunk.last_line, document.symbols[start : start + 200])
    numbers = {
        number for each in inside for number in range(each.line, min(each.last_line, chunk.last_line) + 1)
    }
    return [document.lines[number - 1] for number in sorted(numbers)]


def _compact(lines: list[str]) -> list[str]:
    """Indentation, comment markers and closing braces cost tokens and carry no meaning."""
    stripped = (" ".join(line.split()).lstrip("/*#!- ").rstrip("{}; ") for line in lines)
    return [line for line in stripped if line]


def _most_informative(lines: list[str]) -> list[str]:
    """As many lines as the model reads, chosen for the new words that each brings for its tokens."""
    words = [
        {word.lower() for word in re.findall("[A-Z]?[a-z]{3,}|[A-Z]{3,}|[^\0-\x7f]", line)} for line in lines
    ]
    costs = [len(re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+|\S", line)) + 1 for line in lines]
    seen: set[str] = set()

    def loss(at: int) -> float:
        return -len(words[at] - seen) / costs[at] * (OPENING_BONUS if at < 3 else 1)

    waiting = sorted((loss(at), at) for at in range(len(lines)))
    kept, room = [], EXTRACT_TOKENS
    while waiting:
        earlier, at = heappop(waiting)
        if loss(at) != earlier:  # A line's worth only falls, so only the best is checked again.
            heappush(waiting, (loss(at), at))
        elif earlier and costs[at] <= room:
            kept.append(at)
            seen |= words[at]
            room -= costs[at]
    return [lines[at] for at in sorted(kept)]
