"""A partial corpus has a few files of each published repository, and the statistics of all its files.

The files that a store has picked are therefore ranked as they would be in a local index.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from codewhere.index.snapshot import ReadableSnapshot
from codewhere.index.terms import Field
from codewhere.search.corpus import Corpus, Floats, Moments
from codewhere.search.lexical import FIELDS
from codewhere.search.posting_lists import PostingLists


class CorpusSize(NamedTuple):
    chunks: int
    files: int  # Only files that have chunks count.
    length: int  # The length is counted in terms.


class RemoteStats(Protocol):
    """A store gives these statistics of a whole repository without sending its files."""

    @property
    def size(self) -> CorpusSize: ...

    def usage(self, terms: NDArray[np.uint64]) -> Floats:
        """Return what `PostingLists.usage` would for all fields of the terms."""

    def moments(self, vector: NDArray[np.float32]) -> Moments:
        """Return the moments of the cosines between the vector and all chunks."""


class PartialCorpus(Corpus):
    def __init__(
        self, local: Corpus, fetched: Sequence[ReadableSnapshot], remotes: Sequence[RemoteStats]
    ) -> None:
        """`fetched` have segments for the files that were fetched from `remotes`."""
        super().__init__([*local.snapshots, *fetched])
        self._local, self._remotes = local, remotes
        own = CorpusSize(local.live_chunks, local.live_files, local.total_length)
        sizes = zip(own, *(remote.size for remote in remotes), strict=True)
        self.live_chunks, self.live_files, self.total_length = map(sum, sizes)

    def usage(self, postings: PostingLists) -> Floats:
        return self._usage(postings.terms)

    def contains(self, term: int) -> bool:
        return bool(self._usage(np.array([term], dtype=np.uint64))[0, Field.BODY, 0])

    def moments(self, cosines: Floats, vector: NDArray[np.float32]) -> Moments:
        own = self._local.moments(cosines[: self._local.size], vector)
        count, total, squares = map(
            sum, zip(own, *(remote.moments(vector) for remote in self._remotes), strict=True)
        )
        return Moments(int(count), total, squares)

    def _usage(self, terms: NDArray[np.uint64]) -> Floats:
        local = self._local.postings(terms, FIELDS).usage()
        return sum((remote.usage(terms) for remote in self._remotes), local)
