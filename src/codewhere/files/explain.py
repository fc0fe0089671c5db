"""Say why the scan leaves a path out."""

import os

from codewhere.files.ignores import Ignores
from codewhere.files.listing import Entries, Lister
from codewhere.files.names import VERSION_CONTROL
from codewhere.files.read import path_parts
from codewhere.files.skips import Skipped
from codewhere.files.tree import UNTRUSTED, Folder, Rules, prefix_of


def explain(root: str, rules: Rules, path: str) -> tuple[str, str] | None:
    """The reason and its detail, if the scan leaves out `path` or a folder above it.

    The path need not exist: the rules that go by name still answer.
    """
    lister = Lister(root, rules)
    here = ""
    try:
        parts = path_parts(path.removesuffix("/")) if path else []
        entries, ignores = _open(lister, here, lister.inherited)
        for depth, name in enumerate(parts, 1):
            parent, here = here, prefix_of(here) + name
            if name in VERSION_CONTROL:
                raise Skipped("version_control")
            is_folder = entries.get(name, depth < len(parts) or path.endswith("/"))
            reason, pattern = lister.skip_reason(here, is_folder, ignores)
            if reason and pattern:
                source = pattern.source.removeprefix(lister.base).replace(os.sep, "/")
                return reason, f"{source}:{pattern.line}: {pattern.text}"
            classified = Folder(UNTRUSTED, {}, (), {}, {})
            lister.classify(parent, classified, {name: is_folder}, ignores, None)
            for reason in classified.skipped.values():
                raise Skipped(reason)
            entries, ignores = _open(lister, here, ignores) if entries.get(name) else ({}, ignores)
    except Skipped as skip:
        shown = (here or path).encode(errors="backslashreplace").decode()
        if skip.reason == "too_large":
            shown += f" is over {rules.max_file_bytes:,} bytes"
        return skip.reason, shown
    return None


def _open(lister: Lister, folder: str, outer: Ignores) -> tuple[Entries, Ignores]:
    entries = lister.entries(folder)[1]
    return entries, lister.enter(folder, lister.read_rule_stamps(folder, entries), outer)
