"""How near each chunk's vector is to the question's, on a scale that does not depend on the model."""

from collections.abc import Sequence

import numpy as np
import simsimd
from numpy.typing import NDArray

from codewhere.embedding.cache import quantize
from codewhere.search.corpus import Corpus, Floats, Mask, Numbers

Matrices = Sequence[NDArray[np.int8] | None]  # one for each of the corpus's segments

# In a handful of chunks, the spread of similarities says little; this much is assumed as well.
ASSUMED_SPREAD, ASSUMED_CHUNKS = 0.03, 5


class Nearness:
    def __init__(self, corpus: Corpus, matrices: Matrices, vector: NDArray[np.float32]) -> None:
        self._corpus = corpus
        self._matrices = [m if m is not None and m.shape[1] == len(vector) else None for m in matrices]
        self.vector = vector
        query = quantize(vector)
        self.cosines: Floats = np.zeros(corpus.size)
        for matrix, offset in zip(self._matrices, corpus.chunk_offsets, strict=False):
            if matrix is not None:
                distances = np.asarray(simsimd.cdist(query[None], matrix, "cosine"))[0]
                np.subtract(1, distances, out=self.cosines[offset : offset + len(matrix)])
        self.known: Mask = (self.cosines != 0) & corpus.alive
        present = self.cosines[self.known]
        self.coverage = len(present) / max(1, corpus.live_chunks)
        mean = present.mean() if len(present) else 0.0
        squares = np.square(present - mean).sum() + ASSUMED_CHUNKS * ASSUMED_SPREAD**2
        # Standard scores; 0 for a chunk with no vector.
        self.scores: Floats = (self.cosines - mean) * (
            self.known / np.sqrt(squares / (len(present) + ASSUMED_CHUNKS))
        )

    def vectors(self, chunks: Numbers) -> NDArray[np.float32]:
        """Unit vectors, or zeros."""
        rows = np.zeros((len(chunks), len(self.vector)), dtype=np.float32)
        for matrix, offset in zip(self._matrices, self._corpus.chunk_offsets, strict=False):
            if matrix is not None:
                here = (chunks >= offset) & (chunks < offset + len(matrix))
                rows[here] = matrix[chunks[here] - offset]
        rows /= np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1)[:, None]
        return rows
