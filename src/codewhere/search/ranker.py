"""The learned ranker. `benchmarks/fit.py` writes its weights.

A question wants either the file about a topic, or the very lines that do something. The ranker has a
model for each, and orders hits by their chance of being the answer under either reading.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from codewhere.search.corpus import Floats, Numbers
from codewhere.search.features import Features
from codewhere.search.learned import BoostedTrees, Network, QueryFeatures, chance
from codewhere.search.posting_lists import changes

WEIGHTS_PATH = Path(__file__).with_name("weights.json")

# For what was asked for in so many words. The suites have too few such cases to learn it from.
WANTED_BONUS, DEFINES_BONUS, QUOTES_BONUS = 4.5, 3.0, 6.0
# The network and the forest judge files by much the same evidence, so their sum is too sure.
NETWORK_SHARE, FOREST_SHARE = 0.6, 0.7


class Weights(msgspec.Struct):
    features: list[str]
    for_files: Network
    for_whole_files: BoostedTrees
    for_lines: Network
    wants_file: QueryFeatures
    doubt: dict[str, QueryFeatures]  # for "no answer here", by the kind of evidence that there is


class RankerOutput(NamedTuple):
    order: Numbers  # of the candidates, best first
    chances: Floats  # by candidate


def table_of(features: Features, names: list[str], count: int) -> Floats:
    """A row for each candidate. A feature that is missing, as vectors may be, is 0."""
    table = np.zeros((len(names), count))
    for row, name in enumerate(names):
        if name in features:
            table[row] = features[name]
    return table.T


def file_table(table: Floats, files: Numbers) -> tuple[Floats, Numbers]:
    """A row for each file (each feature's best value, then its number of candidates), and where it starts."""
    starts = (is_first := changes(files)).nonzero()[0]
    best = np.round(np.maximum.reduceat(table, starts), 4)
    return np.column_stack([best, np.bincount(is_first.cumsum())[1:]]), starts


class Ranker:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def rank(self, features: Features, files: Numbers, signs: QueryFeatures) -> RankerOutput:
        """The candidates of one file lie side by side."""
        weights = self.weights
        table = table_of(features, weights.features, len(files))
        bonus = _asked_for(features)
        as_lines = _softmax(weights.for_lines.scores(table) + bonus)
        as_part = _softmax(weights.for_files.scores(table) + bonus)
        whole, starts = file_table(table, files)
        as_file = _softmax(
            NETWORK_SHARE * np.log(np.add.reduceat(as_part, starts))
            + FOREST_SHARE * weights.for_whole_files.scores(whole)
            + (1 - NETWORK_SHARE) * np.maximum.reduceat(bonus, starts)
        )
        wants_file = chance(weights.wants_file, signs)
        # A file is found by its first hit, so that one carries the chance of the whole file.
        firsts = np.lexsort((-as_part * as_lines, np.arange(len(starts)).repeat(whole[:, -1].astype(int))))[
            starts
        ]
        chances = (1 - wants_file) * as_lines
        chances[firsts] += wants_file * as_file
        return RankerOutput(np.argsort(-chances, kind="stable"), chances)


def _asked_for(features: Features) -> Floats:
    """Tests or the manual, if the question says so; the declaration of a name, or failing that a use."""
    defines = (np.asarray(features["defines_spelled"]) >= 0.5) * features["question_is_name"]
    named = DEFINES_BONUS * defines * (1 - features["is_stand_in"])
    named += QUOTES_BONUS * features["quotes_name"] * (1 - features["in_prose"])
    return WANTED_BONUS * features["wanted"] + named * (1 - features["in_tests"])


def _softmax(scores: Floats) -> Floats:
    """Rounded, so that the order of additions cannot break a tie."""
    odds = np.exp(np.round(np.maximum(scores - scores.max(), -100), 5))
    return odds / odds.sum()


@cache
def default_ranker() -> Ranker:
    return Ranker(msgspec.json.decode(WEIGHTS_PATH.read_bytes(), type=Weights))
