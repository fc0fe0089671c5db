"""Finds what still uses definitions that are gone.

The stored graph has lost those edges, so the files that mention the definitions are resolved again,
in a project that has them back.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from codewhere.graph.project import EXISTS, PUBLIC_API, provided_names
from codewhere.graph.queries.reach import Reached
from codewhere.graph.queries.reader import Reader
from codewhere.graph.queries.stale_names import FileText
from codewhere.graph.resolver import Resolver
from codewhere.graph.rows import lookup_hash
from codewhere.graph.schema import EDGE_TYPES, KEY_MASK
from codewhere.index.snapshot import Snapshot
from codewhere.syntax.link_rules import link_rules
from codewhere.syntax.links import decode_header

MAX_RESOLVED_FILES = 1000


class EarlierFile(NamedTuple):
    """A file as it was, and the definitions that it has lost since."""

    language: str
    links: bytes
    lost: dict[int, str]  # The qualified names are by key, and the key 0 is the whole file.


class _RestoredProject:
    def __init__(self, reader: Reader, snapshot: Snapshot, earlier: Mapping[str, EarlierFile]) -> None:
        self._reader, self._snapshot, self._earlier = reader, snapshot, earlier
        self.root_name = os.path.basename(snapshot.root)
        self.languages = {entry.path: entry.language for entry in snapshot.entries()}
        self.provided: dict[str, set[str]] = {}
        for path, file in earlier.items():
            self.languages[path] = file.language
            if rules := link_rules(file.language):
                for name in provided_names(path, decode_header(file.links), rules):
                    self.provided.setdefault(name, set()).add(path)

    def links(self, path: str) -> bytes:
        if path in self._earlier:
            return self._earlier[path].links
        entry = self._snapshot.entry(path)
        return self._snapshot.links(entry) if entry else b""

    def text(self, path: str) -> str:
        return self._snapshot.text(path)

    def providers(self, name: str) -> Sequence[str]:
        rows = self._reader.execute(
            "SELECT path FROM providers JOIN files ON id = file WHERE name = ?", (name,)
        )
        return sorted({path for (path,) in rows} | self.provided.get(name, set()))


def users_of_removed(
    reader: Reader, snapshot: Snapshot, earlier: Mapping[str, EarlierFile]
) -> Iterator[Reached]:
    project = _RestoredProject(reader, snapshot, earlier)
    resolver = Resolver(project)
    names = {name.rpartition(".")[2] for file in earlier.values() for key, name in file.lost.items() if key}
    is_file_lost = any(0 in file.lost for file in earlier.values())
    paths = [
        path
        for path in _dependants(reader, earlier, project)
        if is_file_lost or any(map(project.text(path).__contains__, names))
    ]
    for path in paths[:MAX_RESOLVED_FILES]:
        text = FileText(reader, path, project.text(path).split("\n"))
        nodes = {node.id & KEY_MASK: node for node in text.nodes}
        for edge in resolver.resolve(path).edges:
            (target_path, key), source, line = edge.target, edge.source, edge.line
            name = earlier[target_path].lost.get(key) if target_path in earlier else None
            if name and source in nodes:
                if path in earlier:  # that was its earlier text, which may have been put right since
                    word = name.rpartition(".")[2] if key else os.path.basename(name).partition(".")[0]
                    mention = text.first_mention(nodes[source], [word], as_member=True)
                    line = mention.line if mention else 0
                if line:
                    yield Reached(nodes[source], 1, edge.certain, line, EDGE_TYPES[edge.kind], name)
    for lost in earlier.values():
        if rules := link_rules(lost.language):
            for key in filter(None, lost.lost):
                yield from _callers_by_name(reader, lost.lost[key], rules.family)


def _dependants(reader: Reader, earlier: Mapping[str, EarlierFile], project: _RestoredProject) -> list[str]:
    lookups = [*project.provided, *(kind + path for path in earlier for kind in (EXISTS, PUBLIC_API))]
    hashes = set(map(lookup_hash, lookups))
    rows = reader.execute("SELECT path, hashes FROM lookups JOIN files ON id = file ORDER BY path")
    return [
        path for path, asked in rows if path in earlier or not hashes.isdisjoint(memoryview(asked).cast("I"))
    ]


def _callers_by_name(reader: Reader, name: str, family: str) -> Iterator[Reached]:
    owner, _, own_name = name.rpartition(".")
    query = "SELECT source, min(line) FROM open_calls WHERE name = ? AND has_receiver >= ? GROUP BY source"
    lines = dict(reader.execute(query, (own_name, bool(owner))))
    for node in reader.nodes(lines).values():
        if node.family == family:
            yield Reached(node, 1, False, lines[node.id], "CALLS", name)
