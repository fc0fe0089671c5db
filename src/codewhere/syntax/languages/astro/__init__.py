import re
from dataclasses import replace

from tree_sitter import Range

from codewhere.syntax.languages import tsx, vue

_FRONT_MATTER = re.compile(rb"\s*+---(.*?\n)---", re.S)


def front_matter(source: bytes) -> tuple[int, int]:
    found = _FRONT_MATTER.match(source)
    return found.span(1) if found else (0, 0)


def _code(source: bytes) -> list[Range]:
    return vue.script_blocks(source, after=front_matter(source))


LANGUAGE = replace(tsx.LANGUAGE, ranges=_code, prepare=vue.end_blocks)
