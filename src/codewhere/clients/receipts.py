"""What `install` had to create around its text, and `uninstall` takes away if it is then empty."""

import os
from contextlib import suppress
from pathlib import Path

import msgspec
from blake3 import blake3

from codewhere.clients.text_file import TextFile
from codewhere.storage import Damaged, make_private, read_checksummed, write_checksummed


class CreatedParents(msgspec.Struct):
    section: bool = False
    file: bool = False
    folders: int = 0

    @classmethod
    def by_saving(cls, file: TextFile, *, section: bool = False) -> "CreatedParents":
        return cls(section, not file.existed, sum(not folder.exists() for folder in file.path.parents))

    def delete(self, path: Path) -> None:
        path.unlink()
        with suppress(OSError):  # The folder may hold other things by now.
            for folder in path.parents[: self.folders]:
                folder.rmdir()


class Receipt:
    """Without it, `uninstall` only leaves something empty behind. So its failures are ignored."""

    def __init__(self, data: Path, file: Path) -> None:
        self._path = data / "clients" / blake3(os.fsencode(file)).hexdigest(16)

    def exists(self) -> bool:
        return os.path.exists(self._path)

    def read(self) -> CreatedParents:
        with suppress(OSError, Damaged):
            return msgspec.json.decode(read_checksummed(self._path), type=CreatedParents)
        return CreatedParents()

    def write(self, made: CreatedParents) -> None:
        with suppress(OSError):
            make_private(self._path.parent)
            write_checksummed(self._path, msgspec.json.encode(made))

    def discard(self) -> None:
        with suppress(OSError):
            self._path.unlink()
