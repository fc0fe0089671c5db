"""Postings as they are stored, in runs of one term and field. What holds for a run is computed once."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from codewhere.index.terms import CHUNK_MASK, COUNT_BITS, FIELD_SHIFT, MAX_COUNT

Numbers = NDArray[np.intp]


def joined(arrays: Sequence[NDArray[Any]], dtype: Any) -> NDArray[Any]:
    return arrays[0] if len(arrays) == 1 else np.concatenate([np.zeros(0, dtype), *arrays])


def changes(values: NDArray[Any]) -> NDArray[np.bool_]:
    """Where a value differs from the one before it, and at the start."""
    differs = np.ones(len(values), dtype=bool)
    np.not_equal(values[1:], values[:-1], out=differs[1:])
    return differs


class PostingLists:
    """By segment, term and field, and within a run by chunk. `chunk` and `counts` are parallel."""

    def __init__(
        self,
        segments: Sequence[NDArray[np.uint64]],
        offsets: Sequence[int],
        alive: NDArray[np.bool_] | None,
        terms: NDArray[np.uint64],
        fields: int,
    ) -> None:
        """Of each term, `fields` fields from the one in its bits on. `offsets` number the chunks through."""
        bounds = terms[:, None] + (np.arange(fields + 1, dtype=np.uint64) << FIELD_SHIFT)
        edges = np.zeros((len(segments), *bounds.shape), dtype=np.intp)
        pieces = []
        for postings, own in zip(segments, edges, strict=True):
            own[:] = postings.searchsorted(bounds)
            pieces += [postings[start:end] for start, end in own[:, ::fields].tolist() if start < end]
        raw = joined(pieces, np.uint64).view(np.int64)
        self._sizes: Numbers = edges[:, :, 1:] - edges[:, :, :-1]
        self.counts: NDArray[np.uint8] = raw.astype(np.uint8) & np.uint8(MAX_COUNT)
        self.chunk: Numbers = raw >> COUNT_BITS
        self.chunk &= CHUNK_MASK
        if len(segments) > 1:
            self.chunk += np.repeat(offsets[: len(segments)], self._sizes.sum(axis=(1, 2)))
        if alive is not None and not (live := alive.take(self.chunk)).all():
            self._sizes, self.chunk, self.counts = self._sums(live), self.chunk[live], self.counts[live]

    @cached_property
    def term(self) -> Numbers:
        """Each posting's term, by its position among those asked for."""
        return self.spread(np.arange(self._sizes.shape[1])[:, None])

    def spread(self, values: NDArray[Any]) -> NDArray[Any]:
        """From a value for each term and field to one for each posting."""
        by_run = np.empty(self._sizes.shape, values.dtype)
        by_run[:] = values
        return by_run.repeat(self._sizes.ravel())

    def usage(self, files: Numbers) -> NDArray[np.float64]:
        """By term and field: in how many chunks, how often, in how many files. `files` is by posting."""
        opens_file = changes(files)
        opens_file[self._starts()] = True
        tallies = self._sizes, self._sums(self.counts), self._sums(opens_file)
        return np.array(tallies).sum(axis=1, dtype=float).transpose(1, 2, 0)

    def _starts(self) -> Numbers:
        """Of the runs that are not empty."""
        sizes = self._sizes[self._sizes > 0]
        return sizes.cumsum() - sizes

    def _sums(self, values: NDArray[Any]) -> Numbers:
        sums = np.zeros_like(self._sizes)
        sums[self._sizes > 0] = np.add.reduceat(values, self._starts(), dtype=np.int32)
        return sums
