"""Values that stand apart from their name: in a tag's content, or in another field of the same entry."""

import re

_STRING = (
    r"""(?P<quote>\\?["'`]|``|"{3}|'{3}|&quot;)(?!["'`])"""
    r"""(?P<value>(?:''|\\.|[^\\\n]){1,2000}?)(?P=quote)(?!')"""
)
_VALUE_FIELD = (
    r"""(?<![\w.-])(?i:(?:parameter|default)?_?value|default)["']?[ \t]*(?:=>|[:=])[ \t]*"""
    rf"""(?:{_STRING}|(?P<bare>[^\s"'|>{{\[][^\n]{{0,2000}}?)(?= #|[ \t]*(?:\n|\Z)| ?\}}[,\]\n]))"""
)
_NAME_FIELD = r"""(?i)(?:(?:name|key|type)["']?\s{0,9}(?:=>|[:=])\s?|variable )["']?[\w:./-]{0,40}$"""
# The value follows on the same line, in a block, or on a later line after a type or a description.
_TO_VALUE = (
    r"""(?:[^{}<>\n]{0,200}?|["]? ?\{[^{}]{0,400}?"""
    r"""|["', ]*+(?:\n[ \t]*+"?(?:type|description|displayName|sensitive|secure)\b.*){0,4}\n[ \t]*+"?)"""
)
_VALUE_THEN_NAME = rf"""(?:- |\{{\s*"?|<\w+ ){_VALUE_FIELD},?\s+"?(?:name|key)"?[:=] ?["']?$"""
_NAMED_TAG = r"""<(?:property|entry|prop|param|setting|string|\w*Parameter) [^<>]*(?:name|key)=["']$"""
_CONTENT = (
    r"""["']?(?: [^<>]{0,200})?>\s{0,80}+(?:<value>)?(?:<!\[CDATA\[)?"""
    r"(?P<value>[^<]{1,2000}?)\s{0,80}+(?:\]\]>|</)"
)
_NEXT_TAG = r"</(?:key|name|param-name)>\s{0,200}+<(?:string|value|param-value)>(?P<value>[^<]{1,2000})<"


def string_at(text: str, start: int, end: int) -> re.Match[str] | None:
    """The quoted string at `start`, with its content in the group `value`."""
    return re.compile(rf"[Nbr]?{_STRING}").match(text, start, end)


def paired_value(text: str, start: int, end: int, allows_bare: bool) -> tuple[int, int] | None:
    """The value of an entry such as `name: DB_PASSWORD`, whose name is from `start` to `end`."""
    before = text[max(0, start - 60) : start]
    if not before.endswith(('"', "'", " ", "=", "/", ":")) or not re.search(_NAME_FIELD, before):
        return None
    match = re.compile(_VALUE_THEN_NAME).search(text, max(0, start - 300), start)
    match = match or re.compile(_TO_VALUE + _VALUE_FIELD).match(text, end, end + 3000)
    if not match or (match["bare"] and not allows_bare):
        return None
    return match.span("bare" if match["bare"] else "value")


def tag_content(text: str, before: str, end: int, limit: int) -> tuple[int, int] | None:
    """The content of the tag that a name, which ends at `end`, belongs to or stands before."""
    if "<" not in before:
        return None
    is_own = re.search(r"<(?:\w+:)?$", before) or re.search(_NAMED_TAG, before)
    match = re.compile(_CONTENT if is_own else _NEXT_TAG).match(text, end, limit)
    return match.span("value") if match else None
