"""What is remembered of one folder, and its row in the registry."""

import sqlite3
import zlib
from typing import NamedTuple

import msgspec

from codewhere.index.exclusions import Exclusion

# SQLite notices damage to a page's structure, but not to a value in it.
TABLE = """
CREATE TABLE repository (
    root TEXT PRIMARY KEY, name TEXT UNIQUE, exclusion TEXT NOT NULL, checksum INTEGER NOT NULL
)
"""


class Registration(NamedTuple):
    root: str
    name: str | None = None  # A root that has only excludes has no name.
    exclusion: Exclusion = Exclusion()


def read_registrations(connection: sqlite3.Connection) -> dict[str, Registration]:
    """Return them by root, in order of name. Raises `ValueError` for a row that is not as it was written."""
    registrations = {}
    rows = connection.execute("SELECT root, name, exclusion, checksum FROM repository ORDER BY name, root")
    for root, name, exclusion, checksum in rows.fetchall():
        if checksum != _checksum(root, name, exclusion):
            raise ValueError("a row is not as it was written")
        registrations[root] = Registration(root, name, msgspec.json.decode(exclusion, type=Exclusion))
    return registrations


def write_registration(connection: sqlite3.Connection, registration: Registration) -> None:
    """A registration with neither a name nor excludes is deleted."""
    root, name, exclusion = registration
    connection.execute("DELETE FROM repository WHERE root = ?", (root,))
    if name or exclusion.lists:
        row = root, name, msgspec.json.encode(exclusion if exclusion.lists else Exclusion()).decode()
        connection.execute("INSERT INTO repository VALUES (?, ?, ?, ?)", (*row, _checksum(*row)))


def _checksum(*row: str | None) -> int:
    return zlib.crc32(msgspec.json.encode(row))
