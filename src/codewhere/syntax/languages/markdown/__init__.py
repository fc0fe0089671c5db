"""Markdown's sections, found by their headings."""

import re
from collections.abc import Iterator

from codewhere.syntax.facts import Facts, Symbol
from codewhere.syntax.outline import MAX_SIGNATURE
from codewhere.syntax.splitting import BETWEEN, REMAINDER, Splitter

_FENCE = re.compile(r"\s*+(?:[-*+] +|\d+\. +)?(`{3,}+(?!.*`)|~{3,})(.*)")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_TAG = re.compile(r"</?(?:a|img|span|code|b|br|sup|small)\b[^<>]*+>")
_UNDERLINE = re.compile(r" {0,3}(?:=+|--+)\s*")


def read(text: str) -> Facts:
    lines = text.split("\n")
    symbols: list[Symbol] = []
    fenced: set[int] = set()
    open_sections: list[tuple[int, int]] = []  # Each has its level and its symbol's index.
    for line, level, title in _headings(lines, fenced):
        while open_sections and open_sections[-1][0] >= level:
            symbols[open_sections.pop()[1]].last_line = line - 1
        parent = open_sections[-1][1] if open_sections else -1
        open_sections.append((level, len(symbols)))
        title = _TAG.sub("", title).strip()[:MAX_SIGNATURE] or title[:MAX_SIGNATURE]
        signature = f"{'#' * level} {title}"
        symbols.append(Symbol(title, "section", line, line, len(lines), parent, "", signature))

    layout = Splitter(lines)
    splitter = Splitter(lines, lambda line: layout.layout_cost(line) + (100 if line in fenced else 0))
    starts = [symbol.line for symbol in symbols] + [len(lines) + 1]
    chunks = splitter.split(1, starts[0] - 1, -1, BETWEEN)
    for index, symbol in enumerate(symbols):
        chunks += splitter.split(symbol.line, starts[index + 1] - 1, index, REMAINDER)
        while not lines[symbol.last_line - 1].strip():
            symbol.last_line -= 1
    return Facts(symbols, chunks, [])


def _headings(lines: list[str], fenced: set[int]) -> Iterator[tuple[int, int, str]]:
    """Finds each heading's line, level and title, and adds the lines inside code fences to `fenced`."""
    fence = ""
    paragraph = 0  # This many lines of plain text came just before.
    skipped = _front_matter_length(lines)
    for number, line in enumerate(lines[skipped:], skipped + 1):
        before, paragraph = paragraph, 0
        marker = _FENCE.match(line)
        if fence:
            fenced.add(number)
            if marker and marker[1].startswith(fence) and not marker[2].strip():
                fence = ""
        elif marker:
            fence = marker[1]
        elif heading := _HEADING.match(line):
            title = heading[2].rstrip()
            bare = title.rstrip("#")
            title = bare.rstrip() if bare.endswith(" ") else title
            yield number, len(heading[1]), title
        elif before == 1 and _UNDERLINE.fullmatch(line):
            yield number - 1, 1 if "=" in line else 2, lines[number - 2].strip()
        elif line.strip():
            paragraph = before + (2 if line.startswith(("- ", "* ", ">", "|", "<", "    ")) else 1)


def _front_matter_length(lines: list[str]) -> int:
    return lines.index("---", 1) + 1 if lines[0] == "---" and "---" in lines[1:] else 0
