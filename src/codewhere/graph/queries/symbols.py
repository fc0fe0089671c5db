"""Finds what a symbol, as users write it, means in some graphs."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from codewhere.errors import CodewhereError
from codewhere.graph.queries import subjects
from codewhere.graph.queries.reader import Node, Reader
from codewhere.graph.queries.routes import find_routes
from codewhere.graph.queries.source import GraphSource
from codewhere.graph.queries.subjects import Subject
from codewhere.graph.schema import KEY_BITS
from codewhere.packages.exports import ECOSYSTEMS
from codewhere.syntax.facts import SymbolRole

MAX_SYMBOL_CHARACTERS = 500
MAX_SAMPLED_FILES = 50
# Stack traces and documentation write a method as `pkg.(*Server).Run` or `Cart.add(int, String)`.
_ARGUMENTS, _RECEIVER = r"(?<!\boperator)\([^()]*\)$", r"\(\*?(\w+)\)(?=\.)"
_PLACE = r"(?P<path>(?:\w:)?[^:]+):(?:(?P<line>\d{1,9})(?:[-:]\d+)?|(?P<name>(?!:).*))"

# It gives the files that a path, as users write it, may mean.
FileFinder = Callable[[Sequence[GraphSource], str], list[tuple[GraphSource, str]]]


class SymbolMatch(NamedTuple):
    source: GraphSource
    subject: Subject


def checked_symbol(symbol: str) -> str:
    symbol = re.sub(_ARGUMENTS, "", symbol.strip())
    if ":" not in symbol and "/(" not in symbol:  # A path may hold brackets of its own.
        symbol = re.sub(_RECEIVER, r"\1", symbol)
    if not 0 < len(symbol) <= MAX_SYMBOL_CHARACTERS or not symbol.isprintable():
        hint = "Give `name`, `Class.name`, `path:name` or `path:line`."
        raise CodewhereError("bad_argument", f"{symbol[:60]!r} cannot be a symbol.", hint)
    return symbol


def find_symbol(sources: Sequence[GraphSource], symbol: str, find_files: FileFinder) -> list[SymbolMatch]:
    """What is defined here wins over what is external, and that over a name that is only called."""
    if routes := [
        SymbolMatch(source, each) for source in sources for each in find_routes(source.reader, symbol)
    ]:
        return routes
    if (placed := _in_files(sources, symbol, find_files)) is not None:
        return placed
    for find in (subjects.defined, subjects.external, subjects.re_exported, subjects.undefined):
        if found := [SymbolMatch(source, each) for source in sources for each in find(source.reader, symbol)]:
            return found
    return _in_files(sources, f"{symbol}:", find_files) or [
        SymbolMatch(source, subject)
        for source in sources
        for subject in subjects.subjects_of(list(_with_full_name(source, symbol)))
        or _as_imported(source, symbol)
    ]


def package_of(source: GraphSource, node: Node) -> list[str]:
    """The parts of the package or namespace that its file declares for it."""
    above = [each for each in source.symbols(node.path) if each.parent < 0 and each.line <= node.line]
    return subjects.parts_of(above[-1].package) if above and above[-1].package else []


def _with_full_name(source: GraphSource, symbol: str) -> Iterator[Node]:
    """Finds a name that begins with its package, such as `App\\Http\\Kernel::run` or `crate::run`."""
    for ecosystem in ECOSYSTEMS.values():
        if ecosystem.self_prefix and symbol.startswith(ecosystem.self_prefix):
            found = subjects.defined(source.reader, symbol.removeprefix(ecosystem.self_prefix))
            yield from (node for each in found for node in each.nodes if node.language in ecosystem.languages)
    for node, prefix in subjects.with_prefix(source.reader, symbol):
        if package_of(source, node) == prefix:
            yield node


def _as_imported(source: GraphSource, symbol: str) -> list[Subject]:
    """Finds an external name under the name that files give its module, as in `React.useState`."""
    parts = subjects.parts_of(symbol)
    query = f"""SELECT path, min(line) FROM external_edges CROSS JOIN files ON id = source >> {KEY_BITS}
        WHERE name = ? AND full_name = ? GROUP BY path ORDER BY path LIMIT {MAX_SAMPLED_FILES}"""
    written = re.compile(rf"(?<![\w.]){re.escape(symbol)}\b")

    def is_meant(full_name: str) -> bool:
        if subjects.external_parts(full_name.lower())[-len(parts) :] == subjects.parts_of(symbol.lower()):
            return True
        uses = source.reader.execute(query, (parts[-1], full_name)).fetchall()
        return any(written.search(source.line(path, line)) for path, line in uses)

    return [each for each in subjects.external(source.reader, parts[-1]) if is_meant(each.name)]


def _in_files(
    sources: Sequence[GraphSource], symbol: str, find_files: FileFinder
) -> list[SymbolMatch] | None:
    """Finds `path:name`, `path:line` and `path:`. Returns None if the symbol does not begin with a file."""
    place = re.fullmatch(_PLACE, symbol)
    if not place or not (files := find_files(sources, place["path"])):
        return None
    found = []
    for source, path in files:
        file = source.reader.file(path)
        assert file
        nodes = [file]
        if place["line"]:
            nodes = _at_line(source.reader, file, int(place["line"]))
        elif name := place["name"]:
            nodes = subjects.seen_from(source.reader, path, name)
            nodes = [node for node in nodes if node.qualified_name == name] or nodes
        found += [SymbolMatch(source, subject) for subject in subjects.subjects_of(nodes)]
    return found


def _distance(node: Node) -> tuple[int, int, int]:
    """A field's line means the field, and not an accessor that is generated from it."""
    return node.last_line - node.first_line, node.roles & SymbolRole.GENERATED, -len(node.qualified_name)


def _at_line(reader: Reader, file: Node, line: int) -> list[Node]:
    """In a language with no overloads, definitions of one name are one thing, and its uses go to the last."""
    in_file = reader.in_file_of(file)
    # A route that a decorator declares has the lines of its handler, which is what they are taken to mean.
    written = (node for node in in_file if node.kind != "route" or not node.roles & SymbolRole.GENERATED)
    around = (node for node in written if node.first_line <= line <= node.last_line)
    innermost = min(around, key=_distance, default=file)
    namesakes = [node for node in in_file if node.qualified_name == innermost.qualified_name]
    if len(namesakes) < 2:
        return [innermost]
    from codewhere.syntax.link_rules import link_rules

    rules = link_rules(file.language)
    return namesakes if rules and not rules.overloads else [innermost]
