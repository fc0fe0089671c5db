"""The test files that `impact` names for a function, against those that ran it under coverage.

    python benchmarks/tests_reached.py TRUTH CHECKOUTS [NAME ...] [--sample N] [--errors] [--fit]

TRUTH holds a NAME.json for each checkout, which truth/coverage_by_file.py writes.
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from unittest.mock import patch

import numpy as np

import codewhere
from codewhere.engine.graph.likely_tests import Clues, Ranking
from codewhere.index.traits import is_test


def sampled(ran: dict[str, list[str]], size: int) -> Iterator[tuple[str, set[str]]]:
    """Yields functions outside the tests, each with the test files that ran it."""
    files = defaultdict(set)
    for test, places in ran.items():
        for place in places:
            if not is_test(place.rpartition(":")[0], "text"):
                files[place].add(test)
    for place in random.Random(0).sample(sorted(files), min(size, len(files))):
        yield place, files[place]


def scores(named: list[str], true: set[str], every: set[str]) -> tuple[float, float, float, float]:
    """Gives early, recall, needless, and whether no test is named."""
    needless = len(every.intersection(named) - true) / len(every)
    return not true.isdisjoint(named[:3]), len(true.intersection(named)) / len(true), needless, not named


def examples(checkout: Path, ran: dict[str, list[str]], size: int) -> Iterator[tuple[float, ...]]:
    """Yields a weight, whether the file ran the function, and the clues. Weights follow the scores."""
    found: dict[str, Clues] = {}
    clues_of = Ranking.clues

    def recorded(ranking: Ranking) -> dict[str, Clues]:
        found.update(clues_of(ranking))
        return found

    with codewhere.Engine(checkout) as engine, patch.object(Ranking, "clues", recorded):
        for place, true in sampled(ran, size):
            found.clear()
            engine.impact(place)
            for path, clues in found.items():
                yield 1 / len(true if path in true else ran), path in true, *clues


def fit(table: np.ndarray) -> dict[str, float]:
    """This is logistic regression by Newton's method, with a slight pull of all but the bias towards 0."""
    weights, truth, inputs = table[:, 0], table[:, 1], np.c_[np.ones(len(table)), table[:, 2:]]
    model, pull = np.zeros(inputs.shape[1]), np.diag([0, *[0.3] * len(Clues._fields)])
    for _ in range(25):
        guess = 1 / (1 + np.exp(-inputs @ model))
        curvature = (inputs.T * weights * guess * (1 - guess)) @ inputs + pull
        model -= np.linalg.solve(curvature, inputs.T @ (weights * (guess - truth)) + pull @ model)
    return dict(zip(("bias", *Clues._fields), model.round(1).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("truth", type=Path)
    parser.add_argument("checkouts", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--sample", type=int, default=100)
    parser.add_argument("--errors", action="store_true", help="list the functions with no true file early")
    parser.add_argument("--fit", action="store_true", help="print the weights that suit these checkouts")
    arguments = parser.parse_args()
    names = arguments.names or sorted(path.stem for path in arguments.truth.glob("*.json"))
    truths = {name: json.loads((arguments.truth / f"{name}.json").read_bytes()) for name in names}
    if arguments.fit:
        every = (examples(arguments.checkouts / name, ran, arguments.sample) for name, ran in truths.items())
        print(fit(np.array([row for each in every for row in each], float)))
        return
    for name, ran in truths.items():
        rows = []
        with codewhere.Engine(arguments.checkouts / name) as engine:
            for place, true in sampled(ran, arguments.sample):
                named = list(dict.fromkeys(test.path for test in engine.impact(place, limit=0).tests))
                rows.append(scores(named, true, set(ran)))
                if arguments.errors and not rows[-1][0]:
                    print(f"  {place}: named {named[:3]}, run by {sorted(true)[:3]}")
        early, recall, needless, none = map(mean, zip(*rows, strict=True))
        print(
            f"{name:14} {len(rows)} functions, {len(ran)} test files: early {early:.2f}"
            f"  recall {recall:.2f}  needless {needless:.2f}  no test {none:.2f}"
        )


if __name__ == "__main__":
    main()
