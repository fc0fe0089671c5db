"""What was derived from each file's content, shared by all roots and keyed by Blake3."""

import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from codewhere.storage import Cache, Damaged
from codewhere.syntax.facts import Chunk, Symbol

_TABLES = """
CREATE TABLE content (
    key BLOB NOT NULL UNIQUE, skipped TEXT, masked TEXT, size INTEGER,
    chunk_rows BLOB, outline BLOB, text TEXT, links BLOB, postings BLOB
);
-- Content stays for as long as some root holds it.
CREATE TABLE hold (
    root TEXT, path TEXT, key BLOB, name TEXT, used REAL, PRIMARY KEY (root, path, key)
) WITHOUT ROWID;
CREATE INDEX hold_by_key ON hold (key);
CREATE INDEX hold_by_name ON hold (name);
"""


class ContentRecord(NamedTuple):
    key: bytes
    skipped: str = ""  # why this content is not indexed, if it is not
    masked: str = ""  # the rules that found secrets, with commas between
    size: int = 0
    chunk_rows: bytes = b""
    outline: bytes = b""
    text: str = ""
    links: bytes = b""
    postings: bytes = b""


class Outline(msgspec.Struct, array_like=True):
    symbols: list[Symbol]
    chunks: list[Chunk]
    has_errors: bool = False


_outline_decoder = msgspec.msgpack.Decoder(Outline)


class ContentRef(NamedTuple):
    path: str
    key: bytes


class ContentStore:
    def __init__(self, path: Path) -> None:
        self.database = Cache(path, _TABLES)

    def hold(self, root: str, holds: Sequence[ContentRef]) -> set[bytes]:
        """Keep this content for a root, and return the keys that are stored already."""
        now = time.time()
        with self.database.writing() as connection:
            connection.executemany(
                "INSERT OR REPLACE INTO hold VALUES (?, ?, ?, ?, ?)",
                [(root, path, key, path.rpartition("/")[2], now) for path, key in holds],
            )
            return {
                key
                for _, key in holds
                if connection.execute("SELECT 1 FROM content WHERE key = ?", (key,)).fetchone()
            }

    def add(self, records: Iterable[ContentRecord]) -> None:
        with self.database.writing() as connection:
            connection.executemany(
                "INSERT OR REPLACE INTO content VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", records
            )

    def get(self, key: bytes, columns: str) -> tuple[Any, ...]:
        """Some of a record's fields, named with commas between."""
        with self.database.reading() as connection:
            row = connection.execute(f"SELECT {columns} FROM content WHERE key = ?", (key,)).fetchone()
        if row is None:
            raise Damaged("a file's content is missing from the cache")
        return tuple(row)

    def held_by(self, root: str) -> list[tuple[ContentRef, int]]:
        """A root's holds with their sizes in bytes, the most recently used first."""
        with self.database.reading() as connection:
            rows = connection.execute(
                "SELECT path, key, coalesce(size, 0) FROM hold LEFT JOIN content USING (key)"
                " WHERE root = ? ORDER BY used DESC",
                (root,),
            )
            return [(ContentRef(path, key), size) for path, key, size in rows]

    def holds_named(self, name: str) -> list[ContentRef]:
        """The holds of every root on files with this name."""
        with self.database.reading() as connection:
            rows = connection.execute("SELECT DISTINCT path, key FROM hold WHERE name = ?", (name,))
            return [ContentRef(*row) for row in rows]

    def is_held(self, hold: ContentRef) -> bool:
        """Whether any root holds this content in a file of this name."""
        with self.database.reading() as connection:
            query = "SELECT 1 FROM hold INDEXED BY hold_by_key WHERE key = ? AND name = ?"
            return bool(connection.execute(query, (hold.key, hold.path.rpartition("/")[2])).fetchone())

    def decoded(self, outline: bytes) -> Outline:
        try:
            return _outline_decoder.decode(outline)
        except (msgspec.DecodeError, UnicodeError, TypeError) as error:
            self.database.delete()
            raise Damaged(f"a file's outline cannot be read: {error}") from error

    def release(self, root: str, holds: Sequence[ContentRef]) -> None:
        """Let go of content, and delete what nobody else holds."""
        with self.database.writing() as connection:
            connection.executemany(
                "DELETE FROM hold WHERE root = ? AND path = ? AND key = ?", [(root, *hold) for hold in holds]
            )
            connection.executemany(
                "DELETE FROM content WHERE key = :key AND NOT EXISTS (SELECT 1 FROM hold WHERE key = :key)",
                [{"key": hold.key} for hold in holds],
            )
        self.database.shrink()
