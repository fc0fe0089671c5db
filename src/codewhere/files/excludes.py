"""Applies exclude patterns to a root, whichever folder they were given for."""

import os
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from codewhere.files.installed import contains_packages
from codewhere.files.patterns import Pattern, Patterns
from codewhere.files.roots import upwards
from codewhere.files.tree import Excludes, folders_above, prefix_of
from codewhere.files.volumes import volume_ignores_case


class Match(NamedTuple):
    origin: str  # The pattern was given for this folder.
    pattern: Pattern


def _patterns(globs: Sequence[str], root: str) -> Patterns:
    lines = enumerate((glob.removeprefix("./") for glob in globs), 1)
    return Patterns("excludes", lines, volume_ignores_case(root))


class Excluder:
    def __init__(self, root: str, excludes: Sequence[Excludes], *, is_package: bool = False) -> None:
        self._root, self._is_package = os.path.normpath(root), is_package
        self._lists = [(each, _patterns(each.globs, self._root)) for each in excludes]
        self._origins: dict[tuple[int, str], list[str]] = {}
        self._root_match = self._match_root()  # The root may be an excluded folder, or lie in one.
        # A project's `dist/` or `*.min.js` does not apply to the files of its installed packages.
        self._lists = [pair for pair in self._lists if not any(self._folders_to_root(pair[0]).values())]

    def hiding(self, path: str) -> Match | None:
        """The pattern that excludes the path or a folder above it. The root's path is empty."""
        steps = [(folder, True) for folder in folders_above(path)]
        steps += [(path, os.path.isdir(os.path.join(self._root, path)))] if path else []
        return next(filter(None, (self.matching(*step) for step in steps)), self._root_match)

    def matching(self, path: str, is_folder: bool) -> Match | None:
        """The pattern that excludes the path itself. A negation cannot undo another list's pattern."""
        if self._root_match:
            return self._root_match
        for number, (excludes, patterns) in enumerate(self._lists):
            for start in self._origins_above(number, path.rpartition("/")[0]):
                line = patterns.last_match(excludes.root_in_origin + path.removeprefix(start), is_folder)
                if line and not line.negated:
                    return Match(excludes.origin, line)
        return None

    def _origins_above(self, number: int, folder: str) -> list[str]:
        """The prefix of each folder, this one or above it, that counts as the origin of list `number`."""
        excludes, prefix = self._lists[number][0], prefix_of(folder)
        if not excludes.fingerprints:
            return [excludes.origin_in_root] if prefix.startswith(excludes.origin_in_root) else []
        if folder and (number, folder) not in self._origins:
            is_here = any(each.matches(os.path.join(self._root, folder)) for each in excludes.fingerprints)
            above = self._origins_above(number, folder.rpartition("/")[0])
            self._origins[number, folder] = [*above, prefix] if is_here else above
        return self._origins.get((number, folder), [])

    def _match_root(self) -> Match | None:
        """People exclude `node_modules/` from habit, and still expect to search their dependencies."""
        for excludes, patterns in self._lists:
            for folder, has_packages in self._folders_to_root(excludes).items():
                if not has_packages and (line := patterns.last_match(folder, True)) and not line.negated:
                    return Match(excludes.origin, line)
        return None

    def _folders_to_root(self, excludes: Excludes) -> dict[str, bool]:
        """Each folder from the origin down to the root, and whether packages are installed in it."""
        folders = folders_above(excludes.root_in_origin)
        upward = zip(reversed(folders), upwards(self._root), strict=False)
        return {
            folder: self._is_package and contains_packages(absolute)
            for folder, absolute in reversed(list(upward))
        }


def as_one_list(excludes: Sequence[Excludes]) -> list[str]:
    """Rewrite the lists as one that starts at the root and hides no less, for an indexer's container."""
    lists = [
        ["!" * glob.startswith("!") + moved for glob in each.globs for moved in _rebased(glob, each)]
        for each in excludes
        if not each.fingerprints
    ]
    lists.sort(key=len, reverse=True)
    # In one list a negation would undo the patterns before it, so only the first list keeps its own.
    later = [glob for globs in lists[1:] for glob in globs if not glob.startswith("!")]
    return [*(lists[0] if lists else ()), *later]


def _rebased(glob: str, excludes: Excludes) -> list[str]:
    """The patterns that mean, from the root, what `glob` means from its origin."""
    glob = glob.removeprefix("!").removeprefix("./")
    body, ending = glob.removesuffix("/"), "/" * glob.endswith("/")
    if excludes.origin_in_root:
        start = re.sub(r"[][*?\\]", r"\\\g<0>", excludes.origin_in_root)
        return [f"/{start}{glob.removeprefix('/') if '/' in body else '**/' + glob}"]
    if not excludes.root_in_origin or "/" not in body:
        return [glob]
    remainders = {tuple(body.removeprefix("/").split("/"))}
    for name in excludes.root_in_origin.split("/")[:-1]:
        remainders = {after for rest in remainders for after in _remainders(rest, name)}
    return sorted(f"/{'/'.join(rest)}{ending}" for rest in remainders if rest)


def _remainders(parts: tuple[str, ...], name: str) -> list[tuple[str, ...]]:
    """What may be left of a pattern once a folder of this name has matched."""
    if parts[:1] == ("**",):
        return [parts, *_remainders(parts[1:], name)]
    return [parts[1:]] if parts and fnmatchcase(name, parts[0]) else []
