"""The median time of every command, MCP tool and route of the web page, warm, on a copy of one repository.

A command is a new process. Each run of a request asks about another symbol, so no reply comes from a cache.
Left out: `watch`, `serve` and `ui` themselves, which do not end, and adding or removing a dependency, which
takes as long as for any folder of its size.
"""

import argparse
import http.client
import json
import random
import re
import secrets
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from peers import QUESTIONS
from timing import CODEWHERE, Server, environment, run

COMMAND_RUNS, REQUEST_RUNS = 3, 9
SECONDS_A_ROW = 0.5  # after which a slow one is not repeated
CYPHER = "MATCH (a)-[:CALLS]->(b:Function) WHERE b.name = '{name}' RETURN a.name LIMIT 20"


class Request(NamedTuple):
    """Ways to ask the same thing. `{name}` and the like are filled in from a call in the repository."""

    what: str
    command: tuple[str, ...] = ()
    tool: tuple[str, dict] | None = None
    route: tuple[str, dict] | None = None


def asking(what: str, query: str) -> Request:
    return Request(what, ("search", query), ("search_code", {"query": query}), ("search", {"query": query}))


REQUESTS = (
    asking("A name", "{name}"),
    asking("A question", "{question}"),
    asking("One definition", "{path}:{line}"),
    Request("Exact text", ("search", "--match", "text", "{name}"),
            ("search_code", {"query": "{name}", "match": "text"})),
    Request("Overview", ("overview",), ("get_overview", {}), ("overview", {})),
    Request("Routes", ("routes",), route=("routes", {})),
    Request("Unused code", ("unused",), ("find_unused", {}), ("unused", {})),
    Request("Outline", ("outline", "{path}"), ("get_symbols", {"file_path": "{path}"})),
    Request("Usages", ("usages", "{symbol}"), ("find_usages", {"symbol_name": "{symbol}"})),
    Request("Uses", ("uses", "{caller}"), ("find_dependencies", {"symbol_name": "{caller}"})),
    Request("Impact of a symbol", ("impact", "{symbol}")),
    Request("Impact of a diff", ("impact", "--diff"), ("find_impact", {})),
    Request("Trace", ("trace", "{caller}", "{symbol}"),
            ("trace_calls", {"source": "{caller}", "target": "{symbol}"})),
    Request("Cypher", ("cypher", CYPHER), ("query_graph", {"cypher_query": CYPHER}),
            ("cypher", {"query": CYPHER})),
    Request("A symbol's surroundings", route=("surroundings", {"symbol": "{symbol}"})),
    Request("A file", route=("file", {"path": "{path}"})),
    Request("Highlighting", route=("highlight", {"pieces": [["python", "def f(x):\n    return x\n" * 50]]})),
    Request("Skipped files", route=("skipped", {})),
    Request("Why a file is indexed", ("status", "--why", "{path}"),
            route=("skipped", {"containing": "{path}"})),
    Request("Status", ("status",), ("get_indexing_status", {}), ("status", {})),
    Request("Watcher", tool=("get_watcher_status", {})),
    Request("Health", ("doctor",), ("health_check", {})),
    Request("Jobs", ("jobs",), ("list_indexing_jobs", {})),
    Request("One job", ("jobs", "{job}"), ("get_job_status", {"job_id": "{job}"})),
    Request("Cancel, too late", ("jobs", "{job}", "--cancel"), ("cancel_indexing_job", {"job_id": "{job}"}),
            ("cancel", {"job_id": "{job}"})),
    Request("Detect dependencies", ("deps", "detect"), ("detect_dependencies", {}),
            ("dependencies", {"path": "{root}"})),
    Request("List dependencies", ("deps", "list"), ("list_indexed_dependencies", {})),
    Request("Named repositories", ("repos",)),
    Request("Install, as a dry run", ("install", "cursor", "--dry-run")),
    Request("Uninstall, as a dry run", ("uninstall", "cursor", "--dry-run")),
    Request("Version", ("--version",)),
    Request("Refresh (a server only starts it)", ("index",), ("index_repository", {"host_path": "{root}"}),
            ("index", {})),
)  # fmt: skip
VECTORS = (
    Request("Write vectors", ("vectors", "export", "{root}.vectors")),
    Request("Read vectors", ("vectors", "import", "{root}.vectors")),
)
COMPACT = (
    Request("Compact search", tool=("code_search", {"query": "{question}"})),
    Request("Compact outline", tool=("code_outline", {"path": "{path}"})),
    Request("Compact status", tool=("index_status", {})),
    Request("Compact refresh", tool=("code_index", {"path": "{root}"})),
)
EDGES = Request("All edges (once)", ("export", "edges"))
CLEAR = Request("Clear (once; the tool finds an index of the text alone)", ("clear",), ("clear_index", {}))


class Http:
    """One kept connection to a server of ours on this machine."""

    def __init__(self, port: int, key: str) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", port)
        self._headers = {
            "Authorization": f"Bearer {key}",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": "2025-11-25",
        }

    def call(self, tool: str, **arguments: object) -> None:
        params = {"name": tool, "arguments": arguments}
        result = self._post("/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
        if result["result"].get("isError"):
            sys.exit(f"{tool} failed: {result}")

    def route(self, name: str, **arguments: object) -> None:
        self._post(f"/api/{name}", arguments)

    def close(self) -> None:
        self._connection.close()

    def _post(self, path: str, body: dict) -> dict:
        self._connection.request("POST", path, json.dumps(body).encode(), self._headers)
        response = self._connection.getresponse()
        if response.status != 200:
            sys.exit(f"{path} failed: {response.read().decode()}")
        return json.load(response)


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.root = scratch.resolve() / "repository"
        shutil.copytree(options.repository, self.root, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        self.env = environment(scratch / "home", options.models)
        self.env["CODEWHERE_HTTP_KEY"] = secrets.token_urlsafe()
        if options.no_vectors:
            self.env["CODEWHERE_EMBEDDINGS"] = "off"
        settings = ("user.name=benchmark", "user.email=", "gc.auto=0", "core.compression=0")
        git = ["git", *(part for setting in settings for part in ("-c", setting))]
        for arguments in (["init"], ["add", "."], ["commit", "-m", "All files"]):
            run([*git, *arguments], self.root, self.env)
        if options.vectors:
            self.command("vectors", "import", str(options.vectors.resolve()))
        self.command("index")
        start = time.perf_counter()
        exported = self.command(*EDGES.command)
        self.cells = {EDGES.what: {"command": time.perf_counter() - start}}
        self.subjects = self._subjects(exported)
        self._change(self.subjects[0])
        self.command("index")

    def command(self, *arguments: str) -> bytes:
        done = subprocess.run([CODEWHERE, *arguments], cwd=self.root, env=self.env, capture_output=True)
        if done.returncode > 1:  # 1 is an empty answer
            sys.exit(f"{' '.join(arguments)} failed: {(done.stdout + done.stderr).decode()}")
        return done.stdout

    def _subjects(self, exported: bytes) -> list[dict[str, object]]:
        calls = {}
        for edge in map(json.loads, exported.splitlines()):
            if edge["type"] == "CALLS" and edge["target_path"]:
                calls[edge["target_path"], edge["target_line"]] = edge
        if not calls:
            sys.exit("The repository has no calls to ask about.")
        job = json.loads(self.command("jobs", "--json"))["jobs"][0]["job_id"]
        edges = random.Random(0).sample(list(calls.values()), min(len(calls), REQUEST_RUNS + 1))
        return [
            {
                "root": self.root,
                "job": job,
                "question": question,
                "name": edge["name"],
                "path": edge["target_path"],
                "line": edge["target_line"],
                "symbol": f"{edge['target_path']}:{edge['target_line']}",
                "caller": f"{edge['path']}:{edge['line']}",
            }
            for edge, question in zip(edges, QUESTIONS[::3], strict=False)
        ]

    def _change(self, subject: dict) -> None:
        """Give the diff one changed function, and move no line."""
        file = self.root / subject["path"]
        lines = file.read_bytes().split(b"\n")
        lines[subject["line"] - 1] = lines[subject["line"] - 1].replace(b"(", b"( ", 1)
        file.write_bytes(b"\n".join(lines))

    def record(self, request: Request, column: str, work: Callable[[dict], object], runs: int) -> None:
        seconds: list[float] = []
        for subject in self.subjects[1 : runs + 1]:
            start = time.perf_counter()
            work(subject)
            seconds.append(time.perf_counter() - start)
            if sum(seconds) > SECONDS_A_ROW:
                break
        self.cells.setdefault(request.what, {})[column] = statistics.median(seconds)

    def time_command(self, request: Request, runs: int = COMMAND_RUNS) -> None:
        def work(subject: dict) -> None:
            self.command(*(part.format_map(subject) for part in request.command))

        self.record(request, "command", work, runs)

    def time_server(self, column: str, send: Callable[..., object], requests: tuple[Request, ...]) -> None:
        ways = [(each, each.route if column == "web page" else each.tool) for each in requests]
        works = [(request, partial(_send, send, *way)) for request, way in ways if way]
        for question in QUESTIONS[1:15:3]:  # the first way is a search
            works[0][1](self.subjects[0] | {"name": question, "question": question})
        time.sleep(1)  # for what those began to load
        for request, work in works:
            work(self.subjects[0])
            self.record(request, column, work, REQUEST_RUNS)

    @contextmanager
    def listening(self, *arguments: str) -> Iterator[Http]:
        command = [CODEWHERE, *arguments]
        with subprocess.Popen(command, cwd=self.root, env=self.env, stderr=subprocess.PIPE) as server:
            try:
                port = int(re.search(rb"127\.0\.0\.1:(\d+)", server.stderr.readline())[1])
                with closing(Http(port, self.env["CODEWHERE_HTTP_KEY"])) as client:
                    yield client
            finally:
                server.terminate()


def _send(send: Callable[..., object], name: str, arguments: dict, subject: dict) -> None:
    send(name, **{k: v.format_map(subject) if isinstance(v, str) else v for k, v in arguments.items()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("models", type=Path, help="the `models` folder of a data folder")
    vectors = parser.add_mutually_exclusive_group()
    vectors.add_argument("--vectors", type=Path, help="from `codewhere vectors export`, to spare embedding")
    vectors.add_argument("--no-vectors", action="store_true", help="turn embeddings off")
    options = parser.parse_args()
    commands = [each for each in REQUESTS + VECTORS * (not options.no_vectors) if each.command]
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        for tools, requests in (("full", REQUESTS), ("compact", COMPACT)):
            with Server([CODEWHERE, "serve", "--tools", tools], bench.root, bench.env) as server:
                bench.time_server("stdio", server.call, requests)
            with bench.listening("serve", "--tools", tools, "--http", "0") as client:
                bench.time_server("HTTP", client.call, requests)
        with bench.listening("ui", "--no-open", "--port", "0") as client:
            bench.time_server("web page", client.route, REQUESTS)
        for request in commands:
            bench.time_command(request)
        bench.time_command(CLEAR, runs=1)
        with Server([CODEWHERE, "serve"], bench.root, bench.env) as server:
            server.call("search_code", query="warm_up")
            bench.record(CLEAR, "stdio", partial(_send, server.call, *CLEAR.tool), runs=1)
    columns = ("command", "stdio", "HTTP", "web page")
    print(f"| ms{', no vectors' * options.no_vectors} | names | {' | '.join(columns)} |\n{'|---' * 6}|")
    for request in (*REQUESTS, *VECTORS, *COMPACT, EDGES, CLEAR):
        if cells := bench.cells.get(request.what):
            ways = filter(None, (request.command, request.tool, request.route))
            names = ", ".join(dict.fromkeys(f"`{way[0]}`" for way in ways))
            times = (f"{1000 * cells[column]:,.1f}" if column in cells else "" for column in columns)
            print(f"| {request.what} | {names} | {' | '.join(times)} |")


if __name__ == "__main__":
    main()
