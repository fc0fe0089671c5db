"""Puts symbols that no declaration spells out, such as `it("adds", ...)`, into a file's outline."""

from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from codewhere.syntax.facts import Symbol, SymbolRole
from codewhere.syntax.outline import MAX_SIGNATURE, ParsedFile


class AddedSymbols:
    """It collects them first, so that the indexes of the outline change only once."""

    def __init__(self, parsed: ParsedFile) -> None:
        self.parsed = parsed
        self._around: list[tuple[Symbol, Node]] = []
        self._beside: list[tuple[Symbol, int]] = []
        self._inside: list[tuple[Symbol, int]] = []

    def around(self, node: Node, name: str, kind: str, line: int, signature: str) -> Symbol:
        """The symbol spans the node, and becomes the parent of the symbols in it."""
        first, last = node.start_point[0] + 1, self.parsed.last_line(node)
        signature = signature or self.parsed.lines[line - 1][: 4 * MAX_SIGNATURE].rstrip(" {")
        symbol = Symbol(_one_line(name), kind, line, first, last, -1, "", _one_line(signature))
        self._around.append((symbol, node))
        return symbol

    def beside(self, origin: Symbol, name: str, kind: str, signature: str) -> Symbol:
        """The symbol is generated from `origin`, and has its lines, its parent and its owner."""
        place = origin.line, origin.first_line, origin.last_line, origin.parent, origin.owner
        symbol = Symbol(name, kind, *place, _one_line(signature or name), origin.package)
        symbol.roles = int(SymbolRole.GENERATED)
        self._beside.append((symbol, self._index_of[id(origin)]))
        return symbol

    def inside(self, holder: Symbol, name: str, kind: str, line: int) -> Symbol:
        """The symbol is a member of `holder`, and what stands on this line generates it."""
        symbol = self.beside(holder, name, kind, self.parsed.lines[line - 1])
        symbol.line = symbol.first_line = symbol.last_line = line
        symbol.owner, symbol.package = f"{holder.kind}:{holder.name}", ""
        self._inside.append(self._beside[-1])
        return symbol

    @cached_property
    def _index_of(self) -> dict[int, int]:
        return {id(symbol): index for index, symbol in enumerate(self.parsed.symbols)}

    def merge(self) -> None:
        if not self._around and not self._beside:
            return
        parsed, symbols = self.parsed, self.parsed.symbols
        for symbol, origin in self._beside:
            parsed.abstract.add(len(symbols))
            symbols.append(symbol)
            parsed.spans.append(parsed.spans[origin])
        first_holder = len(symbols)
        for symbol, node in self._around:
            parsed.symbol_of_node.setdefault(node.id, len(symbols))
            symbols.append(symbol)
            parsed.spans.append(node.byte_range)
        order = sorted(
            range(len(symbols)), key=lambda index: (parsed.spans[index][0], -parsed.spans[index][1])
        )
        written = [index for index in order if not symbols[index].roles & SymbolRole.GENERATED]
        for index, outer in self._nesting(written):
            if max(index, outer) >= first_holder:
                symbols[index].parent = outer
        for symbol, origin in self._beside:
            symbol.parent = symbols[origin].parent
        for symbol, holder in self._inside:
            symbol.parent = holder
        self._renumber(order)

    def _nesting(self, order: list[int]) -> Iterator[tuple[int, int]]:
        """Yields each symbol with the innermost one whose span is around its own, or -1."""
        spans = self.parsed.spans
        stack: list[int] = []
        for index in order:
            while stack and (spans[stack[-1]][1] < spans[index][1] or spans[stack[-1]] == spans[index]):
                stack.pop()
            yield index, stack[-1] if stack else -1
            stack.append(index)

    def _renumber(self, order: list[int]) -> None:
        parsed = self.parsed
        moved = {old: new for new, old in enumerate(order)} | {-1: -1}
        parsed.symbols = [parsed.symbols[old] for old in order]
        parsed.spans = [parsed.spans[old] for old in order]
        for symbol in parsed.symbols:
            symbol.parent = moved[symbol.parent]
        parsed.symbol_of_node = {node: moved[old] for node, old in parsed.symbol_of_node.items()}
        parsed.abstract = {moved[old] for old in parsed.abstract}
        parsed.inline = {moved[old] for old in parsed.inline}


def add_constructed_fields(parsed: ParsedFile) -> None:
    """Adds the fields that only a constructor declares, as `self.total = 0` does."""
    added, symbols = AddedSymbols(parsed), parsed.symbols
    declared = {(symbol.parent, symbol.name) for symbol in symbols} if parsed.members else set()
    for member in parsed.members:
        node = member.parent
        while node and node.id not in parsed.symbol_of_node:
            node = node.parent
        method, name = symbols[parsed.symbol_of_node[node.id]] if node else None, parsed.text(member)
        if method and method.name == parsed.language.constructor and (method.parent, name) not in declared:
            declared.add((method.parent, name))
            line = member.start_point[0] + 1
            field = added.beside(method, name, "field", parsed.lines[line - 1])
            field.line = field.first_line = field.last_line = line
    added.merge()


def _one_line(text: str) -> str:
    return " ".join(text[: 4 * MAX_SIGNATURE].split())[:MAX_SIGNATURE]
