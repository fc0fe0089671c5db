"""Chunks that follow declarations, after cAST (arXiv 2506.15655)."""

import re
from functools import cached_property

from codewhere.syntax.facts import FUNCTION_KINDS, MODULE_KINDS, TYPE_KINDS, Chunk, Symbol, SymbolRole
from codewhere.syntax.outline import MAX_DEPTH, ParsedFile
from codewhere.syntax.splitting import BETWEEN, DECLARATION, REMAINDER, Splitter

_CLOSER = re.compile(r"[\s)\]};,]*+(?:end|#endif)?[\s)\]};,]*+")
_SMALL_NODE = 12  # A node of so few lines needs no cut inside.
_COST_PER_LEVEL = 10


def chunk_code(parsed: ParsedFile) -> list[Chunk]:
    splitter = Splitter(parsed.lines, _CutCosts(parsed).at)
    return _Chunker(parsed.symbols, splitter, parsed.abstract, parsed.inline).run()


def chunk_outline(symbols: list[Symbol], lines: list[str]) -> list[Chunk]:
    """Without a tree, a long declaration is cut by its layout."""
    return _Chunker(symbols, Splitter(lines), set(), set()).run()


class _Chunker:
    def __init__(
        self, symbols: list[Symbol], splitter: Splitter, abstract: set[int], inline: set[int]
    ) -> None:
        self.symbols, self.splitter, self.inline = symbols, splitter, inline
        self.chunks: list[Chunk] = []
        self.children: dict[int, list[int]] = {}
        self.has_code: set[int] = set()  # These symbols are, or hold, a function with a body.
        for index, symbol in enumerate(self.symbols):
            self.children.setdefault(symbol.parent, []).append(index)
            if symbol.kind in FUNCTION_KINDS and index not in abstract and index not in inline:
                while index >= 0 and index not in self.has_code:
                    self.has_code.add(index)
                    index = self.symbols[index].parent

    def run(self) -> list[Chunk]:
        self.cover(-1, 1, len(self.splitter.lines))
        return self.chunks

    def cover(self, index: int, first: int, last: int) -> None:
        """Chunks a symbol's lines, or the file's. Symbols nest no deeper than MAX_DEPTH."""
        children = self.children.get(index, ())
        if index >= 0 and (not children or self._stays_whole(index, first, last)):
            self.chunks += self.splitter.split(first, last, index, DECLARATION)
            return
        head = self.symbols[index].line if index >= 0 else 0
        position = first
        for child in children:
            symbol = self.symbols[child]
            if max(head + 1, position) <= symbol.line <= last and self._stands_alone(child):
                start = max(symbol.first_line, position, head + 1)
                self._cover_rest(index, position, start - 1, is_head=position == first)
                position = min(symbol.last_line, last) + 1
                self.cover(child, start, position - 1)
        self._cover_rest(index, position, last, is_head=position == first)

    def _stays_whole(self, index: int, first: int, last: int) -> bool:
        kind = self.symbols[index].kind
        if kind in MODULE_KINDS or (kind not in FUNCTION_KINDS and index in self.has_code):
            return False
        return self.splitter.fits(first, last, DECLARATION.whole)

    def _stands_alone(self, index: int) -> bool:
        symbol = self.symbols[index]
        if symbol.roles & SymbolRole.GENERATED:
            return False  # Its lines belong to what is written there.
        is_short = symbol.last_line - symbol.first_line < _SMALL_NODE
        if is_short and symbol.parent >= 0 and self.symbols[symbol.parent].kind in FUNCTION_KINDS:
            return False  # It would leave scraps of the long function around it.
        if index in self.has_code:
            return True
        if index in self.inline or symbol.first_line == symbol.last_line:
            return False
        if symbol.parent < 0 or symbol.kind in (*FUNCTION_KINDS, "prototype"):
            return True
        if self.symbols[symbol.parent].kind in MODULE_KINDS:
            return True
        # A short nested type, such as a model's `Meta`, reads best with the fields around it.
        return symbol.kind in TYPE_KINDS and not is_short

    def _cover_rest(self, index: int, first: int, last: int, *, is_head: bool) -> None:
        """Chunks lines of a symbol that belong to none of its children."""
        lines = self.splitter.lines
        while first <= last and _CLOSER.fullmatch(lines[first - 1]):
            first += 1
        if first > last:
            return
        kind = self.symbols[index].kind if index >= 0 else None
        if kind is None or kind == "namespace":
            index, sizes = -1, BETWEEN
        elif kind in FUNCTION_KINDS:
            sizes = REMAINDER
        else:
            sizes = DECLARATION if is_head else BETWEEN
        self.chunks += self.splitter.split(first, last, index, sizes)


class _CutCosts:
    """Rates a cut by how deep in the tree it falls."""

    def __init__(self, parsed: ParsedFile) -> None:
        self.parsed = parsed
        self.layout = Splitter(parsed.lines)

    def at(self, line: int) -> int:
        cost = _COST_PER_LEVEL * self._depths.get(line, MAX_DEPTH)
        if line - 1 in self.parsed.leads:
            cost += 10 * _COST_PER_LEVEL  # A comment stays with what follows it.
        layout = self.layout.layout_cost(line)
        return cost + (layout // 4 if line in self._depths else layout)

    @cached_property
    def _depths(self) -> dict[int, int]:
        """Maps each line that starts a node to the depth of the outermost such node."""
        depths: dict[int, int] = {}
        level = [self.parsed.tree.root_node]
        for depth in range(MAX_DEPTH):
            deeper = []
            for node in level:
                previous_row = node.start_point[0]
                for position, child in enumerate(node.named_children):
                    row = child.start_point[0]
                    if row > previous_row:
                        # A cut before a first child or a body would part it from its header.
                        opens = position == 0 or child == node.child_by_field_name("body")
                        depths.setdefault(row + 1, depth + (4 if opens else 0))
                    previous_row = row
                    if child.end_point[0] - row > _SMALL_NODE and not self._is_kept_whole(child.id):
                        deeper.append(child)
            level = deeper
        return depths

    def _is_kept_whole(self, node_id: int) -> bool:
        index = self.parsed.symbol_of_node.get(node_id)
        if index is None:
            return False
        symbol = self.parsed.symbols[index]
        return symbol.kind in FUNCTION_KINDS and self.layout.fits(
            symbol.first_line, symbol.last_line, DECLARATION.whole
        )
