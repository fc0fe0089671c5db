"""Fit the ranker on the search suites, and report its figures out of fold, with folds by repository.

It first indexes and embeds every repository, which takes most of an hour on two cores, once.
"""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
import suites
from forest import train_forest
from network import Example, train, train_logistic
from samples import ALL, HALF, NONE, STAGES, Sample, collect
from suites import Outcome

from codewhere.search import no_answer
from codewhere.search.learned import BoostedTrees, Network, QueryFeatures, chance
from codewhere.search.ranker import WEIGHTS_PATH, Ranker, Weights, file_table, table_of

FOLDS = 5
STAGE_WORTH = {ALL: 1.0, HALF: 0.12, NONE: 0.3}
# How much each suite counts for the network that finds files, and for the one that finds lines.
FOR_FILES = {"public": 1.0, "monorepo": 1.0, "drills": 0.1, "behaviour": 0, "questions": 0, "tiny": 0.02}
FOR_LINES = {"public": 0.1, "monorepo": 0.3, "drills": 0.3, "behaviour": 2.0, "questions": 0.7, "tiny": 0.4}
# A second hit from a file is seldom the one answer, and costs another file its place.
FILE_LEANING = 1.0
# The line between `ready` and `weak` is drawn where this share of right answers is doubted.
DOUBTED_SHARE = 0.09
HARD = ("behaviour", "questions")
MADE_UP = ("drills", "tiny")


def _network(samples: Sequence[Sample], names: list[str], suite_worth: dict[str, float]) -> Network:
    examples = []
    for sample in samples:
        case = sample.case
        if case.targets and sample.found and suite_worth[case.suite]:
            finds = np.array([[hit.finds(target) for hit in sample.found] for target in case.targets])
            worth = np.array([1.0] * len(case.relevant) + [0.5] * len(case.secondary))
            worth *= STAGE_WORTH[sample.stage] * suite_worth[case.suite] / worth.sum()
            if (reached := finds.any(axis=1)).any():
                table = table_of(sample.features, names, len(sample.found))
                examples.append(Example(table, finds[reached], worth[reached]))
    return Network(*(np.round(array.astype(float), 4).tolist() for array in train(examples)))


def _forest(samples: Sequence[Sample], names: list[str]) -> BoostedTrees:
    tables, grades, worth = [], [], []
    for sample in samples:
        case = sample.case
        weight = STAGE_WORTH[sample.stage] * FOR_FILES[case.suite]
        if case.targets and sample.found and weight >= 0.1:
            table, starts = file_table(table_of(sample.features, names, len(sample.found)), sample.files)
            by_path = {target.path: 1 for target in case.secondary} | {
                target.path: 2 for target in case.relevant
            }
            tables.append(table)
            grades.append(np.array([by_path.get(sample.found[start].path, 0) for start in starts]))
            worth.append(weight)
    return train_forest(tables, grades, worth)


def _intent(samples: Sequence[Sample]) -> QueryFeatures:
    asked = [
        s for s in samples if s.stage == ALL and s.found and s.case.targets and s.case.suite not in MADE_UP
    ]
    wants_file = [sample.case.relevant[0].start_line is None for sample in asked]
    weights = train_logistic(
        [no_answer.usable(sample.signs, no_answer.WORDS) for sample in asked], wants_file
    )
    return weights | {"bias": weights["bias"] + FILE_LEANING}


def _doubt(samples: Sequence[Sample], ranker: Ranker, basis: str) -> QueryFeatures:
    """Tells questions with no answer from those that were answered rightly."""
    stage = NONE if basis == no_answer.WORDS else ALL
    asked = [s for s in samples if s.stage == stage and s.found and not s.features["question_is_name"]]
    asked = [s for s in asked if not s.case.targets or suites.succeeds(s.case, _hits(s, ranker))]
    signs = [no_answer.usable(sample.signs, basis) for sample in asked]
    weights = train_logistic(signs, [not sample.case.targets for sample in asked])
    hard = [each for each, s in zip(signs, asked, strict=True) if s.case.targets and s.case.suite in HARD]
    line = np.quantile([chance(weights, each) for each in hard], 1 - DOUBTED_SHARE)
    return weights | {"bias": round(weights["bias"] - float(np.log(line / (1 - line))), 4)}


def fit(samples: Sequence[Sample], names: list[str]) -> Ranker:
    models = _network(samples, names, FOR_FILES), _forest(samples, names), _network(samples, names, FOR_LINES)
    ranker = Ranker(Weights(names, *models, _intent(samples), {}))
    for basis in (no_answer.WORDS, no_answer.ANY_MODEL, no_answer.DEFAULT_MODEL):
        ranker.weights.doubt[basis] = _doubt(samples, ranker, basis)
    return ranker


def _hits(sample: Sample, ranker: Ranker) -> list[suites.Found]:
    return [sample.found[at] for at in ranker.rank(sample.features, sample.files, sample.signs).order[:10]]


def outcome(sample: Sample, ranker: Ranker) -> Outcome:
    if not sample.found:
        return Outcome(sample.case, [], True)
    weights = ranker.weights.doubt[no_answer.DEFAULT_MODEL if sample.stage == ALL else no_answer.WORDS]
    doubted = not sample.features["question_is_name"] and no_answer.is_doubtful(weights, sample.signs)
    return Outcome(sample.case, _hits(sample, ranker), doubted)


def held_out(samples: Sequence[Sample], names: list[str]) -> dict[str, Ranker]:
    """For each repository, a ranker that has seen none of its questions."""
    suites_of: dict[str, set[str]] = {}
    for sample in samples:
        suites_of.setdefault(sample.case.repository, set()).add(sample.case.suite)
    ordered = sorted(suites_of, key=lambda name: (sorted(suites_of[name]), name))  # spreads each suite evenly
    rankers = {}
    for fold in (ordered[start::FOLDS] for start in range(FOLDS)):
        rankers |= dict.fromkeys(fold, fit([s for s in samples if s.case.repository not in fold], names))
    return rankers


def main() -> None:
    parser = suites.arguments(__doc__)
    parser.add_argument("--write", action="store_true", help="fit on everything and replace the weights")
    parser.add_argument("--no-embedding", action="store_true", help="make do with the vectors that exist")
    options = parser.parse_args()
    own = suites.cases(Path(__file__).parent, options.checkouts, ["questions"])
    samples = collect(
        [*suites.cases(options.suites, options.checkouts), *own], embed=not options.no_embedding
    )
    names = list(dict.fromkeys(name for sample in samples for name in sample.features))
    rankers = held_out(samples, names)
    for stage in STAGES:
        outcomes = [outcome(s, rankers[s.case.repository]) for s in samples if s.stage == stage]
        suites.show(f"Out of fold, {stage}", outcomes)
    if options.write:
        WEIGHTS_PATH.write_bytes(msgspec.json.encode(fit(samples, names).weights) + b"\n")


if __name__ == "__main__":
    main()
