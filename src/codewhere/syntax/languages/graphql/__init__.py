"""GraphQL's grammar has no wheels, and its definitions are regular enough to need none."""

import re
from collections.abc import Iterator
from itertools import pairwise

from codewhere.syntax.facts import Facts
from codewhere.syntax.text_outline import Declaration, TextOutline

# A description is a string, and serves as a comment.
_LITERALS = re.compile(rb'(?P<comment>#[^\n]*+|"""(?s:\\"""|.)*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*+"?)')
_KINDS = {
    b"type": "type",
    b"input": "struct",
    b"interface": "interface",
    b"enum": "enum",
    b"union": "type",
    b"scalar": "type",
    b"directive": "macro",
    b"fragment": "function",
    b"query": "function",
    b"mutation": "function",
    b"subscription": "function",
}
_DEFINITION = re.compile(rb"(?<![\w@])(extend\s++)?(%s|schema)\b[\s@]*+(\w*+)" % b"|".join(_KINDS))
_FIELD = re.compile(rb"(?<![\w@])(\w++)\s*+(?:\( *+\)\s*+)?:")
_ENUM_VALUE = re.compile(rb"(?<![\w@])(\w++)")
_OPERATION_TYPES = (b"Query", b"Mutation", b"Subscription")


def read(text: str) -> Facts:
    outline = TextOutline(text, _LITERALS)
    return outline.facts(_declarations(outline))


def _declarations(outline: TextOutline) -> Iterator[Declaration]:
    code = outline.top_level(0, len(outline.code))
    for found, end in _up_to_next(_DEFINITION, code):
        is_extension, keyword, name = found.groups()
        if not name or keyword not in _KINDS:
            continue
        kind = _KINDS[keyword]
        opener = code.find(b"{", found.end(), end)
        end = end if opener < 0 else outline.block_end(opener)
        yield Declaration("extension" if is_extension else kind, found.start(), found.span(3), end)
        if opener >= 0 and kind != "function":
            yield from _members(outline, opener + 1, end - 1, kind, name in _OPERATION_TYPES)


def _members(outline: TextOutline, start: int, end: int, kind: str, is_root: bool) -> Iterator[Declaration]:
    """A field of a root type is an operation of the service, and so a method."""
    pattern = _ENUM_VALUE if kind == "enum" else _FIELD
    member = "constant" if kind == "enum" else "method" if is_root else "field"
    for found, stop in _up_to_next(pattern, outline.top_level(start, end)):
        at = start + found.start()
        yield Declaration(member, at, (at, start + found.end(1)), start + stop)


def _up_to_next(pattern: re.Pattern[bytes], code: bytes) -> Iterator[tuple[re.Match[bytes], int]]:
    """Nothing ends a definition but the start of the next one."""
    for found, following in pairwise([*pattern.finditer(code), None]):
        if found:
            yield found, following.start() if following else len(code)
