"""The text that stands for a chunk when it is embedded, and the key under which its vector is cached."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from blake3 import blake3
from numpy.typing import NDArray

from codewhere.index.snapshot import Document
from codewhere.index.traits import TESTS, Trait, traits_of
from codewhere.syntax.detect import language_of

# Raise this when `passage` changes, so that old vectors are not taken for new ones.
RECIPE = 1

# Tokens are spent where answers are: the start of a test or a table says enough about it.
SOURCE_CHARACTERS, PROSE_CHARACTERS, OTHER_CHARACTERS = 1400, 280, 160
# A long comment must leave room for the code.
COMMENT_SHARE = 0.35


@lru_cache(maxsize=4096)
def _heading(path: str) -> tuple[str, int]:
    """How a file is named in its passages, and how long they may be."""
    traits = traits_of(path, language_of(path))
    title = "/".join(path.split("/")[-2 if traits & Trait.ENTRY else -1 :])
    if traits & (TESTS | Trait.DATA):
        return title, OTHER_CHARACTERS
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
    code_line = chunk.first_line
    if chunk.symbol >= 0:
        symbol = document.symbols[chunk.symbol]
        title = " ".join(filter(None, (title, symbol.owner.partition(":")[2], symbol.name)))
        if symbol.line <= chunk.last_line:
            code_line = max(code_line, symbol.line)
    comment = _compact(document.lines[chunk.first_line - 1 : code_line - 1])
    code = _compact(document.lines[code_line - 1 : chunk.last_line])
    comment = comment[: max(int(characters * COMMENT_SHARE), characters - len(code))]
    return "\n".join(filter(None, (title, comment, code)))[:characters]


def _compact(lines: list[str]) -> str:
    """Indentation, comment markers and closing braces cost tokens and carry no meaning."""
    stripped = (" ".join(line.split()).lstrip("/*#!- ").rstrip("{}; ") for line in lines)
    return "\n".join(filter(None, stripped))
