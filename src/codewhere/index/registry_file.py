"""The file `registry.db`. It cannot be rebuilt, so it is checked before use and never silently made anew."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from codewhere.descriptors import require_spare
from codewhere.errors import CodewhereError
from codewhere.files.tree import UNTRUSTED, trusted_stamp
from codewhere.index import added_dependencies
from codewhere.index.registration import TABLE, read_registrations
from codewhere.index.store import FIRST_INDEXES
from codewhere.notices.indexing import RESTORE_REGISTRY
from codewhere.storage import BUSY_SECONDS, PRIVATE_FILE, Database, locked, make_private, replacing, status_of

# A new format needs a migration from every earlier one.
REGISTRY_FORMAT = 2

_DAMAGE_CODES = (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

_SCHEMA = f"""
{TABLE};
{added_dependencies.TABLE};
CREATE TABLE job (
    id TEXT PRIMARY KEY, name TEXT NOT NULL, root TEXT NOT NULL, status TEXT NOT NULL, message TEXT NOT NULL,
    created_at REAL NOT NULL, started_at REAL, finished_at REAL, progress TEXT NOT NULL,
    cancel_requested INTEGER NOT NULL DEFAULT 0
);
PRAGMA user_version = {REGISTRY_FORMAT};
"""


class RegistryFile(Database):
    """Construct it before the `Store`, which deletes the earlier indexes that a migration reads."""

    def __init__(self, data: Path, indexes: Path) -> None:
        super().__init__(data / "registry.db", _SCHEMA)
        # This file tells a registry that was lost from one that was never needed.
        self._marker = indexes / "needs-registry"
        self._checked = UNTRUSTED
        if (data / FIRST_INDEXES).is_dir():
            from codewhere.index.registry_migration import depends_on_registry

            with suppress(CodewhereError, OSError, sqlite3.Error):  # The first use reports the error.
                if depends_on_registry(data):
                    self.mark_as_needed()
                self.exists()

    def mark_as_needed(self) -> None:
        if not self._marker.exists():
            with suppress(OSError):  # A full or read-only disk can still answer.
                make_private(self._marker.parent)
                self._marker.touch(PRIVATE_FILE)

    def exists(self) -> bool:
        """Raises if it is lost or damaged. The file is checked again whenever it has changed."""
        if not (status := status_of(self.path)):
            if self._marker.exists():
                raise self._damaged("is missing")
            return False
        stamp = trusted_stamp(status, time.time_ns())
        if stamp == UNTRUSTED or stamp != self._checked:
            self._check()
            self._checked = stamp
        return True

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        if not self.exists():
            self._create()
        with super().reading() as connection:
            yield connection

    def _create(self) -> None:
        """The file appears in one step, so an empty file always means damage."""
        with locked(self.path.with_suffix(".lock")), closing(sqlite3.connect(":memory:")) as blank:
            if not self.path.exists():
                blank.executescript(_SCHEMA)
                with replacing(self.path, durable=True) as stream:
                    stream.write(blank.serialize())

    def _check(self) -> None:
        """Check it on a new connection, since an open one would answer from the pages that it has cached."""
        address = f"{self.path.absolute().as_uri()}?mode=rw"
        try:
            with closing(
                sqlite3.connect(address, BUSY_SECONDS, isolation_level=None, uri=True)
            ) as connection:
                self._check_on(connection)
        except (sqlite3.DatabaseError, ValueError, TypeError) as error:
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF not in _DAMAGE_CODES:
                require_spare()
                raise
            raise self._damaged(f"is damaged ({str(error)[:100]})") from None

    def _check_on(self, connection: sqlite3.Connection) -> None:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version < 1:
            raise self._damaged("is empty")
        if version > REGISTRY_FORMAT:
            problem = "registry.db in the data folder was written by a newer codewhere."
            raise CodewhereError("newer_data", problem, "Upgrade this one.")
        if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise self._damaged("is damaged")
        if version == 1:
            from codewhere.index.registry_migration import migrate

            migrate(connection, self.path.parent)
        if read_registrations(connection) or added_dependencies.read_dependencies(connection):
            self.mark_as_needed()

    def _damaged(self, state: str) -> CodewhereError:
        return CodewhereError(
            "registry_damaged",
            f"registry.db, which holds the names and excludes of repositories, {state}.",
            RESTORE_REGISTRY(),
        )
