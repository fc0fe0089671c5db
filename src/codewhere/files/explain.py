"""Say why the scan leaves a path out."""

import os

from codewhere.files.listing import Lister
from codewhere.files.names import VERSION_CONTROL
from codewhere.files.read import path_parts
from codewhere.files.skips import Skipped
from codewhere.files.tree import Folder, Rules, prefix_of


def explain(root: str, rules: Rules, path: str) -> tuple[str, str] | None:
    """The reason and its detail, if the scan leaves out `path` or a folder above it.

    The path need not exist: the rules that go by name still answer.
    """
    if not path:
        return None
    lister = Lister(root, rules)
    ignores, here = lister.inherited, ""
    try:
        parts = path_parts(path.removesuffix("/"))
        for depth, name in enumerate(parts, 1):
            parent, entries = here, {}
            if os.path.isdir(lister.base + parent):
                entries = lister.entries(parent)[1]
                ignores = lister.enter(parent, lister.rule_stamps(entries), ignores)
            here = prefix_of(parent) + name
            if name in VERSION_CONTROL:
                raise Skipped("version_control")
            entry = entries.get(name)
            is_folder = (
                entry.is_dir(follow_symlinks=False) if entry else depth < len(parts) or path[-1] == "/"
            )
            reason, pattern = lister.verdict(here, is_folder, ignores)
            if reason and pattern:
                source = pattern.source.removeprefix(lister.base).replace(os.sep, "/")
                return reason, f"{source}:{pattern.line}: {pattern.text}"
            if entry and not reason:
                judged = Folder(0, {}, (), {}, {})
                lister.judge(parent, judged, {name: entry}, ignores, None)
                reason = next(iter(judged.skipped.values()), None)
            if reason:
                raise Skipped(reason)
        if os.path.isdir(lister.base + here):
            lister.enter(here, lister.rule_stamps(lister.entries(here)[1]), ignores)
    except Skipped as skip:
        return skip.reason, _detail(skip.reason, here or path, lister)
    return None


def _detail(reason: str, path: str, lister: Lister) -> str:
    if reason == "too_large":
        return f"{path} is over {lister.rules.max_file_bytes:,} bytes"
    return path.encode(errors="backslashreplace").decode()
