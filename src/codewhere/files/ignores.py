"""Which ignore files apply in a folder, and in what order."""

import os
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from codewhere.files.names import file_reason
from codewhere.files.read import read_rules, unreadable_rules
from codewhere.files.roots import upwards
from codewhere.files.tree import GitRules
from codewhere.files.volumes import volume_ignores_case

if TYPE_CHECKING:
    from codewhere.files.patterns import Pattern, Patterns

GIT_IGNORE = ".gitignore"
OWN_IGNORES = (".codewhereignore", ".coderagignore")


class IgnoreFile:
    """An ignore file, which is read when the first path is matched against it.

    A path from the root becomes one from the file's folder by losing `below` and gaining `above`.
    """

    def __init__(self, path: str, below: str, above: str, ignores_case: bool) -> None:
        self.path, self._below, self._above, self._ignores_case = path, below, above, ignores_case

    def last_match(self, path: str, is_folder: bool, as_written: bool) -> "Pattern | None":
        if self._is_blank:
            return None
        patterns = self._as_written if as_written else self._as_git_reads
        return patterns.last_match(self._above + path[len(self._below) :], is_folder)

    @cached_property
    def _is_blank(self) -> bool:
        """Whether it has only comments, as the exclude file of a new clone has."""
        return all(
            not line or (line.startswith(b"#") and b"\0" not in line) for line in self._data.splitlines()
        )

    @cached_property
    def is_misread_by_git(self) -> bool:
        from codewhere.files.rule_lines import git_reads_as_written

        return not git_reads_as_written(self._data)

    @cached_property
    def _data(self) -> bytes:
        # A line that matches is shown as the reason for a skip.
        target = os.path.realpath(self.path).replace(os.sep, "/")
        if os.path.islink(self.path) and file_reason(target) == "secret":
            raise unreadable_rules(self.path, "it is a link to a file of secrets")
        return read_rules(self.path)

    @cached_property
    def _as_git_reads(self) -> "Patterns":
        from codewhere.files.patterns import BytePatterns
        from codewhere.files.rule_lines import as_git_reads

        return BytePatterns(self.path, as_git_reads(self._data), self._ignores_case)

    @cached_property
    def _as_written(self) -> "Patterns":
        from codewhere.files.patterns import Patterns
        from codewhere.files.rule_lines import as_written

        return Patterns(self.path, as_written(self._data), self._ignores_case)


class _FolderGitIgnore(IgnoreFile):
    """Git does not follow a `.gitignore` that is a link."""

    @cached_property
    def _data(self) -> bytes:
        return b"" if os.path.islink(self.path) else read_rules(self.path)


class Ignores(NamedTuple):
    """The ignore files in force in one folder, strongest first."""

    own: tuple[IgnoreFile, ...] = ()
    git: tuple[IgnoreFile, ...] = ()
    checkout: GitRules = GitRules()

    def in_checkout(self, checkout: GitRules, below: str, above: str = "") -> "Ignores":
        """Start git's rules afresh, as git does at the top of each checkout."""
        files = tuple(IgnoreFile(path, below, above, checkout.ignores_case) for path in checkout.files)
        return Ignores(self.own, files, checkout)

    def with_files(self, folder: str, names: Collection[str], below: str, above: str = "") -> "Ignores":
        """Add the ignore files among `names`, which are in the absolute `folder`."""
        git, ignores_case = self.git, self.checkout.ignores_case
        if GIT_IGNORE in names:
            git = (_FolderGitIgnore(os.path.join(folder, GIT_IGNORE), below, above, ignores_case), *git)
        paths = (os.path.join(folder, name) for name in OWN_IGNORES if name in names)
        own = (IgnoreFile(path, below, above, ignores_case or volume_ignores_case(folder)) for path in paths)
        return Ignores((*own, *self.own), git, self.checkout)

    def ignoring(self, path: str, is_folder: bool) -> "Pattern | None":
        """The pattern that ignores `path`, if any does.

        Where git misreads a file, as it does one in UTF-16, both what git hides and what was meant is hidden.
        """
        pattern = _first_match(self.own, path, is_folder, as_written=True)
        if not pattern:
            pattern = _first_match(self.git, path, is_folder, as_written=False)
            if (not pattern or pattern.negated) and any(file.is_misread_by_git for file in self.git):
                pattern = _first_match(self.git, path, is_folder, as_written=True)
        return pattern if pattern and not pattern.negated else None


def _first_match(
    files: Iterable[IgnoreFile], path: str, is_folder: bool, as_written: bool
) -> "Pattern | None":
    for file in files:
        if pattern := file.last_match(path, is_folder, as_written):
            return pattern
    return None


def inherited(root: str, top: str, checkout: GitRules) -> Ignores:
    """The rules that reach `root` from outside: the user's, the checkout's and those of folders above."""

    def path_to_root(folder: str) -> str:
        return "" if folder == root else os.path.relpath(root, folder).replace(os.sep, "/") + "/"

    ignores = Ignores().in_checkout(checkout, "", path_to_root(top))
    folders = upwards(root)
    for folder in folders[folders.index(top) : 0 : -1]:
        ignores = ignores.with_files(folder, (GIT_IGNORE, *OWN_IGNORES), "", path_to_root(folder))
    return ignores
