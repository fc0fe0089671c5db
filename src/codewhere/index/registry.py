"""What users set, kept apart from what can be rebuilt: named repositories, excludes, dependencies, jobs."""

import json
import os
import sqlite3
import time
from pathlib import Path
from typing import NamedTuple

from codewhere.errors import CodewhereError
from codewhere.index import additions
from codewhere.index.remembered import Remembered
from codewhere.storage import Database

# Unlike an index, this file is never rebuilt: a new format needs a migration from every earlier one.
REGISTRY_FORMAT = 1
MAX_NAME_LENGTH = 100

_SCHEMA = f"""
BEGIN;
CREATE TABLE repository (
    root TEXT PRIMARY KEY, name TEXT UNIQUE, excludes TEXT NOT NULL, added_at REAL NOT NULL
);
CREATE TABLE job (
    id TEXT PRIMARY KEY, name TEXT NOT NULL, root TEXT NOT NULL, status TEXT NOT NULL, message TEXT NOT NULL,
    created_at REAL NOT NULL, started_at REAL, finished_at REAL, progress TEXT NOT NULL,
    cancel_requested INTEGER NOT NULL DEFAULT 0
);
PRAGMA user_version = {REGISTRY_FORMAT};
COMMIT;
"""


class Registration(NamedTuple):
    root: str
    name: str | None = None  # None for a root that has only excludes
    excludes: tuple[str, ...] = ()


class _RegistryDatabase(Database):
    def _open(self) -> sqlite3.Connection:
        try:
            connection = super()._open()
            version = connection.execute("PRAGMA user_version").fetchone()[0]
            connection.execute("SELECT count(*) FROM repository")
        except sqlite3.OperationalError:
            raise
        except sqlite3.DatabaseError as error:
            raise CodewhereError(
                "registry_damaged",
                f"{self.path}, which lists the named repositories, is damaged ({error}).",
                "Restore it from a backup, or move it away and name the repositories again.",
            ) from None
        if version > REGISTRY_FORMAT:
            raise CodewhereError(
                "newer_data", f"{self.path} was written by a newer codewhere.", "Upgrade this one."
            )
        connection.execute(additions.TABLE)
        return connection


class Registry:
    def __init__(self, data: Path) -> None:
        self.database: Database = _RegistryDatabase(data / "registry.db", _SCHEMA)
        self.additions = additions.Additions(self.database)
        self._all = Remembered[dict[str, Registration]](self.database, _registrations, {}).get

    def of_root(self, root: str) -> Registration:
        return self._all().get(root) or Registration(root)

    def named(self) -> list[Registration]:
        return [registration for registration in self._all().values() if registration.name is not None]

    def name_for(self, root: str) -> str:
        """The root's name, or else as much of the end of its path as no other repository is named."""
        if name := self.of_root(root).name:
            return name
        if not self.by_name(last := os.path.basename(root)):
            return last
        parts = Path(root).parts
        endings = ("/".join(parts[-count:]) for count in range(2, len(parts)))
        return next((ending for ending in endings if not self.by_name(ending)), root)

    def by_name(self, name: str) -> Registration | None:
        return next((registration for registration in self.named() if registration.name == name), None)

    def register(self, root: str, name: str | None, excludes: tuple[str, ...] | None) -> Registration:
        """Set a root's name and excludes. None keeps what it has."""
        if name is not None:
            check_name(name)
        with self.database.transaction() as connection:
            before = self.of_root(root)
            after = Registration(root, name or before.name, before.excludes if excludes is None else excludes)
            if after.name and (other := self.by_name(after.name)) and other.root != root:
                raise CodewhereError(
                    "name_taken",
                    f"The name {after.name!r} already stands for {other.root}.",
                    f"Choose another, or free it with `codewhere repos remove {after.name}`.",
                )
            if after != before:
                connection.execute(
                    "INSERT INTO repository VALUES (?, ?, ?, ?)"
                    " ON CONFLICT (root) DO UPDATE SET name = excluded.name, excludes = excluded.excludes",
                    (root, after.name, json.dumps(after.excludes), time.time()),
                )
        return after

    def unregister(self, root: str) -> None:
        with self.database.transaction() as connection:
            connection.execute("DELETE FROM repository WHERE root = ?", (root,))


def _registrations(connection: sqlite3.Connection) -> dict[str, Registration]:
    """By root, in order of name."""
    rows = connection.execute("SELECT root, name, excludes FROM repository ORDER BY name")
    return {root: Registration(root, name, tuple(json.loads(globs))) for root, name, globs in rows}


def check_name(name: str) -> None:
    if name.strip() in ("", "*") or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise CodewhereError(
            "bad_name",
            f"{name[:MAX_NAME_LENGTH]!r} cannot name a repository.",
            f"Use up to {MAX_NAME_LENGTH} printable characters; `*` means all repositories.",
        )
