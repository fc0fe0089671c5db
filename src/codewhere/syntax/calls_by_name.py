"""Links for a language that has a `calls.scm` and no walk of its own.

Its calls are matched by name, unless they name their module. The folder's `modules.py`, if it has one,
gives `RULES` with a subclass of `ByNameExtractor` that knows the language's imports.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from operator import attrgetter
from typing import ClassVar

from tree_sitter import Language, Node, Query, QueryCursor

from codewhere.syntax.extractor import FactExtractor
from codewhere.syntax.facts import TYPE_KINDS, Symbol
from codewhere.syntax.folders import FOLDERS
from codewhere.syntax.links import (
    CALLS,
    IMPORTS,
    MODULE,
    NAMESAKE,
    QUALIFIES,
    UNKNOWN,
    Binding,
    Call,
    Import,
    Member,
    Space,
)
from codewhere.syntax.outline import MAX_DEPTH, ParsedFile

_NAMESAKES = "by name"  # This space has the types and constants of all files.
_USED_KINDS = frozenset((*TYPE_KINDS, "constant", "variable")) - {"impl"}
_MAX_SHADOWS = 32  # Only this many of the latest variables of one name are searched.

Captures = dict[str, list[Node]]


class ByNameExtractor(FactExtractor):
    """The query captures each `@call` outside a `@declared`, and each `@use` outside an `@own`."""

    language: ClassVar[str]
    blocks: ClassVar[tuple[str, ...]] = ()  # A local name lasts until the nearest of these nodes ends.

    def __init__(self, parsed: ParsedFile) -> None:
        super().__init__(parsed)
        self._local_names: dict[str, list[tuple[int, int, int]]] = {}  # Each has a start, an end and a value.
        self._namesake_scope = self.add_scope(MODULE, _NAMESAKES)

    def read(self, root: Node) -> None:
        cursor = QueryCursor(_query(self.language, self.parsed.language.compiled_grammar))
        cursor.set_max_start_depth(MAX_DEPTH)
        captures = {
            name: sorted(nodes, key=attrgetter("start_byte")) for name, nodes in cursor.captures(root).items()
        }
        self.declare_names(captures)
        # Some code only looks like a call, such as the head of a function in Elixir.
        declared, own = (_offsets(captures.get(name, ())) for name in ("declared", "own"))
        for name in captures.get("call", ()):
            if name.start_byte not in declared:
                own.add(name.start_byte)
                self.refer(CALLS, self.add(Call(self.callee(name))), name)
        for name in captures.get("use", ()):
            if name.start_byte not in own:
                self.refer(QUALIFIES, self.meaning(name), name)

    # What a language may tell

    def declare_names(self, captures: Captures) -> None:
        """Binds what the file defines and imports."""

    def callee(self, name: Node) -> int:
        """Returns a member of the module that stands before a `@call`, or else of something unknown."""
        return self.member(UNKNOWN, name)

    def meaning(self, name: Node) -> int:
        """Returns what a `@use` stands for."""
        return UNKNOWN

    # What it builds on

    def outline(self) -> Iterator[tuple[int, Symbol, int]]:
        """Yields each symbol between its index and its key."""
        return zip(range(len(self._keys)), self.parsed.symbols, self._keys, strict=True)

    def scope_around(self, node: Node, scopes: Mapping[int, int]) -> int:
        """`scopes` has a scope for the indexes of some symbols. It returns the innermost, or 0."""
        index, spans = self._symbol_at[node.start_point[0] + 1], self.parsed.spans
        while index >= 0 and not (index in scopes and spans[index][0] <= node.start_byte):
            index = self.parsed.symbols[index].parent
        return scopes.get(index, 0)

    def imported(self, specifier: str) -> int:
        return self.add(Import(specifier))

    def import_module(self, specifier: str, at: Node) -> int:
        module = self.imported(specifier)
        self.refer(IMPORTS, module, at)
        return module

    def offer_by_name(self, symbol: Symbol, key: int) -> None:
        """Lets `namesake` find a type or a constant from any file."""
        if symbol.kind in _USED_KINDS:
            self.bind(symbol.name, Binding(UNKNOWN, key, NAMESAKE), self._namesake_scope)

    def namesake(self, name: Node) -> int:
        return self.add(Member(self.add(Space(_NAMESAKES)), self.text(name)))

    def block_around(self, node: Node) -> Node:
        block = node.parent or node
        while block.type not in self.blocks and (outer := block.parent):
            block = outer
        return block

    def declare_local(self, name: str, value: int, at: Node) -> None:
        """The name holds from the end of `at` to the end of its block. Declare them in the text's order."""
        self._local_names.setdefault(name, []).append((at.end_byte, self.block_around(at).end_byte, value))

    def local_at(self, name: str, at: Node) -> int | None:
        declared, offset = self._local_names.get(name, []), at.start_byte
        count = bisect_right(declared, (offset + 1,))
        latest = reversed(declared[max(0, count - _MAX_SHADOWS) : count])
        if (value := next((value for _, end, value in latest if offset < end), None)) is not None:
            return value
        return UNKNOWN if count > _MAX_SHADOWS else None


def calls_by_name(language: str) -> type[FactExtractor]:
    return type(ByNameExtractor.__name__, (ByNameExtractor,), {"language": language})


def _offsets(nodes: Iterable[Node]) -> set[int]:
    return {at for node in set(nodes) for at in range(*node.byte_range)}


@cache
def _query(language: str, grammar: Language) -> Query:
    return Query(grammar, (FOLDERS / language / "calls.scm").read_text(encoding="utf-8"))
