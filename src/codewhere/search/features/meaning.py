"""How near a candidate's vector, and those of its file, are to the question's."""

import numpy as np

from codewhere.search.corpus import Floats, Mask
from codewhere.search.features.base import FeatureInputs, Features
from codewhere.search.features.structure import IS_TYPE
from codewhere.search.semantic import Similarities


def by_meaning(subjects: FeatureInputs, nearness: Similarities) -> Features:
    known = nearness.known[subjects.chunks]
    if not known.any():
        return {}
    scores = _filled_in(nearness.scores_of(subjects.chunks), known)
    best = scores.max()
    ranks = len(scores) - np.sort(scores).searchsorted(scores, "right")
    features: Features = {
        "has_vector": known.astype(float),
        "coverage": nearness.coverage,
        "near": scores / 3,
        "near_gap": (scores - best) / 2,
        "near_rank": 1 - np.log1p(ranks) / 4,
        "near_centred": _centred(subjects, nearness, known),
    }
    return features | _of_files(subjects, nearness, best)


def _filled_in(values: Floats, known: Mask) -> Floats:
    """What has no vector counts as typical of the candidates, so that it neither gains nor loses."""
    return values if known.all() else np.where(known, values, np.sort(values[known])[known.sum() // 2])


def _of_files(subjects: FeatureInputs, nearness: Similarities, best: float) -> Features:
    corpus = subjects.corpus
    counts = corpus.chunk_counts[subjects.files]
    starts = counts.cumsum() - counts
    members = np.arange(counts.sum()) + (corpus.first_chunks[subjects.files] - starts).repeat(counts)
    scores = nearness.scores_of(members)
    embedded = np.add.reduceat(nearness.known[members], starts, dtype=np.intp)
    is_head = IS_TYPE[corpus.column("kind")[members]] > 0  # a type's head or a file's says what it is for
    is_head[starts] = True
    by_file = {
        "near_file": np.maximum.reduceat(scores, starts) - best,
        "near_file_top": np.maximum.reduceat(np.where(is_head, scores, -3), starts) - best,
        "near_file_mean": np.add.reduceat(scores, starts) / np.maximum(embedded, 1),
        "near_file_mass": np.log(np.add.reduceat(np.exp(2 * np.minimum(scores, 20)), starts)) / 2 - best,
    }
    return {name: _filled_in(values, embedded > 0)[subjects.slot] / 2 for name, values in by_file.items()}


def _centred(subjects: FeatureInputs, nearness: Similarities, known: Mask) -> Floats:
    """Without what all the candidates have in common, a cosine shows what sets one apart."""
    vectors = nearness.vectors(subjects.chunks)
    centre = vectors.sum(axis=0) / np.float32(known.sum())
    vectors -= centre
    cosines = known * (vectors @ (nearness.vector - centre)) / np.sqrt(np.vecdot(vectors, vectors) + 1e-6)
    return np.round((cosines - cosines.mean()) / (2 * cosines.std() + 1e-6), 4).astype(float)
