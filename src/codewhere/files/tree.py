"""What a scan remembers of the disk."""

import os
import stat
import time
from collections.abc import Iterable, Iterator

from msgspec import Struct, field

from codewhere.files.landmarks import Landmarks

UNTRUSTED = 0
ABSENT = 1

_SECOND = 1_000_000_000
_FINE_TICK = _SECOND // 20
_COARSE_TICK = 2 * _SECOND + _FINE_TICK


class Excludes(Struct, frozen=True):
    """Patterns that were given for the folder `origin`, placed in a root.

    If that folder lies in the root, they apply under the prefix `start`. If the root lies in that folder,
    `lead` is the prefix of its paths there. If it has moved, they apply under any folder that `sought` fits.
    """

    globs: tuple[str, ...]
    origin: str = ""
    start: str = ""
    lead: str = ""
    sought: tuple[Landmarks, ...] = ()


class Rules(Struct, frozen=True):
    """`never` holds absolute folders to skip. In a `package`, git's ignore files do not apply.

    `only` lists the files and folders that count, if the rest of the folder is others'.
    """

    excludes: tuple[Excludes, ...]
    max_files: int
    max_file_bytes: int
    never: tuple[str, ...] = ()
    package: bool = False
    only: tuple[str, ...] = ()

    def base(self, root: str) -> str:
        """The folder that an index covers. Packages can share one, so the root of each is its manifest."""
        return os.path.dirname(root) if self.package else root


class Folder(Struct, array_like=True, gc=False):
    """One folder's entries, by name. A skipped folder's name ends in "/"."""

    stamp: int
    files: dict[str, int]
    subfolders: tuple[str, ...]
    skipped: dict[str, str]
    # Stamps of files that decide a skip: ignore files, a `.git` pointer and files that are too large.
    guards: dict[str, int]
    hard_links: int = 0  # files that can also be written under a name elsewhere


class GitRules(Struct, frozen=True):
    """What holds throughout one checkout. `files` are its ignore files in no folder, strongest first."""

    git_dir: str | None = None
    files: tuple[str, ...] = ()
    ignores_case: bool = False


class Checkout(Struct):
    """A checkout's rules, and what they came from: a checksum of the surroundings, and stamps of files."""

    rules: GitRules
    context: int
    sources: dict[str, int]


class Tree(Struct):
    rules: Rules
    folders: dict[str, Folder] = field(default_factory=dict)
    # Folders skipped for what is in them, with the reason. Every scan looks at them again.
    closed: dict[str, str] = field(default_factory=dict)
    # Stamps of the rule files that can change with no sign in `folders`, by absolute path.
    outside: dict[str, int] = field(default_factory=dict)
    # The ignore files that reach the root from outside, strongest first.
    inherited: list[str] = field(default_factory=list)
    # By the absolute path of each one's top.
    checkouts: dict[str, Checkout] = field(default_factory=dict)

    def skipped(self) -> Iterator[tuple[str, str]]:
        """Each skipped path with its reason. A folder ends in "/", and its content is not listed."""
        for path, folder in self.folders.items():
            for name, reason in folder.skipped.items():
                yield prefix_of(path) + name, reason
        for path, reason in self.closed.items():
            yield path + "/", reason


def prefix_of(folder: str) -> str:
    """What goes before a name in `folder` to make its path."""
    return folder + "/" if folder else ""


def under(places: Iterable[str], paths: Iterable[str]) -> Iterator[str]:
    """The paths that are one of these files, or lie in one of these folders (which end in a slash)."""
    wanted = set(places)
    for path in paths if wanted else ():
        if path in wanted or any(path[: at + 1] in wanted for at, letter in enumerate(path) if letter == "/"):
            yield path


def stamp_at(absolute: str, started: int, follow_link: bool = True) -> int:
    """A link has the stamp of its target, or its own if it leads nowhere."""
    try:
        status = os.lstat(absolute)
        if follow_link and stat.S_ISLNK(status.st_mode) and os.path.exists(absolute):
            status = os.stat(absolute)
    except OSError:
        return ABSENT
    # A device's times say nothing, and /dev/null is a usual way to name no file.
    return ABSENT if stat.S_ISCHR(status.st_mode) and follow_link else trusted_stamp(status, started)


def stamp_of(status: os.stat_result) -> int:
    return hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino))


def trusted_stamp(status: os.stat_result, started: int) -> int:
    """The stamp, unless it is so recent that another change could leave it the same."""
    for moment in (status.st_mtime_ns, status.st_ctime_ns):
        tick = _FINE_TICK if moment % _SECOND else _COARSE_TICK
        if started - tick <= moment <= time.time_ns() + tick:
            return UNTRUSTED
    return stamp_of(status)
