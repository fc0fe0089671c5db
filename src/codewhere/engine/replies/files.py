"""What the operations on one file answer."""

from typing import Self

from msgspec import UNSET, Struct, UnsetType, field

from codewhere.engine.replies.base import Answer, Reply


class SymbolInfo(Struct, kw_only=True):
    name: str
    type: str
    start_line: int
    end_line: int
    context: str
    language: str
    signature: str
    depth: int  # It is 1 at the top of the file.
    decorators: list[str] = field(default_factory=list)  # Annotations and attributes count too.
    children: "list[SymbolInfo] | UnsetType" = UNSET


class OutlineReply(Answer, kw_only=True):
    file_path: str
    total_symbols: int = 0
    omitted: int = 0
    symbols: list[SymbolInfo] = field(default_factory=list)

    def nest(self) -> Self:
        """Move each symbol into the `children` of the one around it."""
        flat, self.symbols = self.symbols, []
        levels = [(0, self.symbols)]
        for symbol in flat:
            while levels[-1][0] >= symbol.depth:
                levels.pop()
            levels[-1][1].append(symbol)
            symbol.children = []
            levels.append((symbol.depth, symbol.children))
        return self


class WhyReply(Reply, kw_only=True):
    path: str
    indexed: bool
    reason: str
    message: str
