"""Values whose place says what they are: below a key, in a Kubernetes Secret or in a table's column."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from codewhere.files.secrets.names import Strength, strength_of
from codewhere.files.secrets.values import Span, is_placeholder, is_secret

_LINE = re.compile(
    r"\n(?P<indent>[ \t]*+)(?P<item>- +)?(?P<key>[\w./\"'-]++:(?: +|$))?(?P<rest>.*)", re.MULTILINE
)
_SECRET_KIND = r"""kind["']?: *["']?Secret["']?(?=[\s,}]|$)"""
_DATA = r"""(?m)(?:^(?P<indent> *+)|")(?:data|stringData)"?:(?P<flow>\s{0,80}\{(?!\{)[^}]*+)?"""
_FLOW_VALUE = r""":\s*(?:"((?:[^"\\]|\\.)*+)"|'([^']*)'|([^\s,]+))"""
_PLURALS = ("passwords", "secrets", "keys", "tokens")
_VALUE_KEYS = ("value:", "default:")
_MAX_NESTED_LINES = 200


def _lines_below(text: str, start: int, end: int, indent: int) -> Iterator[re.Match[str]]:
    for line in _LINE.finditer(text, start, end):
        if line[0].strip() and not line["rest"].startswith(("#", "{{")):
            if len(line["indent"]) + bool(line["item"]) <= indent:
                return
            yield line


def _unquoted(line: re.Match[str], start: int) -> tuple[int, int]:
    value = line.string[start : line.end()].partition(" #")[0].rstrip()
    quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
    return start + quoted, start + len(value) - quoted


def nested_values(text: str, start: int, end: int, indent: int, name: str) -> Iterator[tuple[int, int]]:
    """The lines of a YAML block, or the items or the `value` below a key, or each entry below a plural."""
    for line in islice(_lines_below(text, start, end, indent), _MAX_NESTED_LINES):
        if line["rest"].startswith(("$ANSIBLE_VAULT", "-----")):
            return
        if not line["key"] or name.lower().endswith(_PLURALS) or line["key"].strip().lower() in _VALUE_KEYS:
            yield _unquoted(line, line.start("rest"))
        elif not line["rest"] or line["item"] or line["rest"][0] in "|>":
            return


def kubernetes_data(text: str) -> Iterator[Span]:
    if "Secret" not in text:
        return
    edges = [0, *(match.end() for match in re.finditer(r"\n(?:---|```| {0,2}- apiVersion)", text)), len(text)]
    for start, end in pairwise(edges):
        if re.compile(_SECRET_KIND).search(text, start, end):
            for first, last in _data_values(text, start, end):
                value = text[first:last]
                if value and not re.fullmatch(r"[|>][\d+-]*", value) and not is_placeholder(value):
                    yield Span(first, last, "kubernetes_secret")


def _data_values(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while data := re.compile(_DATA).search(text, start, end):
        start = data.end()
        if data["flow"]:
            for entry in re.compile(_FLOW_VALUE).finditer(text, *data.span("flow")):
                yield entry.span(entry.lastindex or 0)
        elif data["indent"] is not None:
            depth = 0
            for line in _lines_below(text, start, end, len(data["indent"])):
                depth, start = depth or len(line["indent"]), line.end()
                yield _unquoted(
                    line, line.end("indent") if len(line["indent"]) > depth else line.start("rest")
                )


def table_cells(text: str, divider: str) -> Iterator[Span]:
    """The cells of a table that stand under a secret's name, or as the value beside one."""
    if divider not in text:
        return
    headings: list[str] = []
    for line in re.finditer(r".+", text):
        if divider not in line[0]:
            headings = []
            continue
        cells = list(
            re.compile(rf'(?:^|(?<=[{divider}\n]))(?:"[^"]*+"|[^{divider}]*+)').finditer(text, *line.span())
        )
        values = [cell[0].strip(' \t`*"') for cell in cells]
        subject = next(filter(None, values), "")
        if not headings:
            headings = values
            continue
        for cell, value, heading in zip(cells, values, headings, strict=False):
            strength = strength_of(heading[:80])
            if value != subject and re.fullmatch(r"(?i)|(?:default ?)?(?:value)?|example", heading):
                strength = strength_of(subject[:80])
            if strength >= Strength.TOKEN and " " not in value and is_secret(value, strength):
                start = cell.start() + cell[0].index(value)
                yield Span(start, start + len(value), "assigned_secret")
