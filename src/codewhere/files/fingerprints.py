"""Recognizes a folder after it has moved, without git and without writing into it."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from msgspec import Struct

from codewhere.files.names import folder_reason

SAMPLE_SIZE = 24
_FILES_PER_FOLDER = 6
_MAX_FOLDERS = 200


class Fingerprint(Struct, frozen=True, rename={"taken_at": "surveyed_at"}):
    """A folder's inode, and some of its files with their sizes. None stands for what is not known."""

    inode: int | None
    files: tuple[tuple[str, int | None], ...]
    taken_at: float = 0

    def matches(self, folder: str) -> bool:
        return self._is_renamed(folder) or self._has_most_files(folder)

    def _is_renamed(self, folder: str) -> bool:
        """A new folder may be given a freed inode, but then nothing in it is older than the fingerprint."""
        with suppress(OSError):
            if os.stat(folder).st_ino == self.inode:
                for path in (*os.listdir(folder), *(path for path, _ in self.files)):
                    if (status := _status(folder, path)) and status.st_ctime <= self.taken_at:
                        return True
        return False

    def _has_most_files(self, folder: str) -> bool:
        """Whether two thirds of the files are there, with the same sizes."""
        misses = 0
        for path, size in self.files:
            status = _status(folder, path)
            misses += not status or size not in (None, status.st_size)
            if 3 * misses > len(self.files):
                return False
        return bool(self.files)


def _status(folder: str, path: str) -> os.stat_result | None:
    try:
        return os.lstat(os.path.join(folder, path))
    except OSError:
        return None


def take_fingerprint(folder: str, is_private: Callable[[str, bool], object]) -> Fingerprint | None:
    """Return None if the folder is missing. `is_private` is given a path and whether it is a folder."""
    try:
        inode = os.stat(folder).st_ino
    except OSError:
        return None
    return Fingerprint(inode, tuple(islice(_files(folder, is_private), SAMPLE_SIZE)), time.time())


def _files(top: str, is_private: Callable[[str, bool], object]) -> Iterator[tuple[str, int]]:
    """Yield a few files of each folder, from the top. Hidden and empty ones are alike in many projects."""
    pending = deque([""])
    for _ in range(_MAX_FOLDERS):
        if not pending:
            return
        prefix = pending.popleft()
        files: list[tuple[str, int]] = []
        with suppress(OSError), os.scandir(os.path.join(top, prefix)) as listing:
            for entry in sorted(listing, key=lambda entry: entry.name):
                path, is_folder = prefix + entry.name, entry.is_dir(follow_symlinks=False)
                if entry.name.startswith(".") or not path.isprintable() or is_private(path, is_folder):
                    continue
                if is_folder:
                    if not folder_reason(path):
                        pending.append(path + "/")
                elif len(files) < _FILES_PER_FOLDER and (size := entry.stat(follow_symlinks=False).st_size):
                    files.append((path, size))
        yield from files
