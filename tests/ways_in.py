"""Each way in to a process that keeps running, behind one interface, and what that process holds."""

from collections.abc import Callable
from contextlib import closing, contextmanager, suppress
from typing import NamedTuple

import msgspec
import psutil
from hosted import hosted
from served_page import Served


class Usage(NamedTuple):
    descriptors: int  # of the process, or of the worker that has more
    threads: int
    processes: int
    memory: int  # resident bytes of the process itself
    workers_memory: int

    @classmethod
    def of(cls, process: psutil.Process) -> "Usage":
        count = psutil.Process.num_handles if psutil.WINDOWS else psutil.Process.num_fds
        workers = []
        for child in process.children(recursive=True):
            with suppress(psutil.Error):  # it has just ended
                workers.append((count(child), child.memory_info().rss))
        return cls(
            max([count(process), *(descriptors for descriptors, _ in workers)]),
            process.num_threads(),
            1 + len(workers),
            process.memory_info().rss,
            sum(memory for _, memory in workers),
        )

    def __str__(self):
        return (
            f"{self.descriptors} descriptors, {self.threads} threads, {self.processes} processes, "
            f"{self.memory / 1e6:.0f} MB and {self.workers_memory / 1e6:.0f} MB in workers"
        )


class Way(NamedTuple):
    """Each question is answered with the reply's JSON."""

    process: psutil.Process
    search: Callable[[str], dict]
    usages: Callable[[str], dict]
    cypher: Callable[[str], dict]
    notice_edits: Callable[[], object] = lambda: None  # returns once the process can be asked


def _by_tools(process, server) -> Way:
    return Way(
        process,
        lambda query: server.json("search_code", query=query),
        lambda symbol: server.json("find_usages", symbol_name=symbol),
        lambda query: server.json("query_graph", cypher_query=query),
    )


@contextmanager
def stdio(machine, project):
    others = psutil.Process().children()
    with machine.serve("--format", "json", cwd=project) as server:
        (process,) = (new for new in psutil.Process().children() if new not in others)
        yield _by_tools(process, server)


@contextmanager
def http(machine, project):
    server = hosted(machine, "--format", "json", cwd=project)
    with closing(server.http):
        yield _by_tools(psutil.Process(server.process.pid), server)


@contextmanager
def page(machine, project):
    served = Served(machine, project, "--no-open")

    def usages(symbol):
        reply = served.call("surroundings", symbol=symbol)
        callers = reply.get("callers", {}).get("ties", [])
        return reply | {"usages": [site for caller in callers for site in caller["sites"]]}

    with closing(served.http):
        yield Way(
            psutil.Process(served.process.pid),
            lambda query: served.call("search", query=query),
            usages,
            lambda query: served.call("cypher", query=query),
        )


@contextmanager
def watch(machine, project):
    """It answers nothing itself, so the Python API is asked once it has announced a new snapshot."""
    process, engine = machine.start("watch", cwd=project), machine.engine(project)
    process.stdout.readline()
    yield Way(
        psutil.Process(process.pid),
        lambda query: msgspec.to_builtins(engine.search(query)),
        lambda symbol: msgspec.to_builtins(engine.usages(symbol)),
        lambda query: msgspec.to_builtins(engine.cypher(query)),
        process.stdout.readline,
    )


WAYS = {way.__name__: way for way in (stdio, http, page, watch)}
