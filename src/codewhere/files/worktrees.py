"""Where the same folder lies in a git repository's other worktrees. Git itself is never run."""

import os
from contextlib import suppress
from pathlib import Path

from codewhere.files.read import read_pointer
from codewhere.files.roots import shared_git_dir, work_tree


def in_every_worktree(folder: str) -> list[str]:
    """The folder's path in each worktree, its own first. The others need not exist."""
    top = work_tree(folder)
    if not top or not (shared := shared_git_dir(top)):
        return [folder]
    tops = list(filter(None, [_main_top(shared)]))
    with suppress(OSError):
        for entry in Path(shared, "worktrees").iterdir():
            if link := read_pointer(os.path.join(entry, "gitdir")):
                tops.append(os.path.dirname(os.path.realpath(entry / link)))
    return list(dict.fromkeys([folder, *(other + folder.removeprefix(top) for other in tops)]))


def in_main_worktree(folder: str) -> str:
    """The folder itself, unless it lies in a linked worktree."""
    top = work_tree(folder)
    main = top and _main_top(shared_git_dir(top) or "")
    return main + folder.removeprefix(top) if top and main else folder


def _main_top(git_dir: str) -> str | None:
    path = Path(git_dir)
    if path.parent.name == "worktrees":  # The main worktree has moved, and this is where it was.
        path = path.parent.parent
    return str(path.parent) if path.name == ".git" else None
