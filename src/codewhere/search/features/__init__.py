"""What the ranker knows about each candidate: how it matches, what it is, and what it is near.

After changing a feature, fit the weights again with `benchmarks/fit.py`.
"""

from codewhere.search.candidates import Candidates
from codewhere.search.corpus import Corpus
from codewhere.search.features.base import FeatureInputs, Features
from codewhere.search.features.meaning import by_meaning
from codewhere.search.features.structure import by_structure, neighbour_features
from codewhere.search.features.words import by_words
from codewhere.search.lexical import Matches
from codewhere.search.posting_lists import changes
from codewhere.search.question import Question
from codewhere.search.semantic import Similarities

__all__ = ["Features", "describe"]


def describe(
    corpus: Corpus,
    question: Question,
    matches: Matches,
    candidates: Candidates,
    nearness: Similarities | None,
) -> Features:
    file_of = corpus.file_of[candidates.chunks]
    starts_file = changes(file_of)  # candidates are in order of file
    files = file_of[starts_file]
    subjects = FeatureInputs(
        corpus, candidates.chunks, files, starts_file.cumsum() - 1, *corpus.file_facts(files)
    )
    features = by_words(subjects, question, matches, candidates.by_words) | by_structure(subjects, question)
    features |= neighbour_features(subjects, candidates)
    features["inherited_amount"] = features["inherited"] * features["asked_for_amount"]
    return features | by_meaning(subjects, nearness) if nearness else features
