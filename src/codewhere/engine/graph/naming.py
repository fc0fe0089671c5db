"""Finds what a SYMBOL means in scope, and says how far the graph can be trusted for it."""

import posixpath
import re
from collections.abc import Iterable
from typing import NamedTuple

from codewhere.engine.files import places
from codewhere.engine.replies.graph import DefinitionSummary
from codewhere.errors import CodewhereError
from codewhere.graph.queries import subjects
from codewhere.graph.queries.incoming import Basis
from codewhere.graph.queries.reader import TOP_LEVEL, Node, is_resolved
from codewhere.graph.queries.subjects import Subject
from codewhere.syntax.detect import role_of
from codewhere.workspace.graphs import GraphSource

MAX_SYMBOL_CHARACTERS = 500
MAX_DEFINITIONS = 10
_NAMESPACE = r"\s*(?:<\?php\s+)?(?:namespace|package)\s+([\w.\\]+)"
# As stack traces and documentation write a method: `pkg.(*Server).Run`, `Cart.add(int, String)`.
_ARGUMENTS, _RECEIVER = r"(?<!\boperator)\([^()]*\)$", r"\(\*?(\w+)\)(?=\.)"
REASONS = {
    Basis.ONE_OF_SEVERAL: "one of several",
    Basis.THROUGH_BASE: "through a base type",
    Basis.OVERRIDE: "override",
    Basis.BY_NAME: "by name",
}


class SymbolMatch(NamedTuple):
    source: GraphSource
    subject: Subject

    def definition(self) -> DefinitionSummary:
        name, nodes, is_external = self.subject
        kind = nodes[0].kind if nodes else "external" if is_external else "undefined"
        path, line = (nodes[0].path, nodes[0].line) if nodes else ("", 0)
        return DefinitionSummary(symbol=name, type=kind, repo_name=self.source.name, path=path, line=line)


def title(node: Node) -> str:
    return TOP_LEVEL if node.kind == "file" else node.qualified_name


def checked(symbol: str) -> str:
    symbol = re.sub(_ARGUMENTS, "", symbol.strip())
    if ":" not in symbol and "/(" not in symbol:  # a path may hold brackets of its own
        symbol = re.sub(_RECEIVER, r"\1", symbol)
    if not 0 < len(symbol) <= MAX_SYMBOL_CHARACTERS or not symbol.isprintable():
        hint = "Give `name`, `Class.name`, `path:name` or `path:line`."
        raise CodewhereError("bad_argument", f"{symbol[:60]!r} cannot be a symbol.", hint)
    return symbol


def meanings(sources: list[GraphSource], symbol: str) -> list[SymbolMatch]:
    """What is defined here wins over what is external, and that over a name that is only called."""
    if (placed := _in_file(sources, symbol)) is not None:
        return placed
    for find in (subjects.defined, subjects.external, subjects.re_exported, subjects.undefined):
        if found := [SymbolMatch(source, each) for source in sources for each in find(source.reader, symbol)]:
            return found
    return _in_file(sources, f"{symbol}:") or [
        each for source in sources for each in _in_namespace(source, symbol)
    ]


def _in_namespace(source: GraphSource, symbol: str) -> list[SymbolMatch]:
    """For a full name such as `App\\Http\\Kernel::run`. The graph keeps no namespaces, so files are asked."""
    if symbol.startswith("crate::"):
        found = subjects.defined(source.reader, symbol.removeprefix("crate::"))
        return [SymbolMatch(source, each) for each in found if each.nodes[0].language == "rust"]
    nodes = []
    for node, prefix in subjects.with_prefix(source.reader, symbol) if source.view else ():
        entry = source.snapshot.entry(node.path)
        assert entry
        above = reversed(source.snapshot.document(entry).lines[: node.line])
        declared = next(filter(None, (re.match(_NAMESPACE, line) for line in above)), None)
        if declared and subjects.parts_of(declared[1]) == prefix:
            nodes.append(node)
    return [SymbolMatch(source, subject) for subject in subjects.subjects_of(nodes)]


def _in_file(sources: list[GraphSource], symbol: str) -> list[SymbolMatch] | None:
    """For `path:name`, `path:line` and `path:`. None if the symbol does not begin with a file."""
    match = re.fullmatch(r"((?:\w:)?[^:]+):(?:(\d{1,9})(?:[-:]\d+)?|((?!:).*))", symbol)
    if not match or not (files := _files_called(sources, match[1])):
        return None
    found = []
    for source, path in files:
        file = source.reader.file(path)
        assert file
        nodes = [file]
        if match[2]:
            inside = source.reader.in_file_of(file)
            around = (n for n in inside if n.first_line <= int(match[2]) <= n.last_line)
            nodes = [
                min(around, key=lambda n: (n.last_line - n.first_line, -len(n.qualified_name)), default=file)
            ]
            nodes = _with_stubs(nodes[0], inside)
        elif match[3]:
            nodes = subjects.seen_from(source.reader, path, match[3])
            nodes = [node for node in nodes if node.qualified_name == match[3]] or nodes
        found += [SymbolMatch(source, subject) for subject in subjects.subjects_of(nodes)]
    return found


def _with_stubs(node: Node, in_file: list[Node]) -> list[Node]:
    """In a language with no overloads, definitions of one name are one thing, and its uses go to the last."""
    same = [other for other in in_file if other.qualified_name == node.qualified_name]
    if len(same) < 2:
        return [node]
    from codewhere.syntax.link_rules import link_rules

    rules = link_rules(node.language)
    return same if rules and not rules.overloads else [node]


def _files_called(sources: list[GraphSource], path: str) -> list[tuple[GraphSource, str]]:
    """The file at this path, or else the files whose paths end so."""
    views = {source.view: source for source in sources if source.view}
    found = [(views[view], entry.path) for view, entry in places.files_called(list(views), path)]
    path, copies = posixpath.normpath(path.replace("\\", "/")), [each for each in sources if not each.view]
    exact = [(source, path) for source in copies if source.reader.file(path)]
    files = ((source, each) for source in copies for each in source.paths())
    return found + (exact or [file for file in files if f"/{file[0].name}/{file[1]}".endswith(f"/{path}")])


def not_found(sources: list[GraphSource], symbol: str) -> str:
    name = symbol.rpartition(":")[2] or symbol
    near = subjects.near_names([source.reader for source in sources], name)
    hint = f"The call graph has nothing called {symbol!r}."
    hint += f" Did you mean {', '.join(near)[:500]}?" if near else " Search for it to learn its name."
    query = "SELECT DISTINCT language FROM files WHERE family = ''"
    unlinked = {language for source in sources for (language,) in source.reader.execute(query)}
    if left_out := sorted(each for each in unlinked if role_of(each) == "code" and not _is_linked(each)):
        hint += f" Not in the graph: files in {', '.join(left_out[:8])}."
    return hint


def caveat(nodes: Iterable[Node]) -> str:
    """Why the edges of these definitions say less than usual, if they do."""
    weak = sorted({node.language for node in nodes if not is_resolved(node.language)})
    by_name = [language for language in weak if _is_linked(language)]
    unlinked = [language for language in weak if language not in by_name and role_of(language) == "code"]
    notes = []
    if by_name:
        notes.append(
            f"In {', '.join(by_name)}, calls are matched by name only: each is `possible`, and other uses "
            "are not seen."
        )
    if unlinked:
        notes.append(f"The call graph does not cover {', '.join(unlinked[:8])}; search for the name instead.")
    return " ".join(notes)


def _is_linked(language: str) -> bool:
    from codewhere.syntax.folders import FOLDERS

    return is_resolved(language) or (FOLDERS / language / "calls.scm").is_file()


def ambiguity(total: int) -> str:
    return (
        f"{total:,} definitions have this name; `Class.name` or `path:name` picks one." if total > 1 else ""
    )


def joined(*notes: str) -> str:
    return " ".join(filter(None, notes))
