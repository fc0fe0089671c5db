"""The lines that spell a name and that the graph does not explain."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from codewhere.graph.queries.reader import IMPORTS, REFERENCES, Node, Reader
from codewhere.graph.schema import KEY_BITS
from codewhere.index.occurrences import Occurrence, files_spelling, occurrences
from codewhere.index.segment import Entry
from codewhere.index.snapshot import Snapshot
from codewhere.syntax.detect import role_of
from codewhere.syntax.facts import VALUE_KINDS

Place = tuple[int, int]  # It is a file's id and a line.

# Other files of no known language are as likely to be templates or configuration.
_PLAIN_PROSE = re.compile(r"(^|/)[A-Z][A-Z_-]+$|\.txt$")
_PLACEHOLDER = re.compile(r"\{\{|\{%|<%|\$\{")


class Kind(IntEnum):
    """Where a mention is, in the order in which they are listed."""

    CODE = 0  # Strings are part of it.
    DATA = 1  # These are templates and configuration.
    IMPORT = 2  # It imports the definition, in a file whose other uses are listed.
    PROSE = 3  # These are comments and documents.


class Mention(NamedTuple):
    kind: Kind
    path: str
    language: str
    line: int
    text: str


def mentions_of(
    reader: Reader, snapshot: Snapshot, name: str, nodes: Sequence[Node], usages: Collection[Place]
) -> Iterator[Mention]:
    """`nodes` are the definitions that are asked about, and `usages` the places known to use them."""
    own = {(node.id >> KEY_BITS, node.line) for node in nodes if node.kind != "file"}
    others, imports = _known_meanings(reader, name, nodes)
    others.update(_external_meanings(reader, name, nodes))
    for entry in files_spelling(snapshot, name):
        ((file,),) = reader.execute("SELECT id FROM files WHERE path = ?", (entry.path,))
        for found in occurrences(snapshot, entry, name):
            place = file, found.line
            if place in usages or place in own or 0 < found.outside_comments <= others[place]:
                continue
            kind = Kind.IMPORT if place in imports and found.outside_comments else _kind(entry, found)
            yield Mention(kind, entry.path, entry.language, found.line, found.text)


def _known_meanings(reader: Reader, name: str, nodes: Sequence[Node]) -> tuple[Counter[Place], set[Place]]:
    """Counts the other things of this name that each line defines or uses. Also finds imports of `nodes`."""
    own = {node.id for node in nodes}
    namesakes = [node for node in reader.named(name) if node.id not in own and node.kind != "section"]
    others = Counter((node.id >> KEY_BITS, node.line) for node in namesakes)
    imports = set()
    query = f"""SELECT DISTINCT source >> {KEY_BITS}, edges.line, target, type = {IMPORTS}
        FROM symbols CROSS JOIN edges ON target = id WHERE name = ? AND certain"""
    for file, line, target, is_import in reader.execute(query, (name,)):
        if target not in own:
            others[file, line] += 1
        elif is_import:
            imports.add((file, line))
    return others, imports


def _external_meanings(reader: Reader, name: str, nodes: Sequence[Node]) -> Iterator[Place]:
    """Yields the places where the name is surely a library's.

    What is reached through a global may be defined here, and a library's object may hand on a value that
    is, as an object of settings does.
    """
    may_be_handed_on = not nodes or any(node.kind in VALUE_KINDS for node in nodes)
    query = f"""SELECT DISTINCT source >> {KEY_BITS}, line, full_name FROM external_edges AS use
        WHERE name = ? AND label = '' AND NOT (? AND type = {REFERENCES})
        AND NOT EXISTS (SELECT 1 FROM open_calls
            WHERE (source, line, name) = (use.source, use.line, use.name))"""
    imported = f"SELECT full_name FROM external_edges WHERE source = ? << {KEY_BITS} AND type = {IMPORTS}"
    modules: dict[int, tuple[str, ...]] = {}
    for file, line, full_name in reader.execute(query, (name, may_be_handed_on)).fetchall():
        if file not in modules:
            modules[file] = tuple(f"{module}." for (module,) in reader.execute(imported, (file,)))
        if f"{full_name}.".startswith(modules[file]):
            yield file, line


def _kind(entry: Entry, found: Occurrence) -> Kind:
    if not found.outside_comments:
        return Kind.PROSE
    role = role_of(entry.language)
    if role != "prose":
        return Kind.CODE if role == "code" else Kind.DATA
    is_text = entry.language == "text"
    is_template = is_text and (not _PLAIN_PROSE.search(entry.path) or _PLACEHOLDER.search(found.text))
    return Kind.DATA if is_template or entry.path.endswith(".mdx") else Kind.PROSE
