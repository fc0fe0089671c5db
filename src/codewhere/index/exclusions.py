"""Excludes belong to files, not to a root. This finds all that reach a root, wherever they were given."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from codewhere.errors import CodewhereError
from codewhere.files.landmarks import Landmarks, survey
from codewhere.files.roots import upwards
from codewhere.files.tree import Excludes
from codewhere.files.worktrees import in_every_worktree, in_main_worktree
from codewhere.notices.indexing import TAKE_EXCLUDE_OUT

GlobList = tuple[str, ...]

MOST_LANDMARKS = 8
SURVEY_EVERY_SECONDS = 3600


class Exclusion(Struct, frozen=True):
    """What was excluded from one folder.

    A list holds one pattern, or patterns with the negations that were given together with them.
    There are `landmarks` for each folder that has had the path, or that one of those has moved to.
    """

    lists: tuple[GlobList, ...] = ()
    landmarks: tuple[Landmarks, ...] = ()

    @property
    def globs(self) -> list[str]:
        return list(dict.fromkeys(glob for globs in self.lists for glob in globs))

    def adding(self, lists: Iterable[GlobList]) -> Self:
        return replace(self, lists=tuple(dict.fromkeys([*self.lists, *lists])))

    def without(self, unwanted: Sequence[str]) -> Self:
        kept = ([glob for glob in globs if glob not in unwanted] for globs in self.lists)
        return replace(self, lists=()).adding(each for globs in kept for each in lists_of(globs))

    def surveyed(self, folder: str) -> Self:
        """With the landmarks that this folder has now."""
        from codewhere.files.excludes import Excluder

        excluder = Excluder(folder, [Excludes(globs) for globs in self.lists])
        if not self.lists or not (new := survey(folder, excluder.matching)):
            return self
        others = [each for each in self.landmarks if each.inode != new.inode]
        return replace(self, landmarks=(*others, new)[-MOST_LANDMARKS:])

    def is_survey_due(self, origin: str, folder: str) -> bool:
        """Whether the folder is the one at `origin`, there or moved, and has no recent landmarks."""
        inode, since = _identity(folder)[1], time.time() - SURVEY_EVERY_SECONDS
        if inode is None or any(each.inode == inode and each.surveyed_at > since for each in self.landmarks):
            return False
        return folder == origin or self.has_moved(origin, folder)

    def has_moved(self, origin: str, folder: str) -> bool:
        return any(landmarks.fit(folder) for landmarks in self.departed(origin))

    def departed(self, origin: str) -> tuple[Landmarks, ...]:
        """The landmarks of the folders that are no longer at `origin`."""
        inode = _identity(origin)[1]
        return tuple(each for each in self.landmarks if inode is None or each.inode != inode)


def lists_of(globs: Sequence[str]) -> list[GlobList]:
    if not any(glob.startswith("!") for glob in globs):
        return [(glob,) for glob in globs]
    return [] if all(glob.startswith("!") for glob in globs) else [tuple(globs)]


def cleaned(globs: Iterable[str] | None) -> list[str]:
    given = [globs] if isinstance(globs, str) else globs or ()
    return list(filter(None, map(str.strip, given)))


def checked_lists(globs: Iterable[str] | None) -> list[GlobList]:
    if (given := cleaned(globs)) and given[0].startswith("!"):
        raise CodewhereError(
            "bad_argument",
            f"{given[0][:200]!r} can only make an exception to a pattern before it in the same call.",
            TAKE_EXCLUDE_OUT(glob="GLOB"),
        )
    return lists_of(given)


def reaching(root: str, exclusions: dict[str, Exclusion]) -> tuple[Excludes, ...]:
    """Those of the root, of folders above and below it, of their worktrees, and of where they were before."""
    if not exclusions:
        return ()
    main = in_main_worktree(root)
    around = {folder: _identity(folder) for folder in (*upwards(root), *upwards(main))}
    found: list[Excludes] = []
    for origin, exclusion in exclusions.items():
        departed, identity = exclusion.departed(origin), _identity(origin)
        # One folder can have several spellings, as on a disk that ignores case.
        homes = {origin} | {
            folder
            for folder, other in around.items()
            if other[1] and (other == identity or any(landmarks.fit(folder) for landmarks in departed))
        }
        spots = sorted({spot for home in homes for spot in _spots_in_worktrees(home, root, main)})
        for globs in exclusion.lists:
            found += [Excludes(globs, origin, start, lead) for start, lead in spots]
            if departed:
                found.append(Excludes(globs, origin, sought=departed))
    return tuple(found)


def _spots_in_worktrees(home: str, root: str, main: str) -> list[tuple[str, str]]:
    spots = [spot for place in in_every_worktree(home) for spot in _spots(place, root)]
    # A worktree may lie inside another, and then its files are judged by their paths in the inner one.
    above = sorted((spot for spot in spots if not spot[0]), key=lambda spot: len(spot[1]))
    return [*above[:1], *(spot for spot in spots if spot[0]), *_spots(home, main)]


def _spots(place: str, root: str) -> Iterator[tuple[str, str]]:
    """The `start` and `lead` of patterns that were given for `place`, if it and the root share any file."""
    outer, inner = os.path.join(root, ""), os.path.join(place, "")
    if inner.startswith(outer):
        yield _prefix(inner.removeprefix(outer)), ""
    elif outer.startswith(inner):
        yield "", _prefix(outer.removeprefix(inner))


def _prefix(relative: str) -> str:
    return "".join(f"{name}/" for name in PurePath(relative).parts)


def _identity(folder: str) -> tuple[int | None, int | None]:
    try:
        status = os.stat(folder)
    except OSError:
        return None, None
    return status.st_dev, status.st_ino
