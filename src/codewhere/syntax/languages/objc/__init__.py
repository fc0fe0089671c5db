import re

import tree_sitter_objc
from tree_sitter import Point, Range

from codewhere.syntax.language import Language, blank
from codewhere.syntax.languages import c
from codewhere.syntax.languages.c.preprocessor import prepare

_SIGN = re.compile(
    rb"(?m)^[ \t]*+(?:#[ \t]*+(?:import|include)|@(?:interface|implementation|protocol|import))\b"
)
_ENUM = re.compile(rb"(typedef\s++(?:NS|CF)_(?:\w{1,9}_)?(?:ENUM|OPTIONS)\s*+\([\w ]++,\s*+)(\w++)(\s*+\))")
_ANNOTATION = re.compile(
    rb"\b(?:NS|API|UI|CF)_(?!\w*(?:ENUM|OPTIONS)\s*\()[A-Z_]++\b(?:\((?:[^()]|\([^()]{0,200}+\)){0,400}+\))?+"
    rb"|\b(?:FOUNDATION|UIKIT|APPKIT|OBJC)_(?:EXPORT|EXTERN)\b"
)


def _prepare(source: bytes) -> bytes:
    """`typedef NS_ENUM(int, Heat)` becomes `enum Heat`, and Apple's annotations go."""
    source = _ENUM.sub(lambda found: b"enum" + blank(found[1][4:]) + found[2] + blank(found[3]), source)
    return prepare(_ANNOTATION.sub(lambda found: blank(found[0]), source))


def _ranges(source: bytes) -> list[Range]:
    """MATLAB's files end in .m too, and hold no Objective-C."""
    end = Point(source.count(b"\n"), len(source.rpartition(b"\n")[2]))
    return [Range(Point(0, 0), end, 0, len(source))] if _SIGN.search(source) else []


LANGUAGE = Language(
    tree_sitter_objc.language,
    ("c/outline.scm", "objc/outline.scm"),
    owner_kind="class",
    refine=c.refine,
    prepare=_prepare,
    ranges=_ranges,
)
