"""Freshness, crashes, sharing and idling, measured on the real program.

    python benchmarks/reliability.py DJANGO_CHECKOUT [--edits N] [--kills N] [--switches N] [--only PART]

The checkout is copied, never changed. Vectors come from a stand-in service on loopback that hashes
its input, so that what is counted is what gets embedded and not a model's speed. It fails if a
target is missed. Every process runs under a limit of 256 open files; `endurance.py` reports what they hold.
"""

import argparse
import os
import random
import resource
import shutil
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

import psutil
from timing import cpu_seconds, wait_until_idle

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from product import Machine, Project, eventually
from shop import many_files
from stand_in import StandIn

from codewhere.engine.replies.base import Answer
from codewhere.workspace.scope import resolve_scope
from codewhere.workspace.sources import answer_from

LETTERS = str.maketrans("0123456789", "bcdfghjklm")
OPEN_FILES = 256


class Figure(NamedTuple):
    text: str
    met: bool = True


def word(number: int) -> str:
    """A name that shares no part with any other."""
    return f"q{number:06}".translate(LETTERS)


def limit_open_files() -> None:
    """To macOS's default, here and in every process that this one starts. None of them can raise it."""
    resource.setrlimit(resource.RLIMIT_NOFILE, (OPEN_FILES, OPEN_FILES))


def edits(machine: Machine, options: argparse.Namespace) -> Iterator[Figure]:
    """Each edit replaces a function. The next search must show the new one on its line, and not the old."""
    project, rng = machine.project(many_files(100, functions=3)), random.Random(0)
    names: dict[int, str] = {}
    faults: Counter[str] = Counter()
    waits = []
    with ExitStack() as stack:
        servers = [stack.enter_context(machine.serve("--format", "json", cwd=project)) for _ in range(3)]
        for number in range(options.edits):
            slot, line = rng.randrange(20), rng.randrange(1, 9)
            path, old, names[slot] = f"part{slot}/edited.py", names.get(slot), word(number)
            text = "\n" * (line - 1) + f"def {names[slot]}(): ...\n"
            if rng.random() < 0.3:  # as editors save
                project.write({f"{path}.tmp": text})
                os.replace(project.path / f"{path}.tmp", project.path / path)
            else:
                project.write({path: text})
            started = time.perf_counter()
            reply = rng.choice(servers).json("search_code", query=f"{names[slot]} {old or ''}")
            waits.append(time.perf_counter() - started)
            hits = {(hit["path"], hit["lines"], hit["symbol"]) for hit in reply.get("results", ())}
            faults["errors"] += reply["status"] in ("error", "indexing")
            shows_new = (path, f"{line}-{line}", names[slot]) in hits
            faults["stale"] += not shows_new or any(symbol == old for *_, symbol in hits)
        faults["errors"] += len(servers[0].log.read_text().splitlines())
    yield Figure(
        f"{options.edits:,} edits, 3 servers: {faults['stale']} stale answers, {faults['errors']} errors; "
        f"median answer {statistics.median(waits) * 1000:.0f} ms",
        not faults.total(),
    )


def kills(machine: Machine, options: argparse.Namespace) -> Iterator[Figure]:
    """`index` is killed at a random moment after its job began, and then another process finishes."""
    service, rng = options.service, random.Random(0)
    machine.env |= service.settings | {"CODEWHERE_BATCH_SIZE": "8"}
    files = many_files(30, functions=4)
    versions = [files, {path: text.replace("total", "price") for path, text in list(files.items())[5:]}]
    project = machine.project()

    def switch(version: int) -> None:
        shutil.rmtree(project)
        machine.project(versions[version])

    def state(engine) -> object:
        engine.index(name="shop")
        status = engine.status()
        searches = [engine.search(query, 30) for query in ("the order total", "the price of a ledger")]
        edges = status.graph_db.total_relationships
        return status.repositories[0].snapshot, status.code_db, status.skipped, edges, searches

    clean = []
    for version in (0, 1):
        switch(version)
        clean.append(state(machine.engine(project, {"CODEWHERE_HOME": f"{machine.data}-{version}"})))
    survivor, version = machine.engine(project), 0
    moments: Counter[str] = Counter()
    lasted: dict[str, float] = {}
    different = 0
    while moments.total() < options.kills:
        stage = ("building", "updating", "embedding")[moments.total() % 3]
        if stage != "updating":
            survivor.clear()
        switch(version := 1 - version)
        if stage == "embedding":
            survivor.index(vectors=False)
        victim = machine.start("index", *["--no-vectors"] * (stage != "embedding"), cwd=project)
        eventually(lambda victim=victim: victim.poll() is not None or any(machine.data.glob("locks/job-*")))
        if stage not in lasted:  # one whole run shows how long the stage takes
            started = time.monotonic()
            victim.wait()
            lasted[stage] = time.monotonic() - started
        else:
            # Python's start-up fills the first half of a stage, so later moments get more of the kills.
            time.sleep(lasted[stage] * rng.random() ** 0.5)
            victim.kill()
        victim.communicate()
        moments[stage] += victim.returncode != 0
        lasted[stage] *= 1.02 if victim.returncode else 0.9  # follows the machine's speed
        still_open = survivor.workspace.jobs.open(project.root)
        different += bool(still_open) or state(survivor) != clean[version]
    spread = ", ".join(f"{count} {stage}" for stage, count in moments.items())
    yield Figure(f"{options.kills} kills ({spread}): {different} differ from a clean build", not different)


def timed(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def django(machine: Machine, options: argparse.Namespace) -> Iterator[Figure]:
    service = options.service
    service.dimensions = 384
    machine.env |= service.settings
    shutil.copytree(options.django, machine.folder / "first", ignore=shutil.ignore_patterns(".git"))
    first = machine.project(name="first").commit()
    first.git("worktree", "add", "-q", "../second")

    def search(folder: Path) -> None:
        assert machine.run("search", "where is the session cookie signed", cwd=folder).status == 0

    cold = timed(lambda: search(first.path))
    assert machine.run("index", cwd=first).status == 0
    first_size, embedded = size_of(machine.data), len(service.texts)
    warm = timed(lambda: search(machine.folder / "second"))
    before = len(service.texts)
    assert machine.run("index", cwd=machine.folder / "second").status == 0
    again = [text for text in service.texts[before:] if "session cookie signed" not in text]
    yield Figure(
        f"first worktree searchable in {cold:.1f} s, second in {warm:.1f} s ({warm / cold:.2f} times); "
        f"{embedded:,} texts embedded for the first, {len(again)} for the second",
        warm <= cold / 4 and not again,
    )
    machine.run("clear", cwd=machine.folder / "second")

    with machine.serve("--format", "json", cwd=first) as server:
        yield from switches(machine, first, server, options.switches, first_size)
        eventually(lambda: server.json("get_indexing_status")["code_db"]["vector_coverage"] == 1)
        yield idling(options.idle)


def switches(machine: Machine, project: Project, server, count: int, first_size: int) -> Iterator[Figure]:
    """Each branch is new, and differs from the main one in 50 files."""
    rng, sources = random.Random(0), sorted(project.git("ls-files", "django/*.py").split())
    main, largest, stale = project.git("branch", "--show-current").strip(), 0, 0
    for number in range(count):
        if number % 2:
            project.git("checkout", "-q", main)
        else:
            project.git("checkout", "-qb", f"branch{number}")
            for path in rng.sample(sources, 50):
                with (project.path / path).open("a") as file:
                    file.write(f"\n\ndef {word(number)}(): ...\n")
            project.git("commit", "-qam", "Change")
        reply = server.json("search_code", query=word(number - number % 2))
        stale += any(hit["symbol"] == word(number - number % 2) for hit in reply["results"]) == number % 2
        largest = max(largest, size_of(machine.data))
    last = size_of(machine.data)
    yield Figure(
        f"{count} branch switches: data folder {first_size / 1e6:.0f} MB, then {last / 1e6:.0f} MB "
        f"({last / first_size:.2f} times; at most {largest / first_size:.2f}); {stale} stale answers",
        last <= 1.5 * first_size and not stale,
    )


def idling(seconds: int) -> Figure:
    (server,) = (child for child in psutil.Process().children() if "serve" in child.cmdline())
    # The last switch may still be being linked. A server that never rests is measured all the same.
    wait_until_idle(server, 60)
    before = cpu_seconds(server)
    time.sleep(seconds)
    share = (cpu_seconds(server) - before) / seconds
    return Figure(f"idle server, over {seconds} s: {share:.2%} of a core", share < 0.005)


def large(machine: Machine, options: argparse.Namespace) -> Iterator[Figure]:
    paths = (f"a{number // 1000}/b{number // 10}/m{number}.py" for number in range(options.files))
    project = machine.project({path: f"def {word(at)}(x):\n    return x\n" for at, path in enumerate(paths)})
    engine = machine.engine(project, resident=True)
    eventually(lambda: engine.search(word(0)).status != "indexing", 600)
    waits = []
    for number in range(options.files, options.files + 21):
        time.sleep(0.1)
        project.write({"a0/b0/m0.py": f"def {word(number)}(): ...\n"})
        started = time.perf_counter()
        assert engine.search(word(number)).results[0].symbol == word(number)
        waits.append(time.perf_counter() - started)
    (repository,) = resolve_scope(engine.workspace).local
    checks = [
        timed(lambda: answer_from(engine.workspace, [repository], lambda _: Answer(), Answer()))
        for _ in range(999)
    ]
    yield Figure(
        f"{options.files:,} files: an edit is visible in {statistics.median(waits) * 1000:.0f} ms; "
        f"with no change, the check takes {statistics.median(checks) * 1000:.3f} ms (medians)",
        statistics.median(waits) < 0.2,
    )


PARTS = {part.__name__: part for part in (edits, kills, django, large)}
# Parts that only count faults run side by side. Those that are timed have the machine to themselves.
TURNS = (("edits", "kills"), ("django",), ("large",))


def run(name: str, options: argparse.Namespace) -> bool:
    """Print the part's figures, and return whether all met their targets."""
    started, met = time.monotonic(), True
    with (
        tempfile.TemporaryDirectory() as folder,
        StandIn() as options.service,
        closing(Machine(Path(folder))) as machine,
    ):
        for figure in PARTS[name](machine, options):
            print(f"{'met   ' if figure.met else 'MISSED'} {figure.text}", flush=True)
            met &= figure.met
    print(f"       ({name} took {time.monotonic() - started:.0f} s)", flush=True)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("django", type=Path)
    for name, default in {
        "edits": 10_000,
        "kills": 200,
        "switches": 100,
        "idle": 120,
        "files": 50_000,
    }.items():
        parser.add_argument(f"--{name}", type=int, default=default, metavar="N", help=f"default: {default}")
    parser.add_argument("--only", choices=PARTS, action="append")
    options = parser.parse_args()
    limit_open_files()
    met = []
    for turn in TURNS:
        with ProcessPoolExecutor(len(turn)) as pool:
            names = [name for name in turn if name in (options.only or PARTS)]
            met += pool.map(run, names, [options] * len(names))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
