"""From a name that one project imports to its definition in a package or in another repository."""

import posixpath
import re
from typing import NamedTuple

from codewhere.engine.graph.naming import SymbolMatch
from codewhere.files.manifests import json_value, string
from codewhere.graph.queries.incoming import Basis
from codewhere.graph.queries.reader import ECHO_KINDS, Node
from codewhere.graph.queries.subjects import parts_of
from codewhere.index.snapshot import Document
from codewhere.packages.exports import LANGUAGES, Export
from codewhere.workspace.graphs import GraphSource

_NAMESPACE = r"[ \t]*(?:<\?php\s+)?(?:namespace|package)\s+([\w.\\]+)\s*(?:[;{]|$)"
_DEFAULT_EXPORT = (
    r"\s*(?:module\.exports\s*=|export\s+default\b|export\s*=)\s*(?:async\s+)?(?:function\b|class\b)?\s*(\w*)"
)


class ExternalDefinition(NamedTuple):
    source: GraphSource
    node: Node
    basis: Basis = Basis.EXTERNAL  # or why it is only likely

    @property
    def signature(self) -> str:
        document, node = _document(self.source, self.node.path), self.node
        own = (
            each.signature for each in document.symbols if (each.line, each.name) == (node.line, node.name)
        )
        return next(own, "") or document.lines[node.line - 1].strip()[:200]

    def is_form_of(self, meaning: SymbolMatch) -> bool:
        """The same definition, be it in the source file or in one that was built from it."""
        return meaning.source is self.source and any(
            (node.qualified_name, _stem(node)) == (self.node.qualified_name, _stem(self.node))
            and (node.path == self.node.path or node.language in LANGUAGES["npm"])
            for node in meaning.subject.nodes
        )


def _stem(node: Node) -> str:
    return posixpath.basename(node.path).partition(".")[0]


def covers(export: Export, full_name: str, language: str) -> bool:
    rest = full_name.removeprefix(export.module)
    is_within = not export.module or (rest != full_name and rest[:1] in ("", ".", "/", ":"))
    return is_within and language in export.languages


def locate(source: GraphSource, export: Export, full_name: str) -> ExternalDefinition | None:
    rest = full_name.removeprefix(export.module)
    if not rest:
        return _default_export(source, export) if export.languages == LANGUAGES["npm"] else None
    parts = parts_of(rest)
    if found := _declared(source, export, parts):
        return found
    named = _named(source, export, parts[-1])
    if len(parts) > 1 and (owner := _declared(source, export, parts[:-1])):
        for base in source.reader.related(owner.node.id, upwards=True):
            for member in (node for node in named if node.owner == base):
                return owner._replace(node=member)
    # A script can export what it builds inside a function.
    is_script = export.languages == LANGUAGES["npm"] and len(parts) == 1
    return ExternalDefinition(source, named[0], Basis.BY_NAME) if is_script and len(named) == 1 else None


def _named(source: GraphSource, export: Export, name: str) -> list[Node]:
    return [
        node
        for node in source.reader.named(name)
        if node.language in export.languages
        and node.path.startswith(export.prefix)
        and node.kind not in ECHO_KINDS
        and not node.is_test
    ]


def _declared(source: GraphSource, export: Export, parts: list[str]) -> ExternalDefinition | None:
    """What is declared under the last parts, in the place that best fits the parts before them."""
    fits: dict[Node, tuple[int, bool]] = {}
    for node in _named(source, export, parts[-1]):
        own = parts_of(node.qualified_name)
        place, stem = parts[: -len(own)], node.path.removeprefix(export.prefix).partition(".")[0]
        if parts[-len(own) :] != own:
            continue
        if not export.module:
            is_there = place == _namespace(source, node)
        elif node.language == "go":  # which has no re-exports
            is_there = place == stem.split("/")[:-1]
        else:
            is_there = not any(part[0].isupper() for part in place if part not in stem.split("/"))
        if is_there:
            steps = [
                step for step in stem.split("/") if step not in ("", "src", "__init__", "index", "lib", "mod")
            ]
            fits[node] = len(set(place) - set(steps)), steps != place
    closest = min(fits.values(), default=None)
    best = sorted(
        (node for node, fit in fits.items() if fit == closest),
        key=lambda node: (".d." not in node.path, node.path.count("/"), node.order),
    )
    # One source file is often published in several forms: types, CommonJS and modules.
    is_one = len({_stem(node) if node.language in LANGUAGES["npm"] else node.path for node in best}) == 1
    return (
        ExternalDefinition(source, best[0], Basis.EXTERNAL if is_one else Basis.ONE_OF_SEVERAL)
        if best
        else None
    )


def _namespace(source: GraphSource, node: Node) -> list[str]:
    above = reversed(_document(source, node.path).lines[: node.line])
    return next((parts_of(match[1]) for line in above if (match := re.match(_NAMESPACE, line))), [])


def _default_export(source: GraphSource, export: Export) -> ExternalDefinition | None:
    manifest = json_value(source.snapshot.base, f"{export.prefix}package.json")
    entries = [string(manifest, *keys) for keys in (["types"], ["exports", "types"], ["exports"], ["main"])]
    for entry in filter(None, (*entries, "index")):
        for ending in ("", ".d.ts", ".js", "/index.js"):
            if file := source.reader.file(posixpath.normpath(export.prefix + entry + ending)):
                for number, line in enumerate(_document(source, file.path).lines, 1):
                    if match := re.match(_DEFAULT_EXPORT, line):
                        named = (node for node in source.reader.named(match[1]) if node.path == file.path)
                        return ExternalDefinition(source, next(named, file._replace(line=number)))
    return None


def _document(source: GraphSource, path: str) -> Document:
    entry = source.snapshot.entry(path)
    assert entry
    return source.snapshot.document(entry)
