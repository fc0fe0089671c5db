"""The system's limit on open files: making room under it, and telling it from a fault of the disk."""

import errno
import os
import sys
from contextlib import ExitStack, suppress

from codewhere.errors import CodewhereError

WANTED_LIMIT = 10_240  # This is the most that macOS grants.
SPARE_DESCRIPTORS = 4  # A database takes three.


class TooManyOpenFiles(CodewhereError):
    def __init__(self) -> None:
        super().__init__(
            "too_many_open_files",
            "The system's limit on open files was reached.",
            "Ask about fewer repositories at once, or start codewhere after `ulimit -n 4096`.",
        )


def raise_limit() -> None:
    """macOS starts a process with 256, and a graph request takes three for each repository in scope."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = WANTED_LIMIT if hard == resource.RLIM_INFINITY else min(hard, WANTED_LIMIT)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def is_exhaustion(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.EMFILE, errno.ENFILE)


def raise_if_exhausted(error: BaseException) -> None:
    """Call before blaming a file for `error`."""
    if is_exhaustion(error):
        raise TooManyOpenFiles from error


def require_spare() -> None:
    """Raise if few descriptors are left. Call it after an error of SQLite, which does not give the cause."""
    with ExitStack() as stack:
        try:
            for _ in range(SPARE_DESCRIPTORS):
                stack.callback(os.close, os.open(os.devnull, os.O_RDONLY))
        except OSError as error:
            raise_if_exhausted(error)
