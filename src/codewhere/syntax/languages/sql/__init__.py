"""SQL's definitions. No one grammar reads its dialects, but they agree on how a definition begins."""

import re
from collections.abc import Iterator

from codewhere.syntax.facts import Facts
from codewhere.syntax.text_outline import Declaration, TextOutline

_LITERALS = re.compile(
    rb"(?P<comment>--[^\n]*+|^#(?!\w)[^\n]*+|/\*(?s:.*?)(?:\*/|\Z))"
    # Only MySQL escapes with a backslash, so a string of one backslash is taken as the others mean it.
    rb"""|'\\'(?=[\s,;)])|'(?:\\(?s:.)|[^'\\])*+'?""",
    re.MULTILINE,
)
_IDENTIFIER = rb"""(?:"[^"\n]{1,128}+"|`[^`\n]{1,128}+`|\[[^\]\n]{1,128}+\]|[\w\x80-\xff][\w$\x80-\xff]*+)"""
_NAME = rb"(?:if\s++(?:not\s++)?exists\s++)?(?:%s\.)*+(?P<name>%s)" % (_IDENTIFIER, _IDENTIFIER)
_KINDS = {
    b"table": "struct",
    b"view": "type",
    b"type": "type",
    b"domain": "type",
    b"function": "function",
    b"procedure": "function",
    b"proc": "function",
    b"trigger": "function",
    b"package": "module",
    b"index": "variable",
    b"sequence": "variable",
}
_MODIFIER = (
    rb"or\s++(?:replace|alter)|global|local|temp|temporary|unlogged|virtual|foreign|external|transient"
    rb"|materialized|recursive|secure|force|(?:non)?editionable|constraint|unique|(?:non)?clustered"
    rb"|fulltext|spatial|(?:definer|algorithm)\s*+=\s*+\S++|sql\s++security\s++\w++"
)
_DEFINITION = re.compile(
    rb"\b(?:create\s++(?:(?:%s)\s++){0,6}(?P<keyword>%s)|alter\s++table)\s++"
    rb"(?:(?:only|concurrently|(?<=package )body)\s++|if\s++exists\s++only\s++)?+(?!on\b)%s"
    % (_MODIFIER, b"|".join(_KINDS), _NAME),
    re.IGNORECASE,
)
_BOUNDARY = re.compile(
    rb"(?P<stop>^(?:go|/)[ \t]*+$|^delimiter\b)|(?P<next>^(?:create|alter\s++table)\b)|;"
    rb"|\b(?:as|do)\s++(?P<quote>\$\w*+\$)|\bend\s++(?:if|loop|while|repeat)\b"
    rb"|\b(?:(?P<close>end(?:\s++case)?)|(?P<open>case|begin(?!\s++tran)))\b",
    re.IGNORECASE | re.MULTILINE,
)
_NOT_COLUMN = (
    rb"(?!(?:constraint|primary|foreign|unique|check|exclude|like|fulltext|spatial)\b"
    rb"|(?:key|index)\s*+(?:\(|(?!\w*char|\w*binary)%s\s*+\())" % _IDENTIFIER
)
_COLUMN = re.compile(rb"(?:\A|,)\s*+(?P<head>%s%s[^,]*+)" % (_NOT_COLUMN, _NAME), re.IGNORECASE)
_ADDED_COLUMN = re.compile(
    rb"\b(?P<head>(?:add\s++(?:column\s++)?+%s|rename\s++column\s++%s\s++to\s++)%s[^,]*+)"
    % (_NOT_COLUMN, _IDENTIFIER, _NAME),
    re.IGNORECASE,
)
_PACKAGE_END = re.compile(rb"^(?:/[ \t]*+$|create\b)|\Z", re.IGNORECASE | re.MULTILINE)
_PACKAGED = re.compile(rb"^[ \t]*+(?:function|procedure)\s++" + _NAME, re.IGNORECASE | re.MULTILINE)
_COLUMN_LIST = re.compile(rb"\s*+\(")


def read(text: str) -> Facts:
    outline = TextOutline(text, _LITERALS)
    return outline.facts(_declarations(outline), extends="struct")


def _declarations(outline: TextOutline) -> Iterator[Declaration]:
    """A migration's `ALTER TABLE` is an extension of the table, and holds the columns that it adds."""
    end = 0
    while found := _DEFINITION.search(outline.code, end):
        kind = _KINDS[found["keyword"].lower()] if found["keyword"] else "extension"
        if kind == "module":
            end = next(_PACKAGE_END.finditer(outline.code, found.end())).start()
            yield from _packaged_routines(outline.code, found.end(), end)
        else:
            end = _statement_end(outline.code, found.end(), has_blocks=kind == "function")
        yield Declaration(kind, found.start(), _bare_name(found, 0), end)
        if kind == "extension":
            yield from _columns(outline, _ADDED_COLUMN, found.end(), end)
        elif kind == "struct" and (opener := _COLUMN_LIST.match(outline.code, found.end())):
            closer = min(outline.block_end(opener.end() - 1) - 1, end)
            yield from _columns(outline, _COLUMN, opener.end(), closer)


def _columns(outline: TextOutline, pattern: re.Pattern[bytes], start: int, end: int) -> Iterator[Declaration]:
    for found in pattern.finditer(outline.top_level(start, end)):
        yield Declaration("field", start + found.start("head"), _bare_name(found, start), start + found.end())


def _packaged_routines(code: bytes, start: int, end: int) -> Iterator[Declaration]:
    """Oracle's packages hold routines, each of which runs up to the next."""
    for found in reversed(list(_PACKAGED.finditer(code, start, end))):
        yield Declaration("function", found.start(), _bare_name(found, 0), end)
        end = found.start()


def _bare_name(found: re.Match[bytes], offset: int) -> tuple[int, int]:
    start, end = found.span("name")
    quote = found["name"][0] in b'"`[' and bool(found["name"][1:-1].strip())
    return offset + start + quote, offset + end - quote


def _statement_end(code: bytes, position: int, *, has_blocks: bool) -> int:
    """A routine's body has semicolons of its own, between `BEGIN` and `END` or in dollar quotes."""
    depth = 0
    while found := _BOUNDARY.search(code, position):
        position = found.end()
        if found["stop"] or (found["next"] and depth <= 0):
            return found.start()
        if found[0] == b";" and depth <= 0:
            return position
        if found["quote"]:
            closer = code.find(found["quote"], position)
            position = len(code) if closer < 0 else closer + len(found["quote"])
        elif has_blocks:
            depth += bool(found["open"]) - bool(found["close"])
    return len(code)
