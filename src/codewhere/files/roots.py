"""Which folder is a repository's root, and which folders may be one. Git itself is never run."""

import os

from codewhere.errors import CodewhereError
from codewhere.files.names import VERSION_CONTROL, in_secret_folder
from codewhere.files.read import read_pointer
from codewhere.files.volumes import real_path


def checked_root(path: str) -> str:
    """Return the real path of a folder that may be indexed."""
    hint = "Give the path of a project's folder."
    expanded = os.path.expanduser(path) if "\0" not in path else ""
    if not os.path.exists(expanded):
        raise CodewhereError("not_found", f"There is no folder {path!r}.", hint)
    root = real_path(expanded)
    if problem := _root_problem(root):
        raise CodewhereError("bad_root", f"{root!r} {problem}.", hint)
    return root


def server_root(path: str) -> str | None:
    """As `checked_root`, but None for the home folder and its like, which clients pass as their workspace."""
    if os.path.isdir(folder := os.path.expanduser(path)) and _root_problem(os.path.realpath(folder)):
        return None
    return checked_root(path)


def _root_problem(root: str) -> str | None:
    if not os.path.isdir(root):
        return "is a file, not a folder"
    home = os.path.realpath(os.path.expanduser("~"))
    # By identity, because macOS and Windows have several spellings of one folder.
    if os.path.dirname(root) == root or any(
        os.path.exists(folder) and os.path.samefile(root, folder) for folder in upwards(home)
    ):
        return "is the home folder or lies above it, so it is never indexed"
    if in_secret_folder(root.replace(os.sep, "/")):
        return "is a place for secrets, so it is never indexed"
    if not VERSION_CONTROL.isdisjoint(root.lower().split(os.sep)):
        return "is version control's own data"
    if not os.access(root, os.R_OK | os.X_OK):
        return "cannot be read"
    if root.encode(errors="replace").decode() != root:
        return "has a name that is not valid Unicode"
    return None


def upwards(folder: str) -> list[str]:
    """The folder and each one above it, nearest first."""
    folders = [folder]
    while (parent := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(parent)
    return folders


def work_tree(folder: str) -> str | None:
    """The top of the git checkout that holds `folder`."""
    return next((top for top in upwards(real_path(folder)) if own_git_dir(top)), None)


def common_git_dir(root: str) -> str | None:
    """The git folder that all worktrees of the repository around `root` share."""
    top = work_tree(root)
    return shared_git_dir(top) if top else None


def shared_git_dir(top: str) -> str | None:
    """The git folder that all worktrees share, or None unless `top` is the top of a checkout."""
    git_dir = own_git_dir(top)
    if git_dir is None:
        return None
    return real_path(os.path.join(git_dir, read_pointer(os.path.join(git_dir, "commondir"))))


def own_git_dir(top: str) -> str | None:
    """The git folder of the checkout at `top`. A worktree has one of its own."""
    entry = os.path.join(top, ".git")
    if os.path.isdir(entry):
        return entry
    pointer = read_pointer(entry)
    return os.path.join(top, pointer[7:].strip()) if pointer.startswith("gitdir:") else None
