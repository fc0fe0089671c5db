"""Time codewhere beside its peers on one repository, in one run. The repository is copied, never changed.

semble takes its model from SEMBLE_MODEL_NAME, which must be a folder: nothing is downloaded.
"""

import argparse
import itertools
import random
import re
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from timing import CODEWHERE, Command, Cost, Server, environment, in_turns, run

BARE_SERVER = "from mcp.server.mcpserver import MCPServer; MCPServer('bare').run()"
QUESTIONS = [
    f"{opening} {subject} {ending}"
    for opening, ending in (("where is", "checked"), ("how is", "built"), ("what happens when", "is missing"))
    for subject in (
        "the session cookie", "a password", "the request path", "an uploaded file", "the cache key",
        "a database connection", "the time zone", "a template", "an error message", "the configuration",
    )
]  # fmt: skip

Row = tuple[str, float, str, float, str]  # what, ours, the peer's name, the peer's, unit


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.scratch = options, scratch
        self.root = Path(shutil.copytree(options.repository, scratch / "repository", symlinks=True))
        self._homes = itertools.count()
        self.env = self.new_home()
        sources = sorted(
            path for path in self.root.rglob("*.[pt][ys]") if "test" not in str(path.relative_to(self.root))
        )
        pattern = re.compile(r"(?:def|class|function) (\w{8,})")
        defined = [
            (path, name) for path in sources for name in pattern.findall(path.read_text(errors="ignore"))
        ]
        self.definitions = random.Random(0).sample(defined, 30)

    def new_home(self) -> dict[str, str]:
        return environment(self.scratch / f"home-{next(self._homes)}", self.options.models)

    def from_nothing(self, *commands: Command) -> list[Cost]:
        """The commands take turns, each time with an empty home. Watching memory slows them, so is apart."""

        def build(command: Command, *, memory: bool) -> Cost:
            shutil.rmtree(self.root / ".codegraph", ignore_errors=True)  # both graph peers keep this
            return run(command, self.root, self.new_home(), memory=memory)

        peaks = [build(command, memory=True).megabytes for command in commands]
        rounds = [
            [build(each, memory=False).seconds for each in commands] for _ in range(self.options.builds)
        ]
        return list(map(Cost, map(statistics.median, zip(*rounds, strict=True)), peaks))

    def after_edits(self, *commands: Callable[[str], Command]) -> list[float]:
        """Add a function to a file, then run each command. The median of each, over several files."""
        seconds = []
        for path, name in self.definitions[:9]:
            added = f"added_{time.monotonic_ns()}"
            with path.open("a") as file:
                file.write(
                    f"\n\ndef {added}():\n    pass\n"
                    if path.suffix == ".py"
                    else f"\nfunction {added}() {{}}\n"
                )
            time.sleep(0.3)
            seconds.append([run(command(name), self.root, self.env).seconds for command in commands])
        return [statistics.median(column) for column in zip(*seconds, strict=True)]

    def searching(self) -> Iterator[Row]:
        def ours(query: str) -> Command:
            return [CODEWHERE, "search", query]

        def theirs(query: str) -> Command:
            return [self.options.semble, "search", "-k", "10", query]

        first, peer = self.from_nothing(ours(QUESTIONS[0]), theirs(QUESTIONS[0]))
        yield (
            "First answer from nothing (our vectors follow later)",
            first.seconds,
            "semble",
            peer.seconds,
            "s",
        )
        yield "Peak memory of that build, all processes", first.megabytes, "semble", peer.megabytes, "MB"
        if self.options.vectors:
            run([CODEWHERE, "vectors", "import", self.options.vectors.resolve()], self.root, self.env)
        run([CODEWHERE, "index"], self.root, self.env)
        run(theirs(QUESTIONS[0]), self.root, self.env)
        both = in_turns(
            [lambda query, c=c: run(c(query), self.root, self.env) for c in (ours, theirs)], QUESTIONS[::3], 1
        )
        yield "`search` in a new process, with vectors", both[0], "semble", both[1], "s"
        yield from self.serving()
        both = self.after_edits(lambda _: ours(QUESTIONS[1]), lambda _: theirs(QUESTIONS[1]))
        yield "`search` in a new process, after one file changed", both[0], "semble", both[1], "s"

    def serving(self) -> Iterator[Row]:
        names = [name for _, name in self.definitions]
        with (
            Server([CODEWHERE, "serve"], self.root, self.env) as ours,
            # semble is timed at its best: after a build, it does not check the disk for thrice as long.
            Server([self.options.semble], self.root, self.new_home()) as theirs,
        ):
            asks = [
                lambda query: ours.call("search_code", query=query),
                lambda query: theirs.call("search", query=query, repo=str(self.root), top_k=10),
            ]
            in_turns(asks, ["warm up the server", "warm_up", "and once more"], 3)
            time.sleep(2)
            for what, queries in (("name", names), ("question", QUESTIONS)):
                both = in_turns(asks, queries, 10)
                yield f"MCP search for a {what}", 1000 * both[0], "semble", 1000 * both[1], "ms"
        starts: list[list[float]] = [[], []]
        for _ in range(5):
            for seconds, command in zip(
                starts, ([CODEWHERE, "serve"], [sys.executable, "-P", "-c", BARE_SERVER]), strict=True
            ):
                with Server(command, self.root, self.env) as server:
                    seconds.append(server.start_seconds)
        yield (
            "Answering `initialize`",
            statistics.median(starts[0]),
            "the bare SDK",
            statistics.median(starts[1]),
            "s",
        )

    def linking(self) -> Iterator[Row]:
        what, index = "From nothing to a complete graph", [CODEWHERE, "index", "--no-vectors"]
        build = [self.options.optave, "build", "."]
        known = {"@colbymchenry/codegraph": [self.options.codegraph, "init", "."], "@optave/codegraph": build}
        peers = {name: command for name, command in known.items() if command[0]}
        ours, *theirs = self.from_nothing(index, *peers.values())
        for name, cost in zip(peers, theirs, strict=True):
            yield what, ours.seconds, name, cost.seconds, "s"
            yield "Peak memory of that build", ours.megabytes, name, cost.megabytes, "MB"
        if self.options.optave:
            run(index, self.root, self.env)
            both = self.after_edits(lambda name: [CODEWHERE, "usages", name], lambda _: build)
            yield "`usages`, after one file changed", both[0], "@optave/codegraph's update", both[1], "s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="with Python or TypeScript in it")
    parser.add_argument("models", type=Path, help="the `models` folder of a data folder")
    parser.add_argument("--semble", help="semble's program")
    parser.add_argument("--optave", help="@optave/codegraph's program")
    parser.add_argument("--codegraph", help="@colbymchenry/codegraph's program")
    parser.add_argument(
        "--vectors", type=Path, help="from `codewhere vectors export`, to spare the embedding"
    )
    parser.add_argument("--builds", type=int, default=3, help="runs of each build from nothing")
    options = parser.parse_args()
    print("| | codewhere | peer | | ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        parts = [bench.searching()] * bool(options.semble) + [bench.linking()] * bool(
            options.optave or options.codegraph
        )
        for what, ours, peer, theirs, unit in itertools.chain(*parts):
            own, other = (f"{float(f'{figure:.3g}'):,g} {unit}" for figure in (ours, theirs))
            print(f"| {what} | {own} | {peer} | {other} | {ours / theirs:.2f} |", flush=True)


if __name__ == "__main__":
    main()
