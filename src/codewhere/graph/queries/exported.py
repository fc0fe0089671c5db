"""Finds the definition that a package or a repository exports under a name."""

import posixpath
from typing import NamedTuple

from codewhere.graph.queries.incoming import Basis
from codewhere.graph.queries.reader import ECHO_KINDS, Node
from codewhere.graph.queries.source import CheckoutGraph
from codewhere.graph.queries.subjects import parts_of
from codewhere.graph.queries.symbols import SymbolMatch, package_of
from codewhere.packages.exports import IMPLIED_STEPS, Export


class ExternalDefinition(NamedTuple):
    source: CheckoutGraph
    export: Export
    node: Node
    basis: Basis = Basis.EXTERNAL  # Any other basis says why it is only likely.

    @property
    def signature(self) -> str:
        node = self.node
        own = (
            each
            for each in self.source.symbols(node.path)
            if (each.line, each.name) == (node.line, node.name)
        )
        return next((each.signature for each in own), "") or self.source.line(node.path, node.line)[:200]

    def is_form_of(self, match: SymbolMatch) -> bool:
        """Whether it is the same definition, be it in the source file or in one that was built from it."""
        identity = self.node.qualified_name, _origin(self.export, self.node)
        return match.source is self.source and any(
            (node.qualified_name, _origin(self.export, node)) == identity
            and node.language in self.export.ecosystem.languages
            for node in match.subject.nodes
        )


def find_exported(source: CheckoutGraph, export: Export, full_name: str) -> ExternalDefinition | None:
    rest = full_name.removeprefix(export.module)
    if not rest:
        return _default_export(source, export)
    parts = parts_of(rest)
    if found := _declared(source, export, parts):
        return found
    named = _named(source, export, parts[-1])
    if len(parts) > 1 and (owner := _declared(source, export, parts[:-1])):
        for base in source.reader.related(owner.node.id, upwards=True):
            for member in (node for node in named if node.owner == base):
                return owner._replace(node=member)
    if export.ecosystem.has_computed_exports and len(parts) == len(named) == 1:
        return ExternalDefinition(source, export, named[0], Basis.BY_NAME)
    return None


def _origin(export: Export, node: Node) -> str:
    """What all published forms of the node's source file have in common."""
    return posixpath.basename(node.path).partition(".")[0] if export.ecosystem.has_built_copies else node.path


def _named(source: CheckoutGraph, export: Export, name: str) -> list[Node]:
    return [
        node
        for node in source.reader.named(name)
        if node.language in export.ecosystem.languages
        and node.path.startswith(export.prefix)
        and node.kind not in ECHO_KINDS
        and not node.is_test
    ]


def _declared(source: CheckoutGraph, export: Export, parts: list[str]) -> ExternalDefinition | None:
    """Finds what is declared under the last parts, in the place that best fits the parts before them."""
    distances: dict[Node, tuple[int, bool]] = {}
    for node in _named(source, export, parts[-1]):
        own = parts_of(node.qualified_name)
        place = parts[: -len(own)]
        steps = node.path.removeprefix(export.prefix).partition(".")[0].split("/")
        if parts[-len(own) :] != own:
            continue
        if not export.module:
            is_there = place == package_of(source, node)
        elif export.ecosystem.has_re_exports:  # A capitalised part is a class, unless a file has that name.
            is_there = not any(part[0].isupper() for part in place if part not in steps)
        else:
            is_there = place == steps[:-1]
        if is_there:
            spelled = [step for step in steps if step not in IMPLIED_STEPS]
            distances[node] = len(set(place) - set(spelled)), spelled != place
    if not distances:
        return None
    least, mark = min(distances.values()), export.ecosystem.declaration_mark
    closest = [node for node, distance in distances.items() if distance == least]
    best = min(closest, key=lambda node: (not (mark and mark in node.path), node.path.count("/"), node.order))
    is_one = len({_origin(export, node) for node in closest}) == 1
    return ExternalDefinition(source, export, best, Basis.EXTERNAL if is_one else Basis.ONE_OF_SEVERAL)


def _default_export(source: CheckoutGraph, export: Export) -> ExternalDefinition | None:
    for path in export.ecosystem.entry_files(source.base, export.prefix):
        if (file := source.reader.file(path)) and (node := _exported_as_module(source, file)):
            return ExternalDefinition(source, export, node)
    return None


def _exported_as_module(source: CheckoutGraph, file: Node) -> Node | None:
    """Finds what the file exports as the module itself. The file stands for a value that has no name."""
    from codewhere.syntax.link_rules import link_rules
    from codewhere.syntax.links import Name, decode_links

    rules, entry = link_rules(file.language), source.snapshot.entry(file.path)
    if not (rules and entry and (encoded := source.snapshot.links(entry))):
        return None
    links = decode_links(encoded)
    exported = links.scopes[links.exports].bindings
    outermost_first = sorted(
        source.reader.in_file_of(file), key=lambda node: (node.parent != file.id, node.line)
    )
    for binding in (each for name in rules.library.default_exports for each in exported.get(name, ())):
        value = links.expressions[binding.value]
        for node in outermost_first:
            if node.id == file.id | binding.symbol or (isinstance(value, Name) and node.name == value.name):
                return node
    return file._replace(line=links.default_export_line) if links.default_export_line else None
