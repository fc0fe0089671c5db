"""Compares search through Qdrant with a local index on the `public` suite, and sizes a chunk in both.

Each repository is published to a local mode of its own, and searched by an engine that has no checkout.
"""

import json
import sqlite3
import tempfile
from collections import Counter
from contextlib import closing
from itertools import groupby
from pathlib import Path
from statistics import fmean

import suites
from msgspec.structs import replace

from codewhere import Engine, load_settings
from codewhere.remote.qdrant import layout
from codewhere.settings import Settings

REPOSITORIES = "aiohttp axios chi ecto flask gin guzzle rails serde vitest"
SPARSE_ENTRY_BYTES, FLOAT16_BYTES = 8, 2

Row = tuple[float, float, bool, bool]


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


def scratch_home(folder: Path, usual: Settings) -> Settings:
    """Shares the downloaded models, and nothing else."""
    folder.mkdir()
    (folder / "models").symlink_to(usual.data / "models", target_is_directory=True)
    return replace(usual, home=str(folder))


def compare(cases: list[suites.Case], indexer: Settings, reader: Settings) -> tuple[list[Row], Counter[str]]:
    with (
        Engine(cases[0].root, settings=indexer) as local,
        Engine(Path.home(), settings=reader, resident=True) as server,
    ):
        local.index(name=cases[0].repository, publish=True, download=print)
        pairs = [(case, found(local, case), found(server, case)) for case in cases]
        sizes = stored_bytes(server) + Counter(chunks=server.status().index.total_chunks)
    return [(suites.ndcg(c, a), suites.ndcg(c, b), a[:1] == b[:1], a == b) for c, a, b in pairs], sizes


def main(scratch: Path) -> None:
    parser = suites.arguments(__doc__)
    parser.add_argument("--repositories", nargs="+", default=REPOSITORIES.split())
    arguments, usual = parser.parse_args(), load_settings()
    indexer, reader = (scratch_home(scratch / name, usual) for name in ("indexer", "reader"))
    if (cache := usual.data / "vectors.db").exists():  # spares embedding again
        with (
            closing(sqlite3.connect(cache)) as old,
            closing(sqlite3.connect(indexer.data / cache.name)) as new,
        ):
            old.backup(new)
    everything = suites.cases(arguments.suites, arguments.checkouts, ["public"])
    chosen = (case for case in everything if case.repository in arguments.repositories)
    rows, sizes = [], Counter()
    print("repository     chunks  embedded  Qdrant  same first  same ten")
    for name, cases in groupby(chosen, lambda case: case.repository):
        url = str(scratch / f"qdrant-{name}")
        own, own_sizes = compare(
            list(cases), replace(indexer, qdrant_url=url), replace(reader, qdrant_url=url)
        )
        show(name, own_sizes["chunks"], own)
        rows, sizes = rows + own, sizes + own_sizes
    show(f"all (n={len(rows)})", chunks := sizes.pop("chunks"), rows)
    sizes["all in Qdrant"] = sizes.total()
    sizes["local index and graph"] = sum(path.stat().st_size for path in indexer.data.glob("index-*/**/*"))
    for part, size in sizes.items():
        print(f"{size / chunks:7.0f} bytes a chunk: {part}")


def show(name: str, chunks: int, rows: list[Row]) -> None:
    embedded, qdrant, first, ten = map(fmean, zip(*rows, strict=True))
    print(f"{name:14}{chunks:7}{embedded:10.4f}{qdrant:8.4f}{first:12.2f}{ten:10.2f}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
