"""Time this version beside another one on one repository, in one run and without vectors."""

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import psutil
from peers import QUESTIONS, Bench
from timing import CODEWHERE, Server, in_turns, run, wait_until_idle

Row = tuple[str, list[float], str]  # what, the figure of each version, unit


class BenchWithoutVectors(Bench):
    def new_home(self) -> dict[str, str]:
        return super().new_home() | {"CODEWHERE_EMBEDDINGS": "off"}


def building(bench: Bench, programs: list[str]) -> Iterator[Row]:
    for what, arguments in (("first answer", ["search", QUESTIONS[0]]), ("complete graph", ["index"])):
        costs = bench.from_nothing(*([program, *arguments] for program in programs))
        yield f"From nothing to the {what}", [cost.seconds for cost in costs], "s"
        yield "Peak memory of that build", [cost.megabytes for cost in costs], "MB"


def asking(bench: Bench, programs: list[str]) -> Iterator[Row]:
    """Each version has a data folder of its own, since a later one deletes an earlier one's index."""
    versions = [(program, bench.new_home()) for program in programs]
    for program, env in versions:
        run([program, "index"], bench.root, env)
    commands = [
        lambda query, program=program, env=env: run([program, "search", query], bench.root, env)
        for program, env in versions
    ]
    yield "`search` in a new process", in_turns(commands, QUESTIONS[::2], 1), "s"
    names = [name for _, name in bench.definitions]
    with ExitStack() as stack:
        servers = [stack.enter_context(Server([each, "serve"], bench.root, env)) for each, env in versions]
        for server in servers:
            server.call("search_code", query="warm up the server")
            wait_until_idle(psutil.Process(server.process.pid), 20)
        for what, tool, parameter, inputs in (
            ("search for a name", "search_code", "query", names),
            ("search for a question", "search_code", "query", QUESTIONS),
            ("usages", "find_usages", "symbol_name", names),
        ):
            calls = [
                lambda given, server=server, tool=tool, parameter=parameter: server.call(
                    tool, **{parameter: given}
                )
                for server in servers
            ]
            yield f"MCP {what}", [1000 * seconds for seconds in in_turns(calls, inputs, 10)], "ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="with Python or TypeScript in it")
    parser.add_argument("other", help="the other version's program")
    parser.add_argument("--builds", type=int, default=3, help="runs of each build from nothing")
    parser.set_defaults(models=None)
    options = parser.parse_args()
    programs = [CODEWHERE, options.other]
    print("| | this version | the other | ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        bench = BenchWithoutVectors(options, Path(scratch))
        for part in (building, asking):
            for what, (ours, theirs), unit in part(bench, programs):
                print(
                    f"| {what} | {ours:.3g} {unit} | {theirs:.3g} {unit} | {ours / theirs:.2f} |", flush=True
                )


if __name__ == "__main__":
    main()
