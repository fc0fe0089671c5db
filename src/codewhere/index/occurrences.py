"""Finds the lines that spell a name as a word. The postings say which files are worth reading."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from codewhere.files.words import word_pattern
from codewhere.index import terms
from codewhere.index.segment import Entry, Segment
from codewhere.index.snapshot import Snapshot
from codewhere.index.terms import CHUNK_MASK, COUNT_BITS, FIELD_SHIFT


class Occurrence(NamedTuple):
    line: int
    text: str
    outside_comments: int  # The line spells the name this many times outside comments.


def files_spelling(snapshot: Snapshot, name: str) -> Iterator[Entry]:
    """Yields every file that spells the name, and some that only have its words."""
    words = (terms.words(each) for each in terms.identifiers(name) if not terms.is_cjk(each))
    codes = [terms.word_code(each[-1]) for each in words if each]
    for segment, alive in zip(snapshot.segments, snapshot.alive, strict=True):
        for code in codes:
            alive = alive & _holding(segment, code)
        yield from (segment.entries[row] for row in alive.nonzero()[0].tolist())


def occurrences(snapshot: Snapshot, entry: Entry, name: str) -> Iterator[Occurrence]:
    data, packed_comments = snapshot.content.get(entry.key, "CAST(text AS BLOB), comments")
    comment_edges = memoryview(packed_comments).cast("I")
    in_bytes, in_text = _patterns(name)
    line, start, end = 1, 0, 0
    while match := in_bytes.search(data, end):
        line += data.count(b"\n", start, match.start())
        start, end = data.rfind(b"\n", 0, match.start()) + 1, data.find(b"\n", match.end())
        end = len(data) if end < 0 else end
        text = data[start:end].decode()
        if text.isascii() or in_text.search(text):
            places = (each.start() for each in in_bytes.finditer(data, match.start(), end))
            yield Occurrence(line, text, sum(bisect_right(comment_edges, at) % 2 == 0 for at in places))


@lru_cache(maxsize=64)
def _patterns(name: str) -> tuple[re.Pattern[bytes], re.Pattern[str]]:
    """In bytes only ASCII makes a word, so a line with other letters is checked again as text."""
    pattern = word_pattern(name)
    return re.compile(pattern.encode()), re.compile(pattern)


def _holding(segment: Segment, code: int) -> NDArray[np.bool_]:
    """Marks the files whose body has the term. Comments are part of the body."""
    first, last = segment.postings.searchsorted(np.array([code, code + (1 << FIELD_SHIFT)], np.uint64))
    chunks = segment.postings[first:last].view(np.int64) >> COUNT_BITS & CHUNK_MASK
    marked = np.zeros(len(segment.entries), bool)
    marked[segment.chunk_counts.cumsum().searchsorted(chunks, "right")] = True
    return marked
