"""A posting list says which chunks have one term in one field, and how often."""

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
    """Mark the first value, and each that differs from the one before it."""
    differs = np.ones(len(values), dtype=bool)
    np.not_equal(values[1:], values[:-1], out=differs[1:])
    return differs


def tally(starts: Numbers, counts: NDArray[np.uint8], files: NDArray[np.integer]) -> NDArray[np.int32]:
    """Return a row for each posting list: its number of chunks, of occurrences and of files.

    The lists lie end to end, and begin at `starts`. `counts` and `files` have a value for each posting.
    """
    opens_file = changes(files)
    opens_file[starts] = True
    columns = np.ones(len(counts), dtype=bool), counts, opens_file
    return np.array([np.add.reduceat(column, starts, dtype=np.int32) for column in columns]).T


class PostingLists:
    """The lists of some terms lie end to end, in order of segment, term and field.

    `chunk`, `counts`, `term` and `file` each have a value for every posting.
    """

    def __init__(
        self,
        segments: Sequence[NDArray[np.uint64]],
        offsets: Sequence[int],
        file_of: Numbers,
        alive: NDArray[np.bool_] | None,
        terms: NDArray[np.uint64],
        fields: int,
    ) -> None:
        """A term's code names a field. That field is read, and those after it, `fields` in all.

        `offsets` gives the corpus's number for the first chunk of each segment.
        """
        self.terms, self._file_of = terms, file_of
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
            self._sizes[self._sizes > 0] = np.add.reduceat(live, self._starts(), dtype=np.int32)
            self.chunk, self.counts = self.chunk[live], self.counts[live]

    @cached_property
    def file(self) -> Numbers:
        return self._file_of.take(self.chunk)

    @cached_property
    def term(self) -> Numbers:
        """A posting's term is given by its position in `terms`."""
        return self.per_posting(np.arange(self._sizes.shape[1])[:, None])

    def per_posting(self, values: NDArray[Any]) -> NDArray[Any]:
        """Repeat the value of each term and field for all its postings."""
        by_list = np.empty(self._sizes.shape, values.dtype)
        by_list[:] = values
        return by_list.repeat(self._sizes.ravel())

    def usage(self) -> NDArray[np.float64]:
        """Return the `tally` of each term and field, summed over the segments."""
        tallies = np.zeros((*self._sizes.shape, 3))
        tallies[self._sizes > 0] = tally(self._starts(), self.counts, self.file)
        return tallies.sum(axis=0)

    def _starts(self) -> Numbers:
        """Return where each list that is not empty begins."""
        sizes = self._sizes[self._sizes > 0]
        return sizes.cumsum() - sizes
