"""Trains the ranker's network, with a listwise softmax loss and Adam."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

HIDDEN = 12
STEPS = 800
BATCH = 48
RATE = 0.01
DECAY = 0.02  # This pulls the hidden layer towards 0, so that a mostly linear model is preferred.
DIRECT_DECAY = 0.03
LOGISTIC_DECAY = 5


class Example(NamedTuple):
    table: np.ndarray  # It has a row for each candidate and a column for each feature.
    finds: np.ndarray  # It has a row for each target, which marks the candidates that find it.
    importance: np.ndarray  # It has a value for each target.


def _loss_gradient(example: Example, scores: np.ndarray) -> np.ndarray:
    """Each target wants one of its chunks to beat all chunks that find no target."""
    odds = np.exp(scores - scores.max()) + 1e-12
    right = example.finds * odds
    wrong = ~example.finds.any(axis=0) * odds
    totals = right.sum(axis=1, keepdims=True)
    return (
        example.importance
        / example.importance.sum()
        @ ((right + wrong) / (totals + wrong.sum()) - right / totals)
    )


def train(examples: Sequence[Example], seed: int = 0) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Returns the hidden layer with its biases as the last row, its output weights, and the direct ones."""
    rng = np.random.default_rng(seed)
    everything = np.concatenate([example.table for example in examples[::5]])
    mean, deviation = everything.mean(axis=0), np.maximum(everything.std(axis=0), 0.15)
    tables = [np.c_[(e.table - mean) / deviation, np.ones(len(e.table))].astype(np.float32) for e in examples]
    width = len(mean) + 1
    shapes = (width, HIDDEN), (HIDDEN,), (width,)
    weights = [
        rng.normal(0, scale, shape).astype(np.float32)
        for scale, shape in zip((0.08, 0.1, 0), shapes, strict=True)
    ]
    moments = [[np.zeros_like(weight), np.zeros_like(weight)] for weight in weights]
    importance = np.array([example.importance.sum() for example in examples])
    batches = rng.choice(len(examples), (STEPS, BATCH), p=importance / importance.sum())
    for step, batch in enumerate(batches, 1):
        hidden, output, direct = weights
        table = np.concatenate([tables[at] for at in batch])
        active = np.maximum(table @ hidden, 0)
        scores = np.split(active @ output + table @ direct, np.cumsum([len(tables[at]) for at in batch])[:-1])
        pull = np.concatenate(
            [_loss_gradient(examples[at], some) for at, some in zip(batch, scores, strict=True)]
        )
        pull = (pull / BATCH).astype(np.float32)
        gradients = (
            table.T @ ((active > 0) * pull[:, None]) * output + DECAY * hidden,
            pull @ active + DECAY * output,
            pull @ table + DIRECT_DECAY * direct,
        )
        rate = RATE * (1 - step / len(batches))
        for weight, gradient, (first, second) in zip(weights, gradients, moments, strict=True):
            first += 0.1 * (gradient - first)
            second += 0.01 * (gradient**2 - second)
            weight -= rate * (first / (1 - 0.9**step)) / (np.sqrt(second / (1 - 0.99**step)) + 1e-8)
    hidden, output, direct = weights
    scaled = hidden[:-1] / deviation[:, None]
    return np.r_[scaled, [hidden[-1] - mean @ scaled]], output, direct[:-1] / deviation


def train_logistic(rows: Sequence[dict[str, float]], labels: Sequence[bool]) -> dict[str, float]:
    """Fit a logistic regression by Newton's method. Weights are pulled towards 0."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    table = np.array([[row.get(name, 0.0) for name in names] for row in rows])
    pull = np.diag(LOGISTIC_DECAY * table.var(axis=0) + 1e-4)
    weights = np.zeros(len(names))
    for _ in range(20):
        probabilities = 1 / (1 + np.exp(-table @ weights))
        curvature = (table.T * (probabilities * (1 - probabilities))) @ table + pull
        weights -= np.linalg.solve(curvature, table.T @ (probabilities - np.array(labels)) + pull @ weights)
    return dict(zip(names, np.round(weights, 4).tolist(), strict=True))
