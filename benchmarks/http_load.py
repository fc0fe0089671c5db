"""Many clients search one server at once: `python benchmarks/http_load.py REPOSITORY`.

The repository is indexed first, with vectors, in CODEWHERE_HOME. The server and the clients then share this
machine. Each client keeps one connection and sends its next search as soon as the last is answered.
Names and questions take turns, and none is sent twice. The exit status is 1 if any search failed.
"""

import argparse
import asyncio
import json
import os
import random
import re
import secrets
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

import psutil
from timing import cpu_seconds, memory_of

from codewhere import Engine
from codewhere.workspace.scope import resolve_scope

FRAMES = ("where is {} {}", "how does {} {} work", "code to {} for {}", "what handles {} when {}")
MODERN = "2026-07-28"
PROTOCOLS = ("2025-11-25", MODERN)


def searches(root: str) -> Iterator[str]:
    """The repository's own names, and questions made from the words of two of them."""
    with Engine(root) as engine:
        engine.index(download=print)
        snapshot = resolve_scope(engine.workspace).local[0].index.snapshot()
        names = sorted({symbol.name for entry in snapshot.entries() for symbol in snapshot.symbols(entry)})
    rng = random.Random(1)
    names = [name for name in names if name.isidentifier() and len(name) > 3]
    rng.shuffle(names)
    phrases = sorted({" ".join(re.findall("[A-Z]?[a-z]+", name)[-4:]).lower() for name in names} - {""})
    rng.shuffle(phrases)
    questions = (rng.choice(FRAMES).format(phrase, rng.choice(phrases)) for phrase in phrases)
    return chain.from_iterable(zip(names, questions, strict=False))


class Load:
    def __init__(self, port: int, key: str, protocol: str) -> None:
        self.seconds: list[float] = []
        self.errors: Counter[str] = Counter()
        self._port = port
        self._head = (
            f"POST /mcp HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nAuthorization: Bearer {key}\r\n"
            "Content-Type: application/json\r\nAccept: application/json, text/event-stream\r\n"
            f"MCP-Protocol-Version: {protocol}\r\nMcp-Method: tools/call\r\nMcp-Name: search_code\r\n"
        )
        envelope = {
            "io.modelcontextprotocol/protocolVersion": protocol,
            "io.modelcontextprotocol/clientCapabilities": {},
        }
        self._params = {"name": "search_code"} | ({"_meta": envelope} if protocol == MODERN else {})

    async def run(self, clients: int, queries: Iterator[str], seconds: float) -> None:
        deadline = time.perf_counter() + seconds
        await asyncio.gather(*(self._client(queries, deadline) for _ in range(clients)))

    async def _client(self, queries: Iterator[str], deadline: float) -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", self._port)
        try:
            while (started := time.perf_counter()) < deadline and (query := next(queries, None)):
                writer.write(self._request(query))
                head = await reader.readuntil(b"\r\n\r\n")
                body = await reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", head)[1]))
                if problem := _problem(head, body):
                    self.errors[problem] += 1
                else:
                    self.seconds.append(time.perf_counter() - started)
        except (OSError, EOFError) as error:
            self.errors[repr(error)[:100]] += 1
        writer.close()

    def _request(self, query: str) -> bytes:
        params = self._params | {"arguments": {"query": query}}
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
        return f"{self._head}Content-Length: {len(body)}\r\n\r\n{body}".encode()


def _problem(head: bytes, body: bytes) -> str | None:
    result = json.loads(body).get("result") if head.startswith(b"HTTP/1.1 200") else None
    if not result or result.get("isError") or result["content"][0]["text"].startswith("indexing"):
        return body[:200].decode(errors="replace")
    return None


def measure(server: psutil.Popen, key: str, queries: Iterator[str], options: argparse.Namespace) -> Load:
    port = int(re.search(r":(\d+)/mcp", server.stderr.readline())[1])
    asyncio.run(Load(port, key, options.protocol).run(4, islice(queries, 200), 600))  # loads everything
    load = Load(port, key, options.protocol)
    started, own, servers = time.perf_counter(), time.process_time(), cpu_seconds(server)
    asyncio.run(load.run(options.clients, queries, options.seconds))
    elapsed, count = time.perf_counter() - started, len(load.seconds)
    print(f"{options.clients} clients, {elapsed:.1f} s, protocol {options.protocol}, {os.cpu_count()} cores")
    print(f"{count:,} searches, {count / elapsed:.0f} a second, {load.errors.total()} errors")
    if count > 1:
        cuts = statistics.quantiles(load.seconds, n=100)
        print(f"latency: median {cuts[49] * 1000:.0f} ms, 99th percentile {cuts[98] * 1000:.0f} ms")
        print(
            f"server: {(cpu_seconds(server) - servers) / count * 1000:.2f} ms of CPU a search,",
            end=" ",
        )
        print(f"{memory_of(server) / 1e6:.0f} MB")
        print(f"clients: {(time.process_time() - own) / count * 1000:.2f} ms of CPU a search")
    if elapsed < options.seconds:
        print("It ended early: the repository has too few names, or the connections were lost.")
    return load


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--protocol", choices=PROTOCOLS, default=PROTOCOLS[0])
    options = parser.parse_args()
    queries, key = searches(options.repository), secrets.token_urlsafe()
    command = [sys.executable, "-m", "codewhere", "serve", "--http", "0", "--root", options.repository]
    environment = os.environ | {"CODEWHERE_HTTP_KEY": key}
    with psutil.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            load = measure(server, key, queries, options)
        finally:
            server.terminate()
    for problem, count in load.errors.most_common(5):
        print(f"{count} times: {problem}")
    return int(bool(load.errors))


if __name__ == "__main__":
    sys.exit(main())
