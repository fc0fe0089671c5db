"""Which ignore files apply in a folder, and in what order."""

import os
import re
from collections.abc import Collection
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from codewhere.files.read import read_if_possible
from codewhere.files.roots import shared_git_dir, upwards, work_tree

if TYPE_CHECKING:
    from codewhere.files.patterns import Pattern, Patterns

GIT_IGNORE = ".gitignore"
OWN_IGNORES = (".codewhereignore", ".coderagignore")
_MAX_BYTES = 8 << 20


class IgnoreFile:
    """An ignore file, read only when a path is first put to it.

    A path from the root becomes one from the file's folder by losing `below` and gaining `above`.
    """

    def __init__(self, path: str, below: str, above: str, encoding_notes: str) -> None:
        self.path, self.below, self.above = path, below, above
        self._encoding_notes = encoding_notes

    @cached_property
    def patterns(self) -> "Patterns | None":
        data = read_if_possible(self.path, _MAX_BYTES)
        if not any(line and not line.startswith(b"#") for line in data.splitlines()):
            return None  # Like the exclude file of a new clone: not worth loading the decoder for.
        from codewhere.decoding import decode
        from codewhere.files.patterns import Patterns

        try:
            return Patterns(self.path, decode(data, self._encoding_notes).split("\n"))
        except ValueError:
            return None


class Ignores(NamedTuple):
    """The ignore files in force in one folder, strongest first."""

    own: tuple[IgnoreFile, ...] = ()
    git: tuple[IgnoreFile, ...] = ()
    git_dir: str | None = None
    encoding_notes: str = ""

    def in_checkout(self, git_dir: str | None, user_file: str, below: str, above: str = "") -> "Ignores":
        """Start git's rules afresh, as git does at the top of each checkout."""
        paths = [exclude_file(git_dir), user_file] if git_dir else [user_file]
        files = tuple(IgnoreFile(path, below, above, self.encoding_notes) for path in paths)
        return self._replace(git=files, git_dir=git_dir)

    def with_files(self, folder: str, names: Collection[str], below: str, above: str = "") -> "Ignores":
        """Add the ignore files among `names`, which are in the absolute `folder`."""

        def files(*wanted: str) -> tuple[IgnoreFile, ...]:
            paths = (os.path.join(folder, name) for name in wanted if name in names)
            return tuple(IgnoreFile(path, below, above, self.encoding_notes) for path in paths)

        return self._replace(own=files(*OWN_IGNORES) + self.own, git=files(GIT_IGNORE) + self.git)

    def ignoring(self, path: str, is_folder: bool) -> "Pattern | None":
        """The pattern that ignores `path`, if any does."""
        for file in self.own + self.git:
            if file.patterns and (
                pattern := file.patterns.last_match(file.above + path[len(file.below) :], is_folder)
            ):
                return None if pattern.negated else pattern
        return None


def exclude_file(git_dir: str) -> str:
    return os.path.join(git_dir, "info", "exclude")


def inherited(root: str, user_file: str, none: Ignores) -> Ignores:
    """The rules that reach `root` from outside: the user's, the checkout's and those of folders above."""
    top = work_tree(root) or root

    def way_down(folder: str) -> str:
        return "" if folder == root else os.path.relpath(root, folder).replace(os.sep, "/") + "/"

    ignores = none.in_checkout(shared_git_dir(top), user_file, "", way_down(top))
    folders = upwards(root)
    for folder in folders[folders.index(top) : 0 : -1]:
        ignores = ignores.with_files(folder, (GIT_IGNORE, *OWN_IGNORES), "", way_down(folder))
    return ignores


def user_ignore_file() -> tuple[str, list[str]]:
    """The real path of the user's global ignore file, and the files whose change could move it."""
    folder = os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git")
    configs = [os.path.join(folder, "config"), os.path.expanduser("~/.gitconfig")]
    if chosen := os.environ.get("GIT_CONFIG_GLOBAL"):
        configs = [chosen]
    seen: list[str] = []
    path = os.path.join(folder, "ignore")
    for config in configs:
        path = _excludes_setting(config, seen) or path
    return os.path.realpath(path), seen


def _excludes_setting(config: str, seen: list[str]) -> str | None:
    """The last `core.excludesFile` in a git configuration file and those that it includes."""
    real = os.path.realpath(config)
    if real in seen:
        return None
    seen.append(real)
    section, found = b"", None
    for line in read_if_possible(real, _MAX_BYTES).splitlines():
        if line.lstrip().startswith(b"["):
            section, _, line = line.strip().lower()[1:].partition(b"]")
        key, _, value = line.partition(b"=")
        setting = (section, key.strip().lower())
        if setting == (b"core", b"excludesfile"):
            found = _config_path(config, value)
        elif setting == (b"include", b"path"):
            found = _excludes_setting(_config_path(config, value), seen) or found
    return found


def _config_path(config: str, value: bytes) -> str:
    value = value.strip()
    value = value.split(b'"')[1] if value.startswith(b'"') else re.split(b"[#;]", value)[0].strip()
    return os.path.join(os.path.dirname(config), os.path.expanduser(os.fsdecode(value)))
