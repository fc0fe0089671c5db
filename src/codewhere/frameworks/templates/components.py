"""Single-file components: each is a symbol named for its file, and its markup uses its script's names."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from msgspec.structs import replace

from codewhere.frameworks.code_file import CodeFile, OutlinedFile
from codewhere.frameworks.templates.markup import Span
from codewhere.syntax import links
from codewhere.syntax.facts import SymbolRole
from codewhere.syntax.links import BLOCK, IMPORTS, IMPORTS_NAME, NAMESAKE, QUALIFIES, UNKNOWN, Binding

if TYPE_CHECKING:
    from tree_sitter import Node

_REGISTERED = "components"  # This space has every component, for tags that no import explains.
_DEFAULT = "default"
_ROUTED = {"pages", "routes", "layouts"}
_NAME = re.compile(rb"(?<![\w$.])[A-Za-z_$][\w$]*+(?!\s*:)")


def pascal_case(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in re.split(r"[-_.]", name))


def define_component(file: OutlinedFile) -> None:
    """A page that a router finds by its path has no name."""
    path = PurePosixPath(file.path)
    stem = path.name.partition(".")[0]
    is_page = not stem[:1].isupper() and _ROUTED.intersection(path.parts) and "components" not in path.parts
    stem = path.parent.name if stem.lower() == "index" else stem
    name = pascal_case(stem)
    is_written = any((one.name, one.kind) == (name, "class") for one in file.symbols)
    if name.isidentifier() and not is_page and not is_written:
        symbol = file.define(name, "class", file.whole, f"<{name}>")
        symbol.line, symbol.first_line, symbol.last_line = 1, 1, file.source.rstrip().count(b"\n") + 1
        file.mark(symbol, SymbolRole.GENERATED)


class Component:
    """Reads the pieces of code in a component's markup, each with a parse of its own."""

    def __init__(self, file: CodeFile) -> None:
        from tree_sitter import Parser

        self._file, self._extractor = file, file.extractor
        self._parser = Parser(file.extractor.parsed.language.compiled_grammar)
        self._buffer = bytearray(file.source + b" ")
        self._line_starts = [0, *(match.end() for match in re.finditer(b"\n", file.source))]
        self._extractor.scope = 0

    @property
    def default_export(self) -> int:
        bound = self._extractor.scopes[self._extractor.exports].bindings.get(_DEFAULT)
        return bound[-1].value if bound else UNKNOWN

    def _parse(self, start: int, end: int) -> Node:
        from tree_sitter import Point, Range

        rows = [bisect_right(self._line_starts, offset) - 1 for offset in (start, end)]
        first, last = (
            Point(row, at - self._line_starts[row]) for row, at in zip(rows, (start, end), strict=True)
        )
        self._parser.included_ranges = [Range(first, last, start, end)]
        return self._parser.parse(self._buffer).root_node

    def evaluate(self, span: Span) -> int:
        """Records what some code uses, and gives the expression of its value."""
        start, end = span
        if self._buffer[start:end].lstrip().startswith(b"{"):  # Brackets tell an object from a block.
            start, end = start - 1, end + 1
            self._buffer[start], self._buffer[end - 1] = b"()"
        value = UNKNOWN
        for statement in self._parse(start, end).named_children:
            is_expression = statement.type == "expression_statement"
            value = (self._extractor.visit_sequence if is_expression else self._extractor.visit)(statement)
        return value

    def enter(self, names: bytes = b"", value: int = UNKNOWN, wildcards: Sequence[int] = ()) -> None:
        """Starts a block with the variables of a pattern. A plain first name has the value."""
        self._extractor.open(BLOCK).wildcards = tuple(wildcards)
        is_plain = not names.lstrip(b"( ").startswith((b"{", b"["))
        for position, name in enumerate(_NAME.findall(names)):
            self._extractor.bind(name.decode(), Binding(value if is_plain and not position else UNKNOWN))

    def enter_loop(self, names: bytes, items: Span) -> None:
        self.enter(names, self._extractor.element(self.evaluate(items)))

    def leave(self) -> None:
        if self._extractor.scope:
            self._extractor.close()

    def use_name(self, name: str, offset: int, otherwise: int = UNKNOWN) -> None:
        """Records a use of a name that the markup spells in its own way."""
        extractor = self._extractor
        head, *members = name.split(".")
        value = extractor.free_name(head, links.VALUE)
        if head not in extractor.scopes[0].bindings:
            value = otherwise or value
        for member in members:
            value = extractor.add(links.Member(value, member))
        line = bisect_right(self._line_starts, offset)
        extractor.references[links.Reference(QUALIFIES, value, line, 0)] = None

    def registered(self, name: str) -> int:
        """Gives the components of this name in any file. A use of one is only possible."""
        return self._extractor.add(links.Member(self._extractor.add(links.Space(_REGISTERED)), name))

    def finish(self, *other_names: str) -> None:
        """Exports the component, and makes it the owner of the code that no other symbol owns."""
        extractor = self._extractor
        extractor.scope = 0
        if not (symbol := self._file.whole.defined):
            return
        key = self._file.key(symbol)
        extractor.scopes[extractor.exports].bindings[_DEFAULT] = [Binding(self.default_export, key)]
        space = extractor.add_scope(links.MODULE, _REGISTERED)
        for name in dict.fromkeys((symbol.name, *other_names)):
            extractor.bind(name, Binding(UNKNOWN, key, NAMESAKE), space)
        extractor.references = {
            one if one.source or one.kind in (IMPORTS, IMPORTS_NAME) else replace(one, source=key): None
            for one in extractor.references
        }
