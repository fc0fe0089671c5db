"""These features compare a candidate's vector, and those of its file, with the question's."""

import numpy as np

from codewhere.search.corpus import Floats, Mask
from codewhere.search.features.base import FeatureInputs, Features
from codewhere.search.features.structure import IS_TYPE
from codewhere.search.semantic import Similarities


def semantic_features(inputs: FeatureInputs, similarities: Similarities) -> Features:
    has_vector = similarities.has_vector[inputs.chunks]
    if not has_vector.any():
        return {}
    scores = _filled_in(similarities.scores_of(inputs.chunks), has_vector)
    best = scores.max()
    ranks = len(scores) - np.sort(scores).searchsorted(scores, "right")
    features: Features = {
        "has_vector": has_vector.astype(float),
        "vector_coverage": similarities.coverage,
        "similarity": scores / 3,
        "similarity_gap": (scores - best) / 2,
        "similarity_rank": 1 - np.log1p(ranks) / 4,
        "similarity_centred": _centred(inputs, similarities, has_vector),
    }
    return features | _of_files(inputs, similarities, best)


def _filled_in(values: Floats, has_vector: Mask) -> Floats:
    """What has no vector counts as typical of the candidates, so that it neither gains nor loses."""
    return (
        values
        if has_vector.all()
        else np.where(has_vector, values, np.sort(values[has_vector])[has_vector.sum() // 2])
    )


def _of_files(inputs: FeatureInputs, similarities: Similarities, best: float) -> Features:
    corpus = inputs.corpus
    counts = corpus.chunk_counts[inputs.files]
    starts = counts.cumsum() - counts
    members = np.arange(counts.sum()) + (corpus.first_chunks[inputs.files] - starts).repeat(counts)
    scores = similarities.scores_of(members)
    embedded = np.add.reduceat(similarities.has_vector[members], starts, dtype=np.intp)
    # The head of a type or of a file says what it is for.
    is_head = IS_TYPE[corpus.column("kind")[members]] > 0
    is_head[starts] = True
    by_file = {
        "file_similarity_max": np.maximum.reduceat(scores, starts) - best,
        "file_similarity_of_heads": np.maximum.reduceat(np.where(is_head, scores, -3), starts) - best,
        "file_similarity_mean": np.add.reduceat(scores, starts) / np.maximum(embedded, 1),
        "file_similarity_softmax": np.log(np.add.reduceat(np.exp(2 * np.minimum(scores, 20)), starts)) / 2
        - best,
    }
    return {name: _filled_in(values, embedded > 0)[inputs.file_row] / 2 for name, values in by_file.items()}


def _centred(inputs: FeatureInputs, similarities: Similarities, has_vector: Mask) -> Floats:
    """Without what all the candidates have in common, a cosine shows what sets one apart."""
    vectors = similarities.vectors(inputs.chunks)
    centre = vectors.sum(axis=0) / np.float32(has_vector.sum())
    vectors -= centre
    cosines = (
        has_vector * (vectors @ (similarities.vector - centre)) / np.sqrt(np.vecdot(vectors, vectors) + 1e-6)
    )
    return np.round((cosines - cosines.mean()) / (2 * cosines.std() + 1e-6), 4).astype(float)
