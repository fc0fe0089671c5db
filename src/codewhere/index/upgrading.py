"""Deletes what earlier versions derived from repositories, since their masking let secrets through."""

import shutil
from contextlib import suppress
from pathlib import Path

# Only these go: the data folder is the user's choice, and may hold other things under a name like `neo4j`.
_INDEX_PARTS = ("content.*", "roots", "neo4j", "tidied", "vectors-checked")
# Format 1 kept these beside its index, named by digests.
_NEO4J_COPIES, _ENCODING_NOTES = "[0-9a-f]" * 24, "[0-9a-f]" * 32 + ".*"


def remove_earlier_formats(data: Path, current: int) -> None:
    """What cannot be deleted now, as on Windows while an old server runs, is tried again at each start."""
    for number in range(1, current):
        _remove(data / f"index-{number}", *_INDEX_PARTS)
    _remove(data / "neo4j", _NEO4J_COPIES)
    _remove(data / "encodings", _ENCODING_NOTES)


def _remove(folder: Path, *patterns: str) -> None:
    with suppress(OSError):
        if not folder.is_dir():
            return
        for path in [path for pattern in patterns for path in folder.glob(pattern)]:
            with suppress(OSError):
                if path.is_dir():
                    shutil.rmtree(path, ignore_errors=True)
                else:
                    path.unlink()
        folder.rmdir()
