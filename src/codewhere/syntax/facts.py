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
    kind: str  # It is one of `KINDS`.
    line: int  # The name stands on this line.
    first_line: int  # Its comment or decorators begin here.
    last_line: int
    parent: int  # This is the enclosing symbol's index, or -1.
    # It belongs to this type or module, as "class:Cart", even if declared outside it. It may be "".
    owner: str
    signature: str  # This is its head, on one line.
    package: str = ""  # A top-level symbol has the package or namespace that a statement above it declares.
    supertypes: tuple[str, ...] = ()  # A type names its bases, mixins and embedded types, or what it aliases.


class Chunk(msgspec.Struct, array_like=True, gc=False):
    """The unit of search. Chunks are in order, never overlap, and neither begin nor end on a blank line.

    They cover every line but blank ones and those that only close a block, such as `};` or `end`.
    """

    first_line: int
    last_line: int
    symbol: int  # It is all or part of this declaration. What lies between declarations has -1.


class Facts(msgspec.Struct):
    symbols: list[Symbol]
    chunks: list[Chunk]
    comments: list[tuple[int, int]]  # UTF-8 byte spans of comments and docstrings, in order.
    links: bytes = b""  # The call graph needs these. They are empty if the language has no rules for it.
    has_errors: bool = False  # The syntax is wrong somewhere, so some symbols may be missing.
