"""Names 20 of the public suite's repositories, and asks each one's questions of it alone and of all.

Across repositories, a hit counts only if it is in the question's own. Use a scratch CODEWHERE_HOME.
"""

import statistics
import time
from collections.abc import Sequence

import suites
from suites import Case, Found

from codewhere import Engine
from codewhere.engine.replies.search import Hit

REPOSITORIES = 20


def found(case: Case, hits: Sequence[Hit]) -> list[Found]:
    return [
        Found(case.prefix + hit.path if hit.repo_name == case.repository else "", *hit.span) for hit in hits
    ]


def spread(seconds: list[float]) -> str:
    median, p95 = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
    return f"median {median * 1000:.1f} ms, p95 {p95 * 1000:.1f} ms"


def main() -> None:
    options = suites.arguments(__doc__).parse_args()
    cases = [
        case for case in suites.cases(options.suites, options.checkouts, ["public"]) if case.root.is_dir()
    ]
    roots = sorted({(case.repository, case.root) for case in cases})
    chosen = dict(roots[at * len(roots) // REPOSITORIES] for at in range(REPOSITORIES))
    cases = [case for case in cases if case.repository in chosen and case.targets]
    for name, root in chosen.items():
        with Engine(root) as engine:
            engine.index(name=name, download=print)

    with Engine(chosen[cases[0].repository], resident=True) as engine:
        state = engine.status("*")
        print(f"{len(state.repositories)} repositories, {state.index.total_chunks:,} chunks")
        print(f"{state.code_db.vector_coverage:.0%} with vectors, {len(cases)} questions")
        within = [found(case, engine.search(case.query, repo_name=case.repository).results) for case in cases]
        engine.search("warm up", repo_name="*")
        across, wall, processor = [], [], []
        for case in cases:
            started, used = time.perf_counter(), time.process_time()
            hits = engine.search(case.query, repo_name="*").results
            wall.append(time.perf_counter() - started)
            processor.append(time.process_time() - used)
            across.append(found(case, hits))

    for title, rankings in (("within each", within), ("across all", across)):
        print(f"NDCG@10 {title}: {statistics.mean(map(suites.ndcg, cases, rankings)):.3f}")
    leading = statistics.mean(bool(hits and hits[0].path) for hits in across)
    crowded_out = statistics.mean(not any(hit.path for hit in hits) for hits in across)
    print(f"first hit in the right repository: {leading:.3f}; none in it: {crowded_out:.3f}")
    print(f"a search of all, wall time: {spread(wall)}")
    print(f"a search of all, CPU time: {spread(processor)}")


if __name__ == "__main__":
    main()
