"""PowerShell's definitions. Its grammar fails on bare paths such as `$dir/log`, and then loses functions."""

import re
from collections.abc import Iterator

from codewhere.syntax.facts import Facts
from codewhere.syntax.text_outline import Declaration, TextOutline

_SUBEXPRESSION = rb"\$\((?:[^()\n]|\((?:[^()\n]|\([^()\n]{0,200}+\)){0,200}+\)){0,300}+\)"
_LITERALS = re.compile(
    rb"(?P<comment><#.*?(?:#>|\Z)|(?<![\w/\\])#[^\n]*+)"
    rb"""|@(?P<quote>["'])[ \t]*+\n.*?(?:^(?P=quote)@|\Z)"""
    rb"""|`[^\n]|'[^']*+'?|"(?:`.|%s|[^"`])*+"?""" % _SUBEXPRESSION,
    re.DOTALL | re.MULTILINE,
)
_STATEMENT_START = rb"(?:^|(?<=[;{}]))[ \t]*+"
_TYPES = rb"(?:\[(?:[^\[\]\n]|\[(?:[^\[\]\n]|\[\])*+\])*+\][ \t]*+)*+"
_DEFINITION = re.compile(
    _STATEMENT_START + rb"(?P<head>(?:function|filter|workflow|configuration)[ \t]++"
    rb"(?:(?:global|script|local|private):)?(?P<function>[^\s(){};=|]++)\s*+(?:\(|(?=\{))"
    rb"|%s(?:class[ \t]++(?P<class>\w++)|enum[ \t]++(?P<enum>\w++))(?:\s*+:[^{};\n]*+)?\s*+(?=\{))" % _TYPES,
    re.IGNORECASE | re.MULTILINE,
)
_MEMBER = re.compile(
    _STATEMENT_START + rb"(?P<head>(?:%s(?:static|hidden)[ \t]++)*+%s" % (_TYPES, _TYPES)
    + rb"(?:\$(?P<field>\w++)[^;\n]*+|(?P<method>\w++)[ \t]*+\([^{}]{0,2000}+\{ *+\}))",
    re.IGNORECASE | re.MULTILINE,
)  # fmt: skip
_ENUM_VALUE = re.compile(_STATEMENT_START + rb"(?P<head>(?P<constant>\w++))", re.MULTILINE)
_BODY = re.compile(rb"\s*+\{")


def read(text: str) -> Facts:
    outline = TextOutline(text, _LITERALS)
    return outline.facts(_declarations(outline))


def _declarations(outline: TextOutline) -> Iterator[Declaration]:
    type_end = 0
    for found in _DEFINITION.finditer(outline.code):
        kind = next(kind for kind in ("function", "class", "enum") if found[kind])
        head_end = outline.block_end(found.end() - 1) if found[0].endswith(b"(") else found.end()
        if not (body := _BODY.match(outline.code, head_end)):
            continue
        end = outline.block_end(body.end() - 1)
        yield Declaration(kind, found.start("head"), found.span(kind), end)
        if kind != "function" and found.start() >= type_end:  # Types do not nest.
            type_end = end
            yield from _members(outline, _MEMBER if kind == "class" else _ENUM_VALUE, body.end(), end - 1)


def _members(outline: TextOutline, pattern: re.Pattern[bytes], start: int, end: int) -> Iterator[Declaration]:
    for found in pattern.finditer(outline.top_level(start, end)):
        kind = next(kind for kind, name in found.groupdict().items() if name and kind != "head")
        name = start + found.start(kind), start + found.end(kind)
        yield Declaration(kind, start + found.start("head"), name, start + found.end())
