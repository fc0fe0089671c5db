"""Applies exclude patterns to a root, whichever folder they were given for."""

import os
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from codewhere.files.checkouts import DISK_IGNORES_CASE
from codewhere.files.installed import holds_packages
from codewhere.files.patterns import Pattern, Patterns
from codewhere.files.roots import upwards
from codewhere.files.tree import Excludes, prefix_of


class Match(NamedTuple):
    origin: str  # the folder for which the pattern was given
    pattern: Pattern


def _patterns(globs: Sequence[str]) -> Patterns:
    return Patterns("excludes", enumerate((glob.removeprefix("./") for glob in globs), 1), DISK_IGNORES_CASE)


class Excluder:
    def __init__(self, root: str, excludes: Sequence[Excludes], *, is_package: bool = False) -> None:
        self._root, self._is_package = os.path.normpath(root), is_package
        self._lists = [(each, _patterns(each.globs)) for each in excludes]
        self._starts: dict[tuple[int, str], list[str]] = {}
        self._of_root = self._matching_root()  # set if the root is an excluded folder, or lies in one
        # A project's `dist/` or `*.min.js` does not speak of the files of its installed packages.
        self._lists = [pair for pair in self._lists if not any(self._way_down(pair[0]).values())]

    def hiding(self, path: str) -> Match | None:
        """As `matching`, but also by a folder above the path. The root's path is empty."""
        folders = [path[:at] for at, letter in enumerate(path) if letter == "/"]
        steps = [(folder, True) for folder in folders]
        steps += [(path, os.path.isdir(os.path.join(self._root, path)))] if path else []
        return next(filter(None, (self.matching(*step) for step in steps)), self._of_root)

    def matching(self, path: str, is_folder: bool) -> Match | None:
        """Each list decides alone, so that no negation can undo another list's pattern."""
        if self._of_root:
            return self._of_root
        for number, (excludes, patterns) in enumerate(self._lists):
            for start in self._starts_above(number, path.rpartition("/")[0]):
                line = patterns.last_match(excludes.lead + path.removeprefix(start), is_folder)
                if line and not line.negated:
                    return Match(excludes.origin, line)
        return None

    def _starts_above(self, number: int, folder: str) -> list[str]:
        """The prefixes, down to this folder's, at which a list's patterns start."""
        excludes, prefix = self._lists[number][0], prefix_of(folder)
        if not excludes.sought:
            return [excludes.start] if prefix.startswith(excludes.start) else []
        if folder and (number, folder) not in self._starts:
            is_here = any(marks.fit(os.path.join(self._root, folder)) for marks in excludes.sought)
            above = self._starts_above(number, folder.rpartition("/")[0])
            self._starts[number, folder] = [*above, prefix] if is_here else above
        return self._starts.get((number, folder), [])

    def _matching_root(self) -> Match | None:
        """People exclude `node_modules/` from habit, and still expect to search their dependencies."""
        for excludes, patterns in self._lists:
            for folder, has_packages in self._way_down(excludes).items():
                if not has_packages and (line := patterns.last_match(folder, True)) and not line.negated:
                    return Match(excludes.origin, line)
        return None

    def _way_down(self, excludes: Excludes) -> dict[str, bool]:
        """Each folder from where the patterns start to the root, and whether packages are installed in it."""
        folders = [excludes.lead[:at] for at, letter in enumerate(excludes.lead) if letter == "/"]
        upward = zip(reversed(folders), upwards(self._root), strict=False)
        return {
            folder: self._is_package and holds_packages(absolute)
            for folder, absolute in reversed(list(upward))
        }


def as_one_list(excludes: Sequence[Excludes]) -> list[str]:
    """Patterns that start at the root and hide no less, for a process that cannot see the other folders."""
    lists = [
        ["!" * glob.startswith("!") + moved for glob in each.globs for moved in _from_root(glob, each)]
        for each in excludes
        if not each.sought
    ]
    lists.sort(key=len, reverse=True)
    # In one list a negation would undo the patterns before it, so only the first list keeps its own.
    later = [glob for globs in lists[1:] for glob in globs if not glob.startswith("!")]
    return [*(lists[0] if lists else ()), *later]


def _from_root(glob: str, excludes: Excludes) -> list[str]:
    glob = glob.removeprefix("!").removeprefix("./")
    body, ending = glob.removesuffix("/"), "/" * glob.endswith("/")
    if excludes.start:
        start = re.sub(r"[][*?\\]", r"\\\g<0>", excludes.start)
        return [f"/{start}{glob.removeprefix('/') if '/' in body else '**/' + glob}"]
    if not excludes.lead or "/" not in body:
        return [glob]
    rests = {tuple(body.removeprefix("/").split("/"))}
    for name in excludes.lead.split("/")[:-1]:
        rests = {after for rest in rests for after in _after(rest, name)}
    return sorted(f"/{'/'.join(rest)}{ending}" for rest in rests if rest)


def _after(parts: tuple[str, ...], name: str) -> list[tuple[str, ...]]:
    """What may be left of a pattern once a folder of this name has matched."""
    if parts[:1] == ("**",):
        return [parts, *_after(parts[1:], name)]
    return [parts[1:]] if parts and fnmatchcase(name, parts[0]) else []
