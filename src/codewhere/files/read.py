"""Read one file without following a link, blocking on a pipe or leaving the root."""

import errno
import os
import stat

from codewhere.files.names import file_reason, in_secret_folder
from codewhere.files.skips import Skipped

_HAS_OPENAT = os.open in os.supports_dir_fd
_FLAGS = os.O_RDONLY | sum(
    getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_NOCTTY", "O_BINARY")
)


def read_bytes(root: str, path: str, max_bytes: int) -> bytes:
    """Return the file's content. Raises `Skipped`, or `FileNotFoundError` if it is not there."""
    parts = path_parts(path)
    if file_reason(path) == "secret" or in_secret_folder("/".join(parts[:-1])):
        raise Skipped("secret")
    try:
        descriptor = _open_stepwise(root, parts) if _HAS_OPENAT else _open_resolved(root, parts)
        try:
            return _read_regular(descriptor, max_bytes)
        finally:
            os.close(descriptor)
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        raise FileNotFoundError(errno.ENOENT, "No such file", path) from None
    except OSError as error:
        raise Skipped("link" if error.errno in (errno.ELOOP, errno.EMLINK) else "unreadable") from None


def read_if_possible(path: str, max_bytes: int) -> bytes:
    """The content at an absolute path whose last part is no link, or nothing. For git's own files."""
    try:
        return read_bytes(*os.path.split(path), max_bytes)
    except (Skipped, FileNotFoundError):
        return b""


def path_parts(path: str) -> list[str]:
    """Split a relative path. Raises `Skipped` if it could lead out of the root."""
    parts = path.split("/")
    # On Windows a backslash is a separator, and a colon names a drive or a hidden stream.
    forbidden = "\0\\:" if os.name == "nt" else "\0"
    if any(part in ("", ".", "..") for part in parts) or any(mark in path for mark in forbidden):
        raise Skipped("outside")
    return parts


def _open_stepwise(root: str, parts: list[str]) -> int:
    """Open each part from the one before, so that a folder swapped for a link is never followed."""
    descriptor = os.open(os.path.join(root, parts[0]), _FLAGS)
    for part in parts[1:]:
        parent = descriptor
        try:
            descriptor = os.open(part, _FLAGS, dir_fd=parent)
        finally:
            os.close(parent)
    return descriptor


def _open_resolved(root: str, parts: list[str]) -> int:
    path = os.path.join(os.path.realpath(root), *parts)
    if os.path.normcase(os.path.realpath(path)) != os.path.normcase(path):
        raise Skipped("link")
    return os.open(path, _FLAGS)


def _read_regular(descriptor: int, max_bytes: int) -> bytes:
    status = os.fstat(descriptor)
    if stat.S_ISDIR(status.st_mode):
        raise IsADirectoryError
    if not stat.S_ISREG(status.st_mode):
        raise Skipped("special")
    size = 0
    pieces: list[bytes] = []
    # The file may grow while it is read.
    while max(size, status.st_size) <= max_bytes:
        piece = os.read(descriptor, max(status.st_size - size, 1 << 16))
        if not piece:
            return b"".join(pieces)
        pieces.append(piece)
        size += len(piece)
    raise Skipped("too_large")
