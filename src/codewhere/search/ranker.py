"""The learned ranker. `benchmarks/fit.py` writes its weights.

A question wants either the file about a topic, or the very lines that do something. The ranker has a
small network for each, and orders hits by their chance of being the answer under either reading.
"""

from functools import cache
from math import tanh
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from codewhere.search.corpus import Floats, Numbers, totals
from codewhere.search.features import Features

WEIGHTS_PATH = Path(__file__).with_name("weights.json")
# Few questions in the suites ask for tests or for the manual, so this is set and not learned.
WANTED_BONUS = 3.0

Signs = dict[str, float]  # what is known of a search as a whole, or logistic weights for that


class Network(msgspec.Struct):
    hidden: list[list[float]]  # a row for each feature, then one of biases
    output: list[float]
    direct: list[float]  # by feature, past the hidden layer


class Weights(msgspec.Struct):
    features: list[str]
    for_files: Network
    for_lines: Network
    wants_file: Signs
    doubt: dict[str, Signs]  # for "no answer here", by the kind of evidence that there is


class Ranked(NamedTuple):
    order: Numbers  # of the candidates, best first
    chances: Floats  # by candidate


def table_of(features: Features, names: list[str], count: int) -> Floats:
    """A row for each candidate. A feature that is missing, as vectors may be, is 0."""
    table = np.zeros((len(names), count))
    for row, name in enumerate(names):
        if name in features:
            table[row] = features[name]
    return table.T


def chance(weights: Signs, signs: Signs) -> float:
    return (1 + tanh(sum(weight * signs.get(name, 0.0) for name, weight in weights.items()) / 2)) / 2


class Ranker:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._networks = [
            (np.array(network.hidden), np.array(network.output), np.array(network.direct))
            for network in (weights.for_files, weights.for_lines)
        ]

    def rank(self, features: Features, files: Numbers, signs: Signs) -> Ranked:
        table = table_of(features, self.weights.features, len(files))
        bonus = WANTED_BONUS * features["wanted"]
        as_file, as_lines = (
            _softmax(np.maximum(table @ hidden[:-1] + hidden[-1], 0) @ output + table @ direct + bonus)
            for hidden, output, direct in self._networks
        )
        wants_file = chance(self.weights.wants_file, signs)
        # A file is found by its first hit, so that one carries the chance of the whole file.
        by_file = np.lexsort((-as_file * as_lines, files))
        is_first = np.diff(files[by_file], prepend=-1) != 0
        chances = (1 - wants_file) * as_lines
        chances[by_file[is_first]] += wants_file * totals(is_first.cumsum() - 1, as_file[by_file], 0)
        return Ranked(np.argsort(-chances, kind="stable"), chances)


def _softmax(scores: Floats) -> Floats:
    """Rounded, so that the order of additions cannot break a tie."""
    odds = np.exp(np.round(scores - scores.max(), 5))
    return odds / odds.sum()


@cache
def default_ranker() -> Ranker:
    return Ranker(msgspec.json.decode(WEIGHTS_PATH.read_bytes(), type=Weights))
