"""What still uses a name whose import is gone."""

import re
from collections.abc import Iterator

from codewhere.graph.queries.reach import Reached
from codewhere.graph.queries.reader import Reader
from codewhere.syntax.links import ALIAS, CALLABLE, decode_links


def dropped_imports(before: bytes, after: bytes) -> set[str]:
    """From a file's links: the names that it imported, and now neither imports nor declares."""
    if not (before and after):
        return set()
    old, new = (
        [s.bindings for s in decode_links(links).scopes if s.kind < CALLABLE] for links in (before, after)
    )
    imported = {name for bindings in old for name, bound in bindings.items() if bound[0].flags & ALIAS}
    return {name for name in imported.difference(*new) if name.isidentifier()}


def users_of_dropped(reader: Reader, path: str, lines: list[str], names: set[str]) -> Iterator[Reached]:
    """These go by the text, which may mean a local variable, and so are only possible."""
    file = reader.file(path)
    assert file
    innermost = [file] * len(lines)
    for node in sorted(reader.in_file_of(file), key=lambda node: node.first_line - node.last_line):
        innermost[node.first_line - 1 : node.last_line] = [node] * (node.last_line - node.first_line + 1)
    seen = set()
    for number, (line, node) in enumerate(zip(lines, innermost, strict=False), 1):
        if node.id not in seen and (used := names.intersection(re.findall(r"(?<![\w.])\w+", line))):
            seen.add(node.id)
            yield Reached(node, 1, False, number, "REFERENCES", min(used))
