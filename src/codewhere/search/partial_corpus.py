"""A corpus with only some files of repositories that lie elsewhere, and the statistics of all of them.

So the files that a store has picked are ranked as they would be in a local index.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from codewhere.index.snapshot import Snapshot
from codewhere.index.terms import Field
from codewhere.search.corpus import Corpus, Floats, Moments
from codewhere.search.lexical import FIELDS


class CorpusSize(NamedTuple):
    chunks: int
    files: int  # that have chunks
    length: int  # in terms


class RemoteStats(Protocol):
    """A repository that lies elsewhere."""

    @property
    def size(self) -> CorpusSize: ...

    def usage(self, terms: NDArray[np.uint64]) -> Floats:
        """As `Runs.usage`."""

    def moments(self, vector: NDArray[np.float32]) -> Moments:
        """Of the cosines between the vector and all its chunks."""


class PartialCorpus(Corpus):
    def __init__(self, local: Corpus, parts: Sequence[Snapshot], wholes: Sequence[RemoteStats]) -> None:
        """`parts` have segments for the files that were fetched of `wholes`."""
        super().__init__([*local.snapshots, *parts])
        self._local, self._wholes = local, wholes
        own = CorpusSize(local.live_chunks, local.live_files, local.total_length)
        sizes = zip(own, *(whole.size for whole in wholes), strict=True)
        self.live_chunks, self.live_files, self.total_length = map(sum, sizes)

    def usage(self, terms: NDArray[np.uint64], own: Floats) -> Floats:
        return self._usage(terms)

    def holds(self, term: int) -> bool:
        return bool(self._usage(np.array([term], dtype=np.uint64))[0, Field.BODY, 0])

    def moments(self, cosines: Floats, vector: NDArray[np.float32]) -> Moments:
        own = self._local.moments(cosines[: self._local.size], vector)
        count, total, squares = map(
            sum, zip(own, *(whole.moments(vector) for whole in self._wholes), strict=True)
        )
        return Moments(int(count), total, squares)

    def _usage(self, terms: NDArray[np.uint64]) -> Floats:
        found = self._local.postings(terms, FIELDS)
        local = found.usage(self._local.file_of[found.chunk])
        return sum((whole.usage(terms) for whole in self._wholes), local)
