"""Rewrites arguments that only a macro can take, so that the grammar reads an ordinary call."""

import re

from codewhere.syntax.language import blank

_DESIGNATOR = rb"(?<=[(,{])\s*+(?:(?://[^\n]{0,200}+|/\*[^\n]{0,200}?\*/)\s*+){0,8}+(?P<designator>\.[\w.\[\]]++\s*+=(?!=))"
_HAS_DESIGNATOR = re.compile(_DESIGNATOR)
_TOKEN = re.compile(
    _DESIGNATOR + rb"""|//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])'|[(){}]"""
)
_TRAILING_COMMA = re.compile(rb",(?=\s*+\))")


def plain_arguments(source: bytes) -> bytes:
    """`FILL(kiln, .ramp = {3, 4},)` becomes `FILL(kiln, (3, 4))`, which keeps the calls inside it."""
    if _HAS_DESIGNATOR.search(source):
        source = _without_designators(source)
    return _TRAILING_COMMA.sub(b" ", source)


def _without_designators(source: bytes) -> bytes:
    result = bytearray(source)
    opened: list[int] = []  # These are the offsets of the open brackets.
    designated: set[int] = set()  # These brackets hold designated arguments, or are the value of one.
    for token in _TOKEN.finditer(source):
        inner = opened[-1] if opened else -1
        if token["designator"]:
            if opened and result[inner] == ord("("):
                designated.add(inner)
                result[token.start("designator") : token.end()] = blank(token["designator"])
        elif token[0] in (b"(", b"{"):
            opened.append(token.start())
            if token[0] == b"{" and inner in designated:
                designated.add(token.start())
                result[token.start()] = ord("(")
        elif token[0] in (b")", b"}") and opened and opened.pop() in designated:
            result[token.start()] = ord(")")
    return bytes(result)
