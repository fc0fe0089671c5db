"""Whether a volume tells names apart by case. Every system can mount both kinds."""

import os
from contextlib import suppress
from functools import lru_cache


@lru_cache(maxsize=1024)
def volume_ignores_case(folder: str) -> bool:
    """An entry is tried in its other case, because nothing may be written into a repository."""
    with suppress(OSError), os.scandir(folder) as listing:
        for entry in listing:
            if _other_case(entry.name) != entry.name:
                return _has_other_spelling(folder, entry.name)
    return _has_other_spelling(*os.path.split(folder))


def real_path(path: str) -> str:
    """As `os.path.realpath`, which outside Windows keeps the case that it was given."""
    return _as_stored(os.path.realpath(path))


def _as_stored(path: str) -> str:
    parent, name = os.path.split(path)
    if not name:
        return path
    if _has_other_spelling(parent, name):
        with suppress(OSError):
            if name not in (names := os.listdir(parent)):
                name = next((each for each in names if each.casefold() == name.casefold()), name)
    return os.path.join(_as_stored(parent), name)


def _other_case(name: str) -> str:
    """Volumes agree only on the case of ASCII letters."""
    return os.fsdecode(os.fsencode(name).swapcase())


def _has_other_spelling(folder: str, name: str) -> bool:
    other = _other_case(name)
    try:
        return other != name and os.path.samestat(
            os.lstat(os.path.join(folder, other)), os.lstat(os.path.join(folder, name))
        )
    except OSError:
        return False
