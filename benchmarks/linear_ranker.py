"""Fits a linear model that picks one of several candidates, with a softmax loss and Newton's method."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

STEPS = 9


class Choice(NamedTuple):
    table: np.ndarray  # It has a row for each candidate and a column for each feature.
    is_right: np.ndarray  # Any one of the candidates that it marks will do.
    importance: float


def train_linear(choices: Sequence[Choice], decay: float, prior: np.ndarray) -> np.ndarray:
    """`decay` pulls the weights towards `prior`, which matters with few examples."""
    table = np.concatenate([choice.table for choice in choices])
    is_right = np.concatenate([choice.is_right for choice in choices])
    sizes = [len(choice.table) for choice in choices]
    starts, owner = np.cumsum(sizes) - sizes, np.arange(len(sizes)).repeat(sizes)
    importance = np.array([choice.importance for choice in choices])

    def evaluate(weights: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        """Return the loss, each candidate's chance, and its chance among the right ones."""
        scores = table @ weights
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[owner]) + 1e-30
        total, right = np.add.reduceat(odds, starts), np.add.reduceat(odds * is_right, starts)
        loss = importance @ np.log(total / right) + decay * np.square(weights - prior).sum() / 2
        return loss, odds / total[owner], odds * is_right / right[owner]

    weights = prior.copy()
    for _ in range(STEPS):
        loss, chances, wanted = evaluate(weights)
        weighted = table * chances[:, None]
        means = np.add.reduceat(weighted, starts)
        curvature = (weighted.T * importance[owner]) @ table - (means.T * importance) @ means
        gradient = table.T @ ((chances - wanted) * importance[owner]) + decay * (weights - prior)
        step = np.linalg.solve(curvature + decay * np.eye(len(weights)), gradient)
        while evaluate(weights - step)[0] > loss + 1e-9:  # A whole step may overshoot.
            step /= 2
        weights -= step
    return weights
