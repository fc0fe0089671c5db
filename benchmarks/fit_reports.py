"""Fit the second stage for bug reports on the suite `issues`, and report its figures out of fold.

CHECKOUTS has a git clone of each repository to use, under its name. Each report's revision is written to a
folder of its own under WORK, without any history. A report is also put to another repository, which has no
answer to it.
"""

import json
import os
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import mean

import fusion_fitting
import suites
from fusion_fitting import Recipe, Sample, hits_of, sample_of, source_of
from suites import Case, Found, Target
from training_data import tiny_corpus

from codewhere import Engine
from codewhere.search.fusion import reports
from codewhere.search.fusion.report_text import parse_report

# Few reports have each kind of pointer, and none has its fix in tests or prose.
PRIOR = dict.fromkeys(("in_tests", "in_prose", "in_data"), -3.0) | {"in_foreign": -1.5}
PRIOR |= dict.fromkeys(("frame", "inner_frame", "line", "path", "quotes_message", "quotes_code"), 0.8)
RECIPE = Recipe(decay=3.0, prior=PRIOR, lead=0.5, weak_share=0.05)


def cases(suites_folder: Path, checkouts: Path, work: Path, names: Sequence[str]) -> Iterator[Case]:
    for name in names:
        for label in json.loads((suites_folder / "issues/annotations" / f"{name}.json").read_text("utf-8")):
            if not (root := work / name / label["revision"]).exists():
                _check_out(checkouts / name, label["revision"], root)
            changed = label["changed"].items()
            targets = tuple(Target(path, line, line) for path, lines in changed for line in lines or [0])
            yield Case("issues", name, root, "", label["id"], "en", label["query"], "", targets, ())


def _check_out(clone: Path, revision: str, root: Path) -> None:
    """`git archive` would leave out what a project does not export, which is often its tests."""
    root.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as folder:
        env = os.environ | {"GIT_INDEX_FILE": os.path.join(folder, "index")}
        git = ["git", "-C", clone, "--work-tree", root.resolve()]
        subprocess.run([*git, "read-tree", revision], env=env, check=True)
        subprocess.run([*git, "checkout-index", "--all"], env=env, check=False)


def collect(asked: Sequence[Case]) -> Iterator[Sample]:
    for number, case in enumerate(asked):
        stranger = asked[(number + len(asked) // 2) % len(asked)]._replace(
            repository=case.repository, relevant=()
        )
        with Engine(case.root) as engine:
            source = source_of(engine)
            for each in (case, stranger) if number % 2 else (case,):
                report, corpus = parse_report(each.query), source.corpus
                if pool := reports.gather(corpus, report, [], corpus.alive, 30, source.similarities):
                    yield sample_of(corpus, each, "", 1.0, pool)
                tiny = tiny_corpus(corpus.snapshots[0], case)
                if pool := reports.gather(tiny, report, [], tiny.alive, 30, lambda _: None):
                    yield sample_of(tiny, each, "among a few files", 0.5, pool)


def searched(asked: Sequence[Case]) -> Iterator[tuple[Case, list[Found], bool]]:
    for case in asked:
        with Engine(case.root) as engine:
            reply = engine.search(case.query, 30, max_tokens=100_000)
        yield case, [Found(hit.path, *hit.span) for hit in reply.results], reply.status != "ready"


def show(outcomes: Iterable[tuple[Case, list[Found], bool]]) -> None:
    figures: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for case, hits, is_weak in outcomes:
        files, changed = list(dict.fromkeys(hit.path for hit in hits)), {each.path for each in case.targets}
        row = {"absent flagged": is_weak}
        if changed:
            row = {
                "first file": bool(changed.intersection(files[:1])),
                "all files in five": changed.issubset(files[:5]),
                "a line in ten": any(hit.finds(target) for hit in hits[:10] for target in case.targets),
                "doubted": is_weak,
            }
        for name, value in row.items():
            figures[case.repository][name].append(value)
            figures["~all"][name].append(value)
    for repository, columns in sorted(figures.items()):
        cells = (f"{name} {mean(each):.2f} (n={len(each)});" for name, each in columns.items())
        print(f"{repository.lstrip('~')}:", *cells)


def main() -> None:
    parser = suites.arguments(__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("repositories", nargs="+")
    parser.add_argument("--committed", action="store_true", help="ask the engine as it is, and fit nothing")
    parser.add_argument("--write", action="store_true", help="fit on everything and replace the weights")
    options = parser.parse_args()
    asked = list(cases(options.suites, options.checkouts, options.work, options.repositories))
    if options.committed:
        return show(searched(asked))
    samples = list(collect(asked))
    pairs = (pair for pair in fusion_fitting.out_of_fold(samples, RECIPE) if not pair[0].variant)
    show((sample.case, hits_of(sample, fusion), fusion.is_weak(sample.pool)) for sample, fusion in pairs)
    if options.write:
        fusion_fitting.write("reports", samples, RECIPE, __file__)
    return None


if __name__ == "__main__":
    main()
