"""What one parse of one file yields. Lines count from 1, end inclusive, and only `\\n` ends a line."""

import msgspec

FUNCTION_KINDS = ("function", "method")
# An "impl" or an "extension" adds members to a type that is declared elsewhere, and bears its name.
TYPE_KINDS = ("class", "interface", "struct", "enum", "trait", "object", "type", "impl", "extension")
MODULE_KINDS = ("module", "namespace")
VALUE_KINDS = ("constant", "variable", "field", "property")
# A "prototype" announces a function that is defined elsewhere. A "section" lies under a heading.
KINDS = (*FUNCTION_KINDS, *TYPE_KINDS, *MODULE_KINDS, *VALUE_KINDS, "macro", "prototype", "section")


class Symbol(msgspec.Struct, array_like=True, gc=False):
    """A named declaration. Symbols are listed in source order, a parent before its children."""

    name: str
    kind: str  # one of KINDS
    line: int  # where the name stands
    first_line: int  # where its comment or decorators begin
    last_line: int
    parent: int  # the enclosing symbol's index, or -1
    owner: str  # the type or module it belongs to, as "class:Cart", even if declared outside it; or ""
    signature: str  # its head on one line
    package: str = ""  # for a top-level symbol, the package or namespace that a statement above it declares


class Chunk(msgspec.Struct, array_like=True, gc=False):
    """The unit of search. Chunks are in order, never overlap, and neither begin nor end on a blank line.

    They cover every line but blank ones and those that only close a block, such as `};` or `end`.
    """

    first_line: int
    last_line: int
    symbol: int  # the declaration that it is, or is a part of; -1 for what lies between declarations


class Facts(msgspec.Struct):
    symbols: list[Symbol]
    chunks: list[Chunk]
    comments: list[tuple[int, int]]  # UTF-8 byte spans of comments and docstrings, in order
    links: bytes = b""  # what the call graph needs, encoded; empty if the language has no rules for it
    has_errors: bool = False  # of syntax, so that some symbols may be missing
