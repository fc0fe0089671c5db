"""A graph cut into one record for each file, in a form that is the same on every machine.

A record has the file's nodes with the edges that leave them, and the rows from which the graph
tools answer. Its digest tells whether any of that differs from what Neo4j holds.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec
from blake3 import blake3

from codewhere.graph.queries.elements import Elements, GraphNode
from codewhere.graph.queries.reader import Reader
from codewhere.graph.schema import KEY_BITS, KEY_MASK
from codewhere.index.progress import Progress
from codewhere.index.snapshot import Snapshot
from codewhere.index.store import INDEX_FORMAT

EXTERNAL = ""  # The record that has the external nodes has this path.
MAX_NAME_CHARACTERS = 2000  # An index takes no value over 8 kB.


class TableLayout(NamedTuple):
    """How a table's rows travel. The first column is a node of the file that they belong to."""

    columns: str
    ids: tuple[int, ...]  # These columns hold nodes.
    line: int | None


TABLES = {
    "symbols": TableLayout("*", (0, 7, 8), 4),
    "edges": TableLayout("*", (0, 3), 1),
    "external_edges": TableLayout("*", (0,), 1),
    "open_calls": TableLayout("*", (0,), 1),
    "routes": TableLayout("*", (0, 1, 4), None),
    "hierarchy": TableLayout(f"file << {KEY_BITS}, subtype, supertype", (0, 1, 2), None),
}


class FileRows(msgspec.Struct, array_like=True):
    """In `rows`, the file part of a node's id is a position in `paths`."""

    key: bytes
    language: str
    family: str
    paths: list[str]
    rows: dict[str, list[list[Any]]]


class Relationship(NamedTuple):
    type: str
    target_label: str
    target: str
    line: int
    certainty: str


class NodeDigest(NamedTuple):
    """What is remembered of a node, to tell next time whether it or its edges have changed."""

    label: str
    properties: bytes
    edges: bytes


@dataclass
class FileRecord:
    nodes: dict[str, GraphNode] = field(default_factory=dict)  # The keys are their ids in Neo4j.
    edges: defaultdict[str, list[Relationship]] = field(default_factory=lambda: defaultdict(list))
    members: dict[str, NodeDigest] = field(default_factory=dict)
    facts: FileRows | None = None
    digest: str = ""


def records_of(name: str, reader: Reader, progress: Progress) -> dict[str, FileRecord]:
    """Returns the records by path."""
    records: defaultdict[str, FileRecord] = defaultdict(FileRecord)
    elements, ids = Elements(reader), {}
    for node in elements.nodes():
        place = (
            (node.file_path, node.id & KEY_MASK) if node.file_path else (node.qualified_name, node.language)
        )
        ids[node.id] = _digest((name, node.label, place)).hex()
        records[node.file_path].nodes[ids[node.id]] = node
    progress.tick()
    for kind, source, target, _, line, certainty in elements.edges():
        edge = Relationship(kind, target.label, ids[target.id], line, certainty)
        records[source.file_path].edges[ids[source.id]].append(edge)
    for path, facts in _facts_by_path(reader, progress).items():
        records[path].facts = facts
    for record in records.values():
        progress.tick()
        record.members = {
            key: NodeDigest(node.label, _digest(node[2:]), _digest(sorted(record.edges[key])))
            for key, node in sorted(record.nodes.items())
        }
        # The quoted lines depend on the file's key, which is among the facts, and on the format.
        record.digest = _digest((INDEX_FORMAT, record.members, record.facts)).hex()
    return dict(records)


def graph_digest(digests: Iterable[tuple[str, str]]) -> str:
    """Names a whole graph, from the path and digest of each record."""
    return _digest(sorted(digests)).hex()


def record_id(name: str, path: str) -> str:
    return _digest((name, path)).hex()


def properties_of(node: GraphNode, name: str) -> dict[str, object]:
    """They are the same as in the embedded graph, where an empty text is null."""
    values = node._asdict() | {"name": node.name[:MAX_NAME_CHARACTERS], "repo_name": name}
    return {key: value for key, value in values.items() if key not in ("id", "label") and value != ""}


def quoted_lines(snapshot: Snapshot, path: str, facts: FileRows) -> dict[int, str]:
    """The lines that a list of usages may show."""
    numbers = {
        row[line]
        for table, rows in facts.rows.items()
        if (line := TABLES[table].line) is not None
        for row in rows
    }
    entry = snapshot.entry(path)
    lines = snapshot.document(entry).lines if entry and numbers else []
    numbers |= {
        number + 1 for number in numbers if number <= len(lines) and lines[number - 1].rstrip().endswith("(")
    }
    return {number: text.strip() for number, text in enumerate(lines, 1) if number in numbers}


def packed(value: object) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(value))


def unpacked(data: bytes, shape: Any) -> Any:
    return msgspec.msgpack.decode(zlib.decompress(data), type=shape)


def renumbered(table: str, row: Iterable[Any], file_number: Mapping[int, int] | Sequence[int]) -> list[Any]:
    """Returns the row with `file_number[file]` in place of the file part of each id."""
    values = list(row)
    for column in TABLES[table].ids:
        if (node := values[column]) is not None:
            values[column] = file_number[node >> KEY_BITS] << KEY_BITS | node & KEY_MASK
    return values


def _facts_by_path(reader: Reader, progress: Progress) -> dict[str, FileRows]:
    files = reader.execute("SELECT id, path, key, language, family FROM files").fetchall()
    paths = {file: path for file, path, *_ in files}
    rows: defaultdict[int, defaultdict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for table, layout in TABLES.items():
        for row in reader.execute(f"SELECT {layout.columns} FROM {table}"):
            rows[row[0] >> KEY_BITS][table].append(row)
    facts = {}
    for file, path, key, language, family in files:
        progress.tick()
        own = rows[file]
        nodes = (row[column] for table in own for row in own[table] for column in TABLES[table].ids)
        named = sorted({node >> KEY_BITS for node in nodes if node is not None}, key=paths.__getitem__)
        positions = {each: position for position, each in enumerate(named)}
        portable = {table: sorted(renumbered(table, row, positions) for row in own[table]) for table in own}
        facts[path] = FileRows(key, language, family, [paths[each] for each in named], portable)
    return facts


def _digest(value: object) -> bytes:
    return blake3(msgspec.msgpack.encode(value)).digest(12)
