"""Finds names that are still written in a file, although their import or their definition is gone."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from codewhere.graph.queries.reach import Reached
from codewhere.graph.queries.reader import Node, Reader
from codewhere.syntax.links import ALIAS, CALLABLE, decode_links


class Mention(NamedTuple):
    line: int
    name: str


class FileText:
    """A file's lines, each of which belongs to the innermost definitions around it."""

    def __init__(self, reader: Reader, path: str, lines: list[str]) -> None:
        file = reader.file(path)
        assert file
        self.nodes = [file, *reader.in_file_of(file)]
        self._lines = lines
        self._nested_lines: defaultdict[int, set[int]] = defaultdict(set)
        for node in self.nodes[1:]:
            self._nested_lines[node.parent].update(range(node.first_line, node.last_line + 1))

    def first_mention(self, node: Node, names: Collection[str], *, as_member: bool) -> Mention | None:
        """Looks in the node's own lines. With `as_member`, a name after a dot counts too."""
        before = r"(?<!\w)" if as_member else r"(?<![\w.])"
        pattern = re.compile(rf"{before}(?:{'|'.join(map(re.escape, names))})(?!\w)")
        last_line = len(self._lines) if node.kind == "file" else node.last_line
        for number, line in enumerate(self._lines[node.first_line - 1 : last_line], node.first_line):
            if number not in self._nested_lines[node.id] and (found := pattern.findall(line)):
                return Mention(number, min(found))
        return None


def dropped_imports(before: bytes, after: bytes) -> set[str]:
    """Returns the names that a file's links imported, and now neither import nor declare."""
    if not (before and after):
        return set()
    old, new = (
        [s.bindings for s in decode_links(links).scopes if s.kind < CALLABLE] for links in (before, after)
    )
    imported = {name for bindings in old for name, bound in bindings.items() if bound[0].flags & ALIAS}
    return {name for name in imported.difference(*new) if name.isidentifier()}


def users_of_dropped(text: FileText, names: set[str]) -> Iterator[Reached]:
    """These go by the text, which may mean a local variable, and so are only possible."""
    for node in text.nodes:
        if mention := text.first_mention(node, names, as_member=False):
            yield Reached(node, 1, False, mention.line, "REFERENCES", mention.name)
