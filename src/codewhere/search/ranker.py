"""The learned ranker: one small network over named features. `benchmarks/fit.py` writes its weights."""

from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from codewhere.search.corpus import Floats, Numbers
from codewhere.search.features import Features

WEIGHTS_PATH = Path(__file__).with_name("weights.json")


class Weights(msgspec.Struct):
    features: list[str]
    hidden: list[list[float]]  # a row for each feature, then one of biases
    output: list[float]
    direct: list[float]  # by feature, past the hidden layer
    repeat_penalty: float  # for each better hit from the same file
    doubt: dict[str, dict[str, float]]  # logistic weights for "no answer here", by what evidence there is


def table_of(features: Features, names: list[str], count: int) -> Floats:
    """A row for each candidate. A feature that is missing, as vectors may be, is 0."""
    table = np.zeros((len(names), count))
    for row, name in enumerate(names):
        table[row] = features.get(name, 0.0)
    return table.T


class Ranker:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._hidden = np.array(weights.hidden)
        self._output, self._direct = np.array(weights.output), np.array(weights.direct)

    def scores(self, features: Features, count: int) -> Floats:
        table = table_of(features, self.weights.features, count)
        hidden = np.maximum(table @ self._hidden[:-1] + self._hidden[-1], 0)
        return np.round(hidden @ self._output + table @ self._direct, 5)

    def order(self, scores: Floats, files: Numbers) -> tuple[Numbers, Floats]:
        """Best first, with one strong hit from each file before a second; and the scores that say so."""
        by_file = np.lexsort((-scores, files))
        sorted_files = files[by_file]
        better = np.empty(len(scores))
        better[by_file] = np.arange(len(scores)) - sorted_files.searchsorted(sorted_files)
        final = scores - self.weights.repeat_penalty * np.log2(1 + better)
        return np.argsort(-final, kind="stable"), final


@cache
def default_ranker() -> Ranker:
    return Ranker(msgspec.json.decode(WEIGHTS_PATH.read_bytes(), type=Weights))
