"""Keeps glibc's allocator from holding on to the most that any job took. Other allocators need no help."""

import ctypes
import sys

_M_ARENA_MAX = -8
_libc = ctypes.CDLL(None) if sys.platform == "linux" else None


def share_between_threads() -> None:
    """Call this before threads start, or each of them gets a heap of its own."""
    _call("mallopt", _M_ARENA_MAX, 1)


def give_back_unused() -> None:
    _call("malloc_trim", 0)


def _call(name: str, *arguments: int) -> None:
    if function := getattr(_libc, name, None):
        function(*arguments)
