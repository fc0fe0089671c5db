"""Looks into what the index leaves out, to learn whether an answer may lack something."""

import os
import re
from collections.abc import Collection
from functools import lru_cache

from codewhere.decoding import decode
from codewhere.errors import CodewhereError
from codewhere.files.names import file_reason, folder_reason
from codewhere.files.read import read_bytes
from codewhere.files.roots import own_git_dir, work_tree
from codewhere.files.skips import Skipped
from codewhere.files.tree import folders_above, stamp_of, under
from codewhere.files.words import word_pattern

MAX_BYTES = 16 << 20


def names_in(root: str, path: str, names: Collection[str]) -> set[str] | None:
    """The names that the file spells, or None if it cannot be read or is too large to look through."""
    try:
        text = decode(read_bytes(root, path, MAX_BYTES))
    except Skipped:
        return None
    except FileNotFoundError:
        return set()
    return {name for name in names if name in text and re.search(word_pattern(name), text)}


def tracked_under(root: str, ignored: Collection[str]) -> list[str]:
    """The files that git tracks among these paths, and that nothing but the ignore rule would skip."""
    top = work_tree(root) if ignored else None
    if not (top and (git_dir := own_git_dir(top))):
        return []
    try:
        return _tracked_under(root, frozenset(ignored), stamp_of(os.stat(os.path.join(git_dir, "index"))))
    except (OSError, CodewhereError):  # Nothing is tracked yet, or there is no git to ask.
        return []


@lru_cache(maxsize=16)
def _tracked_under(root: str, ignored: frozenset[str], index_stamp: int) -> list[str]:
    from codewhere.files.git import Git

    return [
        path
        for path in under(ignored, Git(root).tracked())
        if not file_reason(path) and not any(map(folder_reason, folders_above(path)))
    ]
