"""What one parse of one file yields. Lines count from 1, end inclusive, and only `\\n` ends a line."""

import msgspec


class Symbol(msgspec.Struct, array_like=True, gc=False):
    """A named declaration. Symbols are listed in source order, a parent before its children."""

    name: str
    kind: str  # a plain word: function, method, class, interface, constant, type, section, ...
    line: int  # where the name stands
    first_line: int  # where its comment or decorators begin
    last_line: int
    parent: int  # the enclosing symbol's index, or -1
    owner: str  # the type or module it belongs to, as "class:Cart", even if declared outside it; or ""
    signature: str  # its head on one line


class Chunk(msgspec.Struct, array_like=True, gc=False):
    """The unit of search. Chunks are in order, never overlap, and cover every line that is not blank."""

    first_line: int
    last_line: int
    symbol: int  # the declaration that it is, or is a part of; -1 for what lies between declarations


class Facts(msgspec.Struct):
    symbols: list[Symbol]
    chunks: list[Chunk]
    comments: list[tuple[int, int]]  # UTF-8 byte spans of comments and docstrings, in order
    links: bytes = b""  # what the call graph needs, encoded; empty if the language has no rules for it
