"""The masked text of indexed files is packed into blocks, so that one pass of a pattern covers many files."""

import threading
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from codewhere.index.segment import Entry, Segment
from codewhere.index.snapshot import Snapshot

BLOCK_BYTES = 1 << 20
# A server keeps this much for all its repositories. The rest is read again for each search.
CACHED_BYTES = 96 << 20


class TextBlock(NamedTuple):
    data: bytes  # Every line ends in a line break.
    entries: list[Entry]
    starts: list[int]  # Each file begins at its offset, and one more offset ends the last.


class TextBlocks:
    """A segment never changes, so its blocks are kept for as long as it lives."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._kept: WeakKeyDictionary[Segment, list[TextBlock]] = WeakKeyDictionary()
        self._lock = threading.Lock()

    def covering(self, snapshot: Snapshot, paths: set[str]) -> Iterator[tuple[TextBlock, set[str]]]:
        """Yield blocks that have these files, each with the paths that count in it."""
        for segment, alive in zip(snapshot.segments, snapshot.alive, strict=True):
            entries = (segment.entries[row] for row in alive.nonzero()[0].tolist())
            unread = {entry.path: entry for entry in entries if entry.path in paths}
            with self._lock:
                kept = list(self._kept.get(segment, ()))
            for block in kept:
                if wanted := {entry.path for entry in block.entries if unread.pop(entry.path, None)}:
                    yield block, wanted
            for block in _read(snapshot, list(unread.values())):
                self._keep(segment, block)
                yield block, {entry.path for entry in block.entries}

    def _keep(self, segment: Segment, block: TextBlock) -> None:
        """Nothing is evicted for a newcomer, since a scan of more than fits would then never find a block."""
        with self._lock:
            size = sum(len(each.data) for blocks in self._kept.values() for each in blocks)
            if size + len(block.data) <= self._capacity:
                self._kept.setdefault(segment, []).append(block)


def terminated(text: bytes) -> bytes:
    return text + b"\n" if text and not text.endswith(b"\n") else text


def _read(snapshot: Snapshot, entries: Sequence[Entry]) -> Iterator[TextBlock]:
    texts: list[bytes] = []
    starts = [0]
    for number, entry in enumerate(entries, 1):
        (text,) = snapshot.content.get(entry.key, "CAST(text AS BLOB)")
        texts.append(terminated(text))
        starts.append(starts[-1] + len(texts[-1]))
        if starts[-1] >= BLOCK_BYTES or number == len(entries):
            yield TextBlock(b"".join(texts), list(entries[number - len(texts) : number]), starts)
            texts, starts = [], [0]
