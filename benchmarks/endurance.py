"""What a process holds after many edits, through each way in, under a limit of 256 open files.

    python benchmarks/endurance.py [--edits N] [--way WAY] [--checkout DIR] [--pause SECONDS] [--model]

Each edit replaces a function and its caller, and is followed by a search. Every 10th also asks for usages,
every 50th switches branches and every 100th runs Cypher. Answers are checked against `git grep`.
With `--checkout`, the edits go into the files of a clone of it; 720 are an hour's, at one in 5 seconds.
`watch` waits for edits to pause, so it is asked after every 10th. It fails if a target is missed.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from product import Machine, Project, eventually
from reliability import limit_open_files, word
from shop import many_files
from stand_in import StandIn
from ways_in import WAYS, Usage, Way

from codewhere import load_settings

MOST_DESCRIPTORS = 100
MOST_GROWTH = 1.15
WARM_EDITS = 100
EDITED_FILES = 20
BRANCHES = 4

_SCRIPT = "\nexport function {0}() {{ return 1 }}\nexport function {1}() {{ return {0}() }}\n"
FUNCTION_AND_CALLER = {
    ".py": "\ndef {0}(): return 1\ndef {1}(): return {0}()\n",
    ".go": "\nfunc {0}() int {{ return 1 }}\nfunc {1}() int {{ return {0}() }}\n",
    ".rs": "\nfn {0}() -> i32 {{ 1 }}\nfn {1}() -> i32 {{ {0}() }}\n",
    **dict.fromkeys((".js", ".ts", ".tsx"), _SCRIPT),
}


class Editor:
    """Plays a person at work: saves in place or by renaming, commits, and goes from branch to branch."""

    def __init__(self, project: Project, paths: list[str]) -> None:
        self._project, self._rng = project, random.Random(0)
        self._originals = {
            path: (project.path / path).read_bytes() for path in self._rng.sample(paths, EDITED_FILES)
        }
        self._names: dict[tuple[int, str], str] = {}  # by branch and path
        self._branch = self._edits = 0
        for branch in range(1, BRANCHES):  # each lacks another tenth of the files
            project.git("checkout", "-qB", f"trial{branch}")
            others = sorted(set(paths) - self._originals.keys())
            project.write(dict.fromkeys(self._rng.sample(others, len(others) // 10))).commit()
            project.git("checkout", "-q", "--detach", "HEAD~")
        project.git("checkout", "-qB", "trial0")

    def edit(self) -> list[str]:
        """Returns the new function's name, and that of the one it replaces."""
        self._edits += 1
        path, name = self._rng.choice(list(self._originals)), word(2 * self._edits)
        added = FUNCTION_AND_CALLER[Path(path).suffix].format(name, word(2 * self._edits + 1))
        saved_as = f"{path}.tmp" if self._rng.random() < 0.3 else path
        self._project.write({saved_as: self._originals[path] + added.encode()})
        (self._project.path / saved_as).replace(self._project.path / path)
        old, self._names[self._branch, path] = self._names.get((self._branch, path)), name
        return [name, *filter(None, [old])]

    def switch(self) -> list[str]:
        """Returns a name from the branch that is entered, if it has one."""
        self._project.commit()
        self._branch = (self._branch + self._rng.randrange(1, BRANCHES)) % BRANCHES
        self._project.git("checkout", "-q", f"trial{self._branch}")
        return [name for (branch, _), name in self._names.items() if branch == self._branch][:1]

    def places(self, name: str) -> list[tuple[str, int]]:
        """Where the name stands on disk: its definition and then its use, or nowhere."""
        command = ["git", "--literal-pathspecs", "grep", "-nzw", name, "--", *self._originals]
        found = subprocess.run(command, cwd=self._project, capture_output=True, encoding="utf-8").stdout
        return [(path, int(line)) for path, line, _ in (row.split("\0") for row in found.splitlines())]


def settled(ask, question: str) -> dict:
    """`indexing` is no answer, and says to ask again."""
    return eventually(lambda: (reply := ask(question))["status"] != "indexing" and reply, 600)


def faults(way: Way, editor: Editor, name: str, number: int) -> Iterator[str]:
    places = editor.places(name)
    reply = settled(way.search, name)
    hits = [hit for hit in reply.get("results", ()) if hit["symbol"] == name]
    found = [(hit["path"], int(hit["lines"].partition("-")[2])) for hit in hits]
    if reply["status"] == "error" or found != places[:1]:
        yield f"search for {name}, which is at {places}: {reply}"
    if number % 10 == 0 and places:
        reply = settled(way.usages, name)
        if [usage["path"] for usage in reply.get("usages", ())] != [places[1][0]]:
            yield f"usages of {name}, which is at {places}: {reply}"
    if number % 100 == 0:
        reply = settled(way.cypher, f"MATCH ()-[:CALLS]->(f {{name: '{name}'}}) RETURN count(*) AS calls")
        if reply.get("results") != [{"calls": len(places[1:])}]:
            yield f"Cypher on {name}, which is at {places}: {reply}"


def project_for(machine: Machine, checkout: Path | None) -> tuple[Project, list[str]]:
    """With its indexed source files."""
    if checkout:
        subprocess.run(["git", "clone", "-q", checkout, machine.folder / "shop"], check=True)
    project = machine.project() if checkout else machine.project(many_files(100, functions=3)).commit()
    with machine.engine(project) as engine:
        engine.index()
        sources = [
            path for path in project.git("ls-files").split() if Path(path).suffix in FUNCTION_AND_CALLER
        ]
        return project, [path for path in sources if engine.why(path).indexed]


def endure(machine: Machine, way_name: str, options: argparse.Namespace) -> bool:
    project, paths = project_for(machine, options.checkout)
    editor, failures, samples = Editor(project, paths), 0, []
    with WAYS[way_name](machine, project) as way:
        for number in range(1, options.edits + 1):
            names = editor.edit()
            if number % 50 == 0:
                names += editor.switch()
            time.sleep(options.pause)
            if way_name != "watch" or number % 10 == 0:
                way.notice_edits()
                for fault in (fault for name in names for fault in faults(way, editor, name, number)):
                    failures += 1
                    print(f"       edit {number:,}: {fault[:400]}", flush=True)
            samples.append(Usage.of(way.process))
            if number == WARM_EDITS or number % max(WARM_EDITS, options.edits // 10) == 0:
                print(f"       {way_name}, edit {number:,}: {samples[-1]}", flush=True)
    most = Usage(*map(max, zip(*samples, strict=True)))
    growth = samples[-1].memory / samples[:WARM_EDITS][-1].memory
    met = not failures and most.descriptors <= MOST_DESCRIPTORS and growth <= MOST_GROWTH
    print(
        f"{'met   ' if met else 'MISSED'} {way_name}, {options.edits:,} edits: {failures} failures; "
        f"at most {most}; memory ends at {growth:.2f} times that at edit {WARM_EDITS}",
        flush=True,
    )
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--edits", type=int, default=10_000, metavar="N", help="default: 10000")
    parser.add_argument("--way", choices=WAYS, action="append", help="default: each in turn")
    parser.add_argument("--checkout", type=Path, metavar="DIR", help="default: 100 made-up files")
    parser.add_argument("--pause", type=float, default=0, metavar="SECONDS", help="after each edit")
    parser.add_argument("--model", action="store_true", help="the downloaded model, not a stand-in service")
    options = parser.parse_args()
    limit_open_files()
    met = True
    for way_name in options.way or WAYS:
        with (
            tempfile.TemporaryDirectory() as folder,
            StandIn() as service,
            closing(Machine(Path(folder))) as machine,
        ):
            if options.model:
                del machine.env["CODEWHERE_EMBEDDINGS"]
                machine.data.mkdir()
                (machine.data / "models").symlink_to(load_settings().data / "models")
            else:
                machine.env |= service.settings
            met &= endure(machine, way_name, options)
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
