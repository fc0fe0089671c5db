"""The ranker judges the same candidates under each reading of a query, and its opinions become features."""

import numpy as np

from codewhere.search import no_answer
from codewhere.search.features import Features
from codewhere.search.models import logistic
from codewhere.search.posting_lists import changes
from codewhere.search.ranker import default_ranker, feature_table, softmax
from codewhere.search.retrieval import Evidence

# Below this chance, the ranker's opinion of one candidate against another says little.
LEAST_CHANCE = 1e-4
# These say what a candidate is, under any reading.
KIND_FEATURES = str.split(
    "is_function is_type is_value is_secondary_declaration in_tests in_example in_tooling in_foreign "
    "in_header in_entry in_prose in_data length branches comment_ratio file_length file_mentions"
)


def opinions(name: str, evidence: Evidence) -> Features:
    """Return how likely each candidate and its file are. A candidate out of the question has 0."""
    ranker, count = default_ranker(), len(evidence.chunks)
    chances = ranker.rank(evidence.features, evidence.files, evidence.query_features).probabilities
    table = feature_table(evidence.features, ranker.weights.features, count)
    of_files = np.bincount(file_of := changes(evidence.files).cumsum() - 1, chances)[file_of]
    found = {"chunk": softmax(ranker.weights.line_network.scores(table)), "file": of_files}
    return {f"{name}_{what}": np.log1p(chance / LEAST_CHANCE) / 5 for what, chance in found.items()}


def doubt(evidence: Evidence) -> float:
    """Return the chance that the repository has no answer to this reading, judged by its words."""
    return logistic(default_ranker().weights.no_answer[no_answer.WORDS], evidence.query_features)
