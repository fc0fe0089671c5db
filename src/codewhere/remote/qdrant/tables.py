"""These tables tell ranking about a whole repository, of which it fetches only some files."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from codewhere.embedding.base import unit
from codewhere.index.snapshot import Snapshot
from codewhere.index.terms import CHUNK_MASK, COUNT_BITS, FIELD_SHIFT, MAX_COUNT
from codewhere.remote.qdrant.layout import USAGE_ROW, shard_of
from codewhere.search.posting_lists import changes, tally

USAGE_ROWS_IN_SHARD = 512
SAMPLE_SHARDS, SAMPLE_ROWS = 16, 48


def shard_count(rows: int, rows_in_shard: int) -> int:
    """The count is a power of two, so that it seldom changes."""
    return 1 << (rows // rows_in_shard).bit_length()


def usage_shards(snapshot: Snapshot) -> list[bytes]:
    parts = np.concatenate([np.zeros(0, USAGE_ROW), *_usage_by_segment(snapshot)])
    parts = parts[np.argsort(parts["key"], kind="stable")]
    starts = changes(parts["key"]).nonzero()[0]
    rows = parts[starts]
    rows["counts"] = np.add.reduceat(parts["counts"], starts)
    count = shard_count(len(rows), USAGE_ROWS_IN_SHARD)
    edges = shard_of(rows["key"], count).searchsorted(np.arange(1, count))
    return [shard.tobytes() for shard in np.split(rows, edges)]


def _usage_by_segment(snapshot: Snapshot) -> Iterator[NDArray[np.void]]:
    for segment, alive in zip(snapshot.segments, snapshot.alive, strict=True):
        file_of = np.arange(len(alive), dtype=np.int32).repeat(segment.chunk_counts)
        files = file_of[segment.postings >> COUNT_BITS & CHUNK_MASK]
        postings, files = segment.postings[alive[files]], files[alive[files]]
        keys = postings >> FIELD_SHIFT << FIELD_SHIFT
        starts = changes(keys).nonzero()[0]
        rows = np.zeros(len(starts), USAGE_ROW)
        rows["key"] = keys[starts]
        rows["counts"] = tally(starts, postings.astype(np.uint8) & MAX_COUNT, files)
        yield rows


class VectorSummary:
    """This keeps the sum of all vectors, and a sample that a small change leaves mostly as it was."""

    def __init__(self, dimensions: int) -> None:
        self._sum = np.zeros(dimensions, dtype=np.int64)
        self._shards: list[list[tuple[int, bytes]]] = [[] for _ in range(SAMPLE_SHARDS)]

    def add(self, digests: NDArray[np.int64], matrix: NDArray[np.int8]) -> None:
        # The sum is kept in whole numbers, so that the order of files makes no difference.
        self._sum += np.rint(unit(matrix.astype(np.float32)) * 2**20).astype(np.int64).sum(axis=0)
        for at in np.flatnonzero(matrix.any(axis=1)).tolist():
            shard = self._shards[digests.item(at) % SAMPLE_SHARDS]
            shard.append((digests.item(at), matrix[at].tobytes()))
            if len(shard) > 4 * SAMPLE_ROWS:
                shard[:] = sorted(shard)[:SAMPLE_ROWS]

    def vector_sum(self) -> bytes:
        return (self._sum / 2**20).astype("<f4").tobytes()

    def sample(self) -> list[bytes]:
        return [b"".join(row for _, row in sorted(shard)[:SAMPLE_ROWS]) for shard in self._shards if shard]
