"""Features are what the ranker knows of a candidate: how it matches, what it is, and what it is near.

After changing a feature, fit the weights again with `benchmarks/fit.py`.
"""

from codewhere.search.candidates import Candidates
from codewhere.search.corpus import Corpus
from codewhere.search.features.base import FeatureInputs, Features
from codewhere.search.features.lexical import lexical_features
from codewhere.search.features.semantic import semantic_features
from codewhere.search.features.structure import neighbour_features, structure_features
from codewhere.search.lexical import Matches
from codewhere.search.posting_lists import changes
from codewhere.search.question import Question
from codewhere.search.semantic import Similarities

__all__ = ["Features", "compute_features"]


def compute_features(
    corpus: Corpus,
    question: Question,
    matches: Matches,
    candidates: Candidates,
    similarities: Similarities | None,
) -> Features:
    file_of = corpus.file_of[candidates.chunks]
    starts_file = changes(file_of)  # Candidates are in order of file.
    files = file_of[starts_file]
    inputs = FeatureInputs(
        corpus, candidates.chunks, files, starts_file.cumsum() - 1, *corpus.file_facts(files)
    )
    features = lexical_features(inputs, question, matches, candidates.lexical)
    features |= structure_features(inputs, question)
    features |= neighbour_features(inputs, candidates)
    features["reference_score_for_amount"] = features["reference_score"] * features["asked_for_amount"]
    return features | semantic_features(inputs, similarities) if similarities else features
