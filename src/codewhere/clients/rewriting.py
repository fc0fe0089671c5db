"""Gives a user's file new content, and leaves the rest of it as it is: links, mode, owner and attributes."""

import os
import shutil
import stat
from pathlib import Path

from codewhere.storage import replacing, status_of


def rewrite(path: Path, content: bytes, original: bytes | None, *, private: bool = False) -> None:
    """It must still hold `original`. `private` is for a new file. Raises `OSError` or `ValueError`."""
    path = Path(os.path.realpath(path))
    status = status_of(path)
    if status and not (status.st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise ValueError("it is read-only")
    if status and original is not None and not _can_be_replaced(status):
        _overwrite(path, content, original)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path, durable=True) as stream:
        if status:
            if hasattr(os, "chown"):
                os.chown(stream.name, status.st_uid, status.st_gid)
            shutil.copystat(path, stream.name)
        elif private:
            os.chmod(stream.name, 0o600)
        stream.write(content)
        _require_unchanged(path, original)


def is_linked(path: Path) -> bool:
    """Whether the file has another name too."""
    return path.is_symlink() or path.stat().st_nlink > 1


def _can_be_replaced(status: os.stat_result) -> bool:
    """A new file would part from the other hard links, and only root can give it to anyone."""
    if not hasattr(os, "geteuid") or os.geteuid() == 0:
        return status.st_nlink == 1
    is_mine = status.st_uid == os.geteuid() and status.st_gid in (os.getegid(), *os.getgroups())
    return status.st_nlink == 1 and is_mine


def _overwrite(path: Path, content: bytes, original: bytes) -> None:
    def write(data: bytes) -> None:
        with path.open("r+b") as stream:
            stream.write(data)
            stream.truncate()
            os.fsync(stream.fileno())

    _require_unchanged(path, original)
    try:
        write(content)
    except BaseException:
        write(original)  # It fits in the room that it had, even on a full disk.
        raise


def _require_unchanged(path: Path, original: bytes | None) -> None:
    if (path.read_bytes() if path.exists() else None) != original:
        raise ValueError("another program changed it just now")
