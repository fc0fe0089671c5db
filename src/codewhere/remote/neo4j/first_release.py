"""Converts what the first release published to today's tables."""

import re
from collections.abc import Mapping

from codewhere.remote.neo4j.records import FileRows

_UNLABELLED_COLUMNS = 5


def add_labels(facts: FileRows, lines: Mapping[int, str]) -> None:
    """That release stored a WordPress hook like a library's function. Only the quotes tell them apart."""
    for row in facts.rows.get("external_edges", ()):
        if facts.language == "php" and len(row) == _UNLABELLED_COLUMNS:
            _, line, _, name, _ = row
            code = lines.get(line, "") + lines.get(line + 1, "")
            calls = re.finditer(r"""(?:action|filter)\w*\s*\(\s*(["'])""", code)
            is_hook = any(code.startswith(name + call[1], call.end()) for call in calls)
            row.append("hook" if is_hook else "")
