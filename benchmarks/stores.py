"""Compares search through Qdrant with a local index on the `public` suite, and sizes a chunk in both.

Each repository is published to a local mode of its own, and searched by an engine that has no checkout.
"""

import json
import tempfile
from collections import Counter
from itertools import groupby
from pathlib import Path
from statistics import fmean

import suites
from msgspec.structs import replace

from codewhere import Engine, load_settings
from codewhere.remote.qdrant import layout

REPOSITORIES = "aiohttp axios chi ecto flask gin guzzle rails serde vitest"
SPARSE_ENTRY_BYTES, FLOAT16_BYTES = 8, 2


def found(engine: Engine, case: suites.Case) -> list[suites.Found]:
    hits = engine.search(case.query, repo_name=case.repository, max_tokens=100_000).results
    return [suites.Found(case.prefix + hit.path, *hit.span) for hit in hits]


def stored_bytes(engine: Engine) -> Counter[str]:
    """Of the data itself, as a server stores it. Its indexes and its own overhead come on top."""
    sizes: Counter[str] = Counter()
    with engine.workspace.team.store("qdrant").connection.client() as client:
        for name in (collection.name for collection in client.get_collections().collections):
            for point in client.scroll(name, limit=10**9, with_vectors=True)[0]:
                sizes["records" if name == layout.RECORDS else "payloads"] += len(json.dumps(point.payload))
                if name == layout.WORDS:
                    sizes["sparse vectors"] += SPARSE_ENTRY_BYTES * len(point.vector[layout.SPARSE].indices)
                elif name.startswith(layout.VECTORS):
                    sizes["dense vectors"] += FLOAT16_BYTES * len(point.vector)
    return sizes


def main() -> None:
    parser = suites.arguments(__doc__)
    parser.add_argument("--repositories", nargs="+", default=REPOSITORIES.split())
    arguments = parser.parse_args()
    everything = suites.cases(arguments.suites, arguments.checkouts, ["public"])
    chosen = (case for case in everything if case.repository in arguments.repositories)
    rows, sizes, chunks = [], Counter(), 0
    print("repository     chunks  embedded  Qdrant  same first  same ten")
    for name, group in groupby(chosen, lambda case: case.repository):
        cases = list(group)
        with tempfile.TemporaryDirectory() as folder:
            settings = replace(load_settings(), qdrant_url=f"{folder}/qdrant")
            (home := Path(folder, "server")).mkdir()
            (home / "models").symlink_to(settings.data / "models", target_is_directory=True)
            with (
                Engine(cases[0].root, settings=settings) as local,
                Engine(Path.home(), settings=replace(settings, home=str(home)), resident=True) as server,
            ):
                local.index(name=name, publish=True, download=print)
                pairs = [(case, found(local, case), found(server, case)) for case in cases]
                sizes += stored_bytes(server)
                chunks += (count := server.status().index.total_chunks)
        own = [(suites.ndcg(c, a), suites.ndcg(c, b), a[:1] == b[:1], a == b) for c, a, b in pairs]
        show(name, count, own)
        rows += own
    show(f"all (n={len(rows)})", chunks, rows)
    for part, size in (sizes + Counter(all=sizes.total())).items():
        print(f"{size / chunks:7.0f} bytes a chunk: {part}")


def show(name: str, chunks: int, rows: list[tuple[float, ...]]) -> None:
    embedded, qdrant, first, ten = map(fmean, zip(*rows, strict=True))
    print(f"{name:14}{chunks:7}{embedded:10.4f}{qdrant:8.4f}{first:12.2f}{ten:10.2f}", flush=True)


if __name__ == "__main__":
    main()
