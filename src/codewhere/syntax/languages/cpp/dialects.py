"""Overwrites the words that Unreal Engine and Qt add to C++ for their own code generators."""

import re

from codewhere.syntax.language import blank

_PARENTHESES = rb"""\((?:"[^"\n]*+"|[^()"]|%s){0,2000}+\)"""
_ARGUMENTS = _PARENTHESES % (_PARENTHESES % (_PARENTHESES % b"(?!)"))
_MARKERS = re.compile(
    rb"\b(?=[UGQes])(?<!define )(?:"
    rb"(?:U(?:CLASS|STRUCT|ENUM|INTERFACE|PROPERTY|FUNCTION|DELEGATE|PARAM|META)|GENERATED_\w*BODY"
    rb"|Q_(?:PROPERTY|ENUMS?|FLAGS?|INTERFACES|CLASSINFO))[ \t]*+%s"
    rb"|Q_(?:OBJECT|GADGET|INVOKABLE|SIGNAL|SLOT|EMIT)\b"
    rb"|emit(?=[ \t]++\w++(?:\(|->|\.|::| \())"
    rb"|(?:(?<=public )|(?<=protected )|(?<=private ))(?:slots|Q_SLOTS)(?= ?:)"
    rb"|(?P<signals>signals|Q_SIGNALS)(?= ?:[ \t]*+(?:\n|//|void\b))"
    rb")" % _ARGUMENTS
)


def without_markers(source: bytes) -> bytes:
    return _MARKERS.sub(_replacement, source)


def _replacement(marker: re.Match[bytes]) -> bytes:
    return b"public".ljust(len(marker[0])) if marker["signals"] else blank(marker[0])
