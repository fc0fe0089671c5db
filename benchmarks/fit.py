"""Fit the ranker on the search suites, and report its figures out of fold, with folds by repository.

Indexes and embeds every repository first, which takes a while the first time.
"""

import random
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import msgspec
import numpy as np
import suites
from network import Example, train
from suites import Case, Found, Outcome

from codewhere import Engine
from codewhere.search import retrieval
from codewhere.search.features import Features
from codewhere.search.filters import Filters, allowed_chunks
from codewhere.search.ranker import WEIGHTS_PATH, Ranker, Weights, table_of
from codewhere.search.semantic import Nearness

FOLDS = 5
# The ranker must serve an index at any stage of embedding, so it sees each question at three.
STAGES = {"all vectors": 1.0, "half the vectors": 0.3, "no vectors": 0.7}
SUITE_WEIGHTS = {"public": 1.0, "behaviour": 1.5, "monorepo": 1.0}
REPEAT_PENALTY = 1.0


class Sample(NamedTuple):
    case: Case
    stage: str
    found: list[Found]
    files: np.ndarray
    features: Features


def collect(cases: Sequence[Case], embed: bool) -> list[Sample]:
    samples = []
    for root, group in groupby(cases, lambda case: case.root):
        with Engine(root) as engine:
            engine.index(vectors=embed, download=print)
            samples += _samples(engine, list(group))
    return samples


def _samples(engine: Engine, cases: list[Case]) -> list[Sample]:
    workspace = engine.workspace
    snapshot = workspace.scope()[0].index.snapshot()
    corpus = retrieval.Corpus([snapshot])
    matrices = [workspace.meaning.vectors().matrix(segment) for segment in corpus.segments]
    # Half way through, about half of the files have vectors.
    luck = random.Random(0)
    embedded = np.array([luck.random() < 0.5 for _ in corpus.entries]).repeat(corpus.chunk_counts)
    halves = [
        m * embedded[at : at + len(m), None] for m, at in zip(matrices, corpus.chunk_offsets, strict=False)
    ]
    samples = []
    for case in cases:
        question = retrieval.ask(corpus, case.query)
        vector = workspace.meaning.model.embed_query(question.sentence)
        allowed = allowed_chunks(corpus, Filters(case.path_filter))
        for stage, usable in zip(STAGES, (matrices, halves, None), strict=True):
            nearness = usable and Nearness(corpus, usable, vector)
            evidence = retrieval.gather(corpus, question, allowed, 10, lambda _, nearness=nearness: nearness)
            if evidence is None:
                samples.append(Sample(case, stage, [], np.zeros(0, int), {}))
                continue
            chunks = evidence.chunks
            paths = [case.prefix + corpus.entries[file].path for file in evidence.files]
            spans = (corpus.column(name)[chunks].tolist() for name in ("first_line", "last_line"))
            samples.append(
                Sample(case, stage, list(map(Found, paths, *spans)), evidence.files, evidence.features)
            )
    return samples


def _example(sample: Sample, names: list[str]) -> Example:
    case = sample.case
    finds = np.array([[hit.finds(target) for hit in sample.found] for target in case.targets], dtype=bool)
    worth = np.array([1.0] * len(case.relevant) + [0.5] * len(case.secondary))
    worth *= STAGES[sample.stage] * SUITE_WEIGHTS[case.suite] / worth.sum()
    if case.language == "zh":
        worth /= 2
    reachable = finds.any(axis=1)
    return Example(table_of(sample.features, names, len(sample.found)), finds[reachable], worth[reachable])


def fit(samples: Sequence[Sample], names: list[str]) -> Weights:
    examples = [_example(sample, names) for sample in samples if sample.case.targets and sample.found]
    hidden, output, direct = train([example for example in examples if len(example.finds)])
    rounded = (np.round(array.astype(float), 4).tolist() for array in (hidden, output, direct))
    return Weights(names, *rounded, repeat_penalty=REPEAT_PENALTY, doubt={})


def outcome(sample: Sample, ranker: Ranker) -> Outcome:
    if not sample.found:
        return Outcome(sample.case, [], True)
    order, _ = ranker.order(ranker.scores(sample.features, len(sample.found)), sample.files)
    return Outcome(sample.case, [sample.found[at] for at in order[:10]], False)


def folds_of(samples: Sequence[Sample]) -> dict[str, int]:
    """Repositories that several suites share come first, so that they are spread evenly."""
    suites_of = {}
    for sample in samples:
        suites_of.setdefault(sample.case.repository, set()).add(sample.case.suite)
    ordered = sorted(suites_of, key=lambda name: (suites_of[name] == {"public"}, name))
    return {name: number % FOLDS for number, name in enumerate(ordered)}


def main() -> None:
    parser = suites.arguments(__doc__)
    parser.add_argument("--write", action="store_true", help="fit on everything and replace the weights")
    parser.add_argument("--no-embedding", action="store_true", help="make do with the vectors that exist")
    options = parser.parse_args()
    samples = collect(list(suites.cases(options.suites, options.checkouts)), not options.no_embedding)
    names = list(dict.fromkeys(name for sample in samples for name in sample.features))
    folds = folds_of(samples)
    rankers = [
        Ranker(fit([s for s in samples if folds[s.case.repository] != fold], names)) for fold in range(FOLDS)
    ]
    for stage in STAGES:
        held_out = [outcome(s, rankers[folds[s.case.repository]]) for s in samples if s.stage == stage]
        suites.show(f"Out of fold, {stage}", held_out)
    if options.write:
        WEIGHTS_PATH.write_bytes(msgspec.json.encode(fit(samples, names)) + b"\n")


if __name__ == "__main__":
    main()
