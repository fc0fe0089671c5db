"""Each chunk of a file becomes a point in Qdrant, with a sparse or a dense vector and fields to filter by."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from qdrant_client import models

from codewhere.index.segment import Entry
from codewhere.index.terms import CHUNK_MASK, COUNT_BITS, FIELD_BITS, FIELD_SHIFT, MAX_COUNT, Field
from codewhere.index.traits import TESTS, Trait
from codewhere.remote.qdrant.layout import SPARSE, sparse_indices
from codewhere.remote.qdrant.outbox import Point
from codewhere.search.lexical import saturate
from codewhere.syntax.facts import KINDS

# It is counted in terms. The repository's own mean would change every point whenever a file changes.
TYPICAL_LENGTH = 100
_NOT_SOURCE = int(TESTS | Trait.PROSE | Trait.EXAMPLE | Trait.DATA)


def sparse_vector(indices: NDArray[np.uint32], values: NDArray[np.float64]) -> models.SparseVector:
    """Qdrant wants each index once."""
    distinct, position = np.unique(indices, return_inverse=True)
    sums = np.bincount(position, values, len(distinct))
    return models.SparseVector(indices=distinct.tolist(), values=sums.round(3).tolist())


def word_points(entry: Entry, rows: NDArray[np.void], postings: NDArray[np.uint64]) -> Iterator[Point]:
    """Each value is BM25's share of the chunk. A question's vector brings the rest."""
    chunks = (postings >> COUNT_BITS & CHUNK_MASK).astype(np.intp)
    fields = postings >> FIELD_SHIFT & (1 << FIELD_BITS) - 1
    lengths = np.where(fields == Field.BODY.value, rows["length"][chunks] / TYPICAL_LENGTH, 1.0)
    indices, values = sparse_indices(postings), saturate((postings & MAX_COUNT).astype(float), lengths)
    chunks[fields >= Field.FILE.value] = len(rows)  # The words of the path go with every chunk.
    order = np.argsort(chunks, kind="stable")
    *of_chunks, of_path = np.split(order, chunks[order].searchsorted(np.arange(1, len(rows) + 1)))
    for number, own in enumerate(of_chunks):
        if len(positions := np.concatenate([own, of_path])):
            vector = {SPARSE: sparse_vector(indices[positions], values[positions])}
            yield Point(number, vector, _fields(entry, rows[number]))


def vector_points(entry: Entry, rows: NDArray[np.void], matrix: NDArray[np.int8]) -> Iterator[Point]:
    for number in np.flatnonzero(matrix.any(axis=1)).tolist():
        yield Point(number, matrix[number].astype(float).tolist(), _fields(entry, rows[number]))


def _fields(entry: Entry, row: np.void) -> dict[str, Any]:
    bits = 1 << int(row["kind"]) if row["kind"] < len(KINDS) else int(row["kinds"])
    return {
        "path": entry.path,
        "language": entry.language,
        "kinds": [kind for at, kind in enumerate(KINDS) if bits >> at & 1],
        "source": not row["traits"] & _NOT_SOURCE,
    }
