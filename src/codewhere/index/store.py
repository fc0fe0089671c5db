"""The layout of the data folder's derived part, and what all roots in it share."""

import os
from pathlib import Path

from blake3 import blake3

from codewhere.embedding.cache import VectorCache
from codewhere.index.content import ContentStore
from codewhere.index.upgrading import remove_earlier_formats
from codewhere.index.workers import Workers
from codewhere.settings import Settings
from codewhere.storage import make_entries_private, make_private, replacing

# Raise this whenever the same file would give other text, facts or postings, or a layout changes.
# Each format has its own folder, so indexes are then rebuilt, and the earlier folders are deleted.
# What teams have published is not rebuilt: it must stay readable (see `remote/team.py`).
INDEX_FORMAT = 2

# Ours, in a data folder that may hold other things. The first release let anyone read those that are files.
_ENTRIES = ("registry.*", "vectors.*", "http-key*", "publishing-*.lock", "index-[0-9]*")


def index_folder(settings: Settings) -> Path:
    """Holds all the text that is kept of repositories."""
    return settings.data / f"index-{INDEX_FORMAT}"


def spaces_folder(cache: VectorCache) -> Path:
    """Holds a note for each space of the cache: its name, dated when it was last used."""
    return cache.database.path.with_name("spaces")


class Store:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        remove_earlier_formats(settings.data, INDEX_FORMAT)
        self.folder = index_folder(settings)
        self.content = ContentStore(self.folder / "content.db")
        self.vectors = VectorCache(settings.data / "vectors.db")
        self.spaces = spaces_folder(self.vectors)
        self.workers = Workers(settings.workers)
        make_entries_private(settings.data, _ENTRIES)

    def close(self) -> None:
        self.workers.close()
        self.content.database.close()
        self.vectors.database.close()

    def folder_of(self, root: str) -> Path:
        return self.folder / "roots" / blake3(os.fsencode(root)).hexdigest(8)

    def lock_of(self, root: str) -> Path:
        """Outside the root's folder, so that the folder can be deleted under the lock."""
        return self.settings.data / "locks" / self.folder_of(root).name

    def remember(self, root: str) -> None:
        """Create the root's folder, with a note of whose it is."""
        note = self.folder_of(root) / "root"
        if not self.remembers(root):
            make_private(note.parent)
            with replacing(note) as stream:
                stream.write(os.fsencode(root))

    def remembers(self, root: str) -> bool:
        return self._root_in(self.folder_of(root)) == root

    def other_formats(self) -> list[Path]:
        """The folders of other versions of codewhere."""
        folders = self.settings.data.glob("index-*")
        return [path for path in folders if path != self.folder and (path / "roots").is_dir()]

    def roots(self) -> list[str]:
        return sorted(filter(None, map(self._root_in, self.folder.glob("roots/*"))))

    def _root_in(self, folder: Path) -> str | None:
        """None if the note is missing or damaged. The folder's name is the note's checksum."""
        try:
            root = os.fsdecode((folder / "root").read_bytes())
        except (FileNotFoundError, NotADirectoryError, UnicodeError):
            return None
        return root if self.folder_of(root) == folder else None
