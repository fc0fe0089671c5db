"""Writes graphs as the CSV files that Ladybug loads, with the statements that load them."""

import csv
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from codewhere.graph.queries.elements import LABELS, RELATIONSHIPS, Elements
from codewhere.index.progress import Progress

_NODE_COLUMNS = (
    "id INT64 PRIMARY KEY, name STRING, qualified_name STRING, kind STRING, file_path STRING,"
    " start_line INT64, end_line INT64, language STRING, is_test BOOL, maybe_called BOOL, repo_name STRING"
)
# The parallel reader cannot take a line break in a name.
_FORMAT = """header=false, auto_detect=false, parallel=false, delim=',', quote='"', escape='"'"""


def write_tables(folder: Path, graphs: Iterable[tuple[str, Elements]], progress: Progress) -> list[str]:
    """`graphs` are given with their repositories' names. The statements are to be run in `folder`."""
    writers: dict[tuple[str, ...], Any] = {}
    with ExitStack() as files:

        def write(table: tuple[str, ...], row: tuple[object, ...]) -> None:
            if table not in writers:
                stream = (folder / _file_name(table)).open("w", encoding="utf-8", newline="")
                writers[table] = csv.writer(files.enter_context(stream), lineterminator="\n")
            writers[table].writerow(row)
            progress.done += 1
            if not progress.done % 10_000:
                progress.tick()

        for repo_name, graph in graphs:
            ids: dict[int, int] = {}
            for node in graph.nodes():
                ids[node.id] = progress.done
                write((node.label,), (ids[node.id], *node[2:], repo_name))
            for kind, source, target, _, line, certainty in graph.edges():
                write((kind, source.label, target.label), (ids[source.id], ids[target.id], line, certainty))
    return _statements(sorted(writers, key=lambda table: (len(table), table)))


def _file_name(table: tuple[str, ...]) -> str:
    return f"{'-'.join(table)}.csv"


def _statements(tables: list[tuple[str, ...]]) -> list[str]:
    statements = [f"CREATE NODE TABLE {label}({_NODE_COLUMNS})" for label in LABELS]
    for kind in RELATIONSHIPS:
        pairs = [table[1:] for table in tables if table[0] == kind] or [("File", "File")]
        ends = "".join(f"FROM {source} TO {target}, " for source, target in pairs)
        statements.append(f"CREATE REL TABLE {kind}({ends}line INT64, certainty STRING)")
    for table in tables:
        ends = f", from='{table[1]}', to='{table[2]}'" if len(table) > 1 else ""
        statements.append(f"COPY {table[0]} FROM '{_file_name(table)}' ({_FORMAT}{ends})")
    return statements
