"""Ranking uses three kinds of learned model, which are evaluated here with plain arrays."""

from functools import cached_property
from math import tanh

import msgspec
import numpy as np
from numpy.typing import NDArray

from codewhere.search.corpus import Floats

# These are the features of a search as a whole, by name, or a logistic model's weights for them.
QueryFeatures = dict[str, float]


def logistic(weights: QueryFeatures, query_features: QueryFeatures) -> float:
    logit = sum(weight * query_features.get(name, 0.0) for name, weight in weights.items())
    return (1 + tanh(logit / 2)) / 2


class Network(msgspec.Struct, dict=True):
    """The score is the sum of a linear model and a network with one hidden layer."""

    hidden: list[list[float]]  # It has a row for each feature, then one of biases.
    output: list[float]
    direct: list[float]

    @cached_property
    def _arrays(self) -> tuple[Floats, Floats, Floats]:
        return np.array(self.hidden), np.array(self.output), np.array(self.direct)

    def scores(self, table: Floats) -> Floats:
        hidden, output, direct = self._arrays
        return np.maximum(table @ hidden[:-1] + hidden[-1], 0) @ output + table @ direct


class BoostedTrees(msgspec.Struct, dict=True):
    """All trees have the same depth, and each is one row. Splits are listed level by level."""

    features: list[list[int]]
    thresholds: list[list[float]]
    leaves: list[list[float]]

    @cached_property
    def _arrays(self) -> tuple[NDArray[np.intp], Floats, Floats]:
        return (
            np.array(self.features).T,
            np.array(self.thresholds).T[:, :, None],
            np.array(self.leaves).T[:, :, None],
        )

    def scores(self, table: Floats) -> Floats:
        features, thresholds, values = self._arrays
        goes_right = table.T[features] > thresholds  # The axes are split, tree and row.
        # From the leaves up, each split takes the value of the side that a row goes to.
        while splits := len(values) // 2:
            values = np.where(goes_right[splits - 1 : 2 * splits - 1], values[1::2], values[::2])
        return values[0].sum(axis=0)
