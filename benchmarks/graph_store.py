"""Publishes a copy of a repository to Neo4j, changes it, and compares what comes back.

Usage: python benchmarks/graph_store.py FOLDER FILE_TO_EDIT, with CODEWHERE_NEO4J_URI and its password set
to a Neo4j that has nothing else. Seconds of CPU are this process's.
"""

import os
import shutil
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

from codewhere import Engine, load_settings
from codewhere.remote.neo4j.connection import Neo4jConnection

NAME = "benchmark"
EDGES = """MATCH (a)-[e]->(b)
RETURN type(e), e.certainty, e.line, a.qualified_name, b.qualified_name, b.file_path"""
HEAP = "SHOW TRANSACTIONS YIELD estimatedUsedHeapMemory AS used RETURN max(used)"


@contextmanager
def timed(step: str):
    wall, cpu = time.monotonic(), time.process_time()
    yield
    print(f"{step}: {time.monotonic() - wall:.1f} s, {time.process_time() - cpu:.2f} s of CPU", flush=True)


def edges_of(engine: Engine) -> Counter:
    edges = []
    engine.export_edges(edges.append)
    return Counter((e.type, e.certainty, e.line, e.source, e.target, e.target_path) for e in edges)


def main(folder: str, edited: str, scratch: Path) -> None:
    def settings(home: str):
        return load_settings(
            os.environ | {"CODEWHERE_HOME": str(scratch / home), "CODEWHERE_EMBEDDINGS": "off"}
        )

    root, neo4j, heap = shutil.copytree(folder, scratch / NAME), Neo4jConnection(settings("indexer")), [0]

    def watch(progress) -> None:
        if progress.phase == "publishing" and progress.done > 0.9 * progress.total > 0:
            heap.append(neo4j.run(HEAP)[0][0] or 0)

    with (
        Engine(root, settings=settings("indexer"), observer=watch) as indexer,
        Engine(Path.home(), settings=settings("reader"), resident=True) as reader,
    ):
        indexer.index(name=NAME)
        for step in ("first", "after an edit"):
            with timed(f"publishing, {step}"):
                print(indexer.index(name=NAME, publish=True).message)
            for request in ("the request that copies", "the next request"):
                with timed(request):
                    reader.usages(edited)
            if step == "first":
                (root / edited).write_bytes(b"\n" + (root / edited).read_bytes())
        embedded = edges_of(indexer)
        print(f"heap of the first transaction: {max(heap) >> 20} MB for {embedded.total():,} edges")
        print("edges in Neo4j equal embedded:", Counter(map(tuple, neo4j.run(EDGES))) == embedded)
        print("edges of the copy equal embedded:", edges_of(reader) == embedded)
        (copy,) = (scratch / "reader").rglob("graph.db")
        print(f"the copy: {copy.stat().st_size >> 20} MB")
        indexer.unpublish(NAME)
    neo4j.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(sys.argv[1], sys.argv[2], Path(temporary))
