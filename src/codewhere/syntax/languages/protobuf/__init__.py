"""Protocol Buffers has no grammar with wheels, and its declarations are regular enough to need none."""

import re
from collections.abc import Iterator

from codewhere.syntax.facts import Facts
from codewhere.syntax.text_outline import Declaration, TextOutline

_LITERALS = re.compile(
    rb"""(?P<comment>//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z))|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?"""
)
_PACKAGE = re.compile(rb"(?m)^[ \t]*+package\s++([\w.]++)")
_STATEMENT = re.compile(
    rb"(?:\A|(?<=[;{}]))\s*+(?P<head>"
    rb"(?:(?:export|local)\s++)?(?:message\s++(?P<struct>\w++)|enum\s++(?P<enum>\w++))\s*+\{"
    rb"|(?:service\s++(?P<interface>\w++)|extend\s++\.?(?:\w++\.)*+(?P<extension>\w++))\s*+\{"
    rb"|rpc\s++(?P<method>\w++)\s*+\([^;{}]*+[;{]"
    rb"|(?P<constant>\w++)\s*+=\s*+-?\d[^;{}]*+"
    rb"|(?!option\b)(?:(?:repeated|optional|required)\s++)?(?:map\s*+<[^>;{}]*+>\s*+|[\w.]++\s++)"
    rb"(?P<field>\w++)\s*+=\s*+\d[^;{}]*+)"
)
_KINDS = ("struct", "enum", "interface", "extension", "method", "constant", "field")


def read(text: str) -> Facts:
    outline = TextOutline(text, _LITERALS)
    package = _PACKAGE.search(outline.code)
    return outline.facts(_declarations(outline), package[1].decode() if package else "", extends="struct")


def _declarations(outline: TextOutline) -> Iterator[Declaration]:
    for found in _STATEMENT.finditer(outline.code):
        kind = next(kind for kind in _KINDS if found[kind])
        end = outline.block_end(found.end() - 1) if found[0].endswith(b"{") else found.end()
        yield Declaration(kind, found.start("head"), found.span(kind), end)
