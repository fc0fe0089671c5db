"""Files in the data folder: SQLite databases, whole-file replacement and locks between processes."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

BUSY_SECONDS = 60


class Damaged(Exception):
    """Derived data is missing or unreadable, and has to be built again."""


def make_private(folder: Path) -> None:
    """Create a folder, and any missing parents, for this user alone."""
    if not folder.is_dir():
        make_private(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)


@contextmanager
def replacing(path: Path, *, durable: bool = False) -> Iterator[BinaryIO]:
    """Write a file that readers see whole or not at all."""
    temporary = path.with_name(f"{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with temporary.open("wb") as stream:
            yield stream
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def locked(path: Path, while_waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Hold a lock that the system frees when its process dies. `while_waiting` may raise to give up."""
    from filelock import FileLock, Timeout

    make_private(path.parent)
    lock = FileLock(path, thread_local=False)
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.2, poll_interval=0.004)
        except Timeout:
            while_waiting()
    try:
        yield
    finally:
        lock.release()


def is_locked(path: Path) -> bool:
    from filelock import FileLock, Timeout

    try:
        with FileLock(path, blocking=False):
            return False
    except Timeout:
        return True


class Database:
    """A SQLite file with one connection per thread, reopened if the file is deleted or replaced."""

    def __init__(self, path: Path, schema: str) -> None:
        self.path = path
        self._schema = schema
        self._local = threading.local()

    def connection(self) -> sqlite3.Connection:
        if getattr(self._local, "identity", 0) != self._identity():
            make_private(self.path.parent)
            self._local.connection = self._open()
            self._local.identity = self._identity()
        connection: sqlite3.Connection = self._local.connection
        return connection

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        connection = self.connection()
        connection.execute("BEGIN IMMEDIATE")
        with connection:
            yield connection

    def size(self) -> int:
        return sum(path.stat().st_size for path in self._files() if path.exists())

    def _identity(self) -> int | None:
        try:
            return self.path.stat().st_ino
        except FileNotFoundError:
            return None

    def _files(self) -> list[Path]:
        return [self.path.with_name(self.path.name + ending) for ending in ("-wal", "-shm", "")]

    def _open(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, timeout=BUSY_SECONDS, isolation_level=None)
        if not connection.execute("PRAGMA user_version").fetchone()[0]:
            # Setting the journal mode does not wait for other writers, so creators take turns.
            with locked(self.path.with_suffix(".lock")):
                if not connection.execute("PRAGMA user_version").fetchone()[0]:
                    connection.executescript(self._schema)
        return connection


class Cache(Database):
    """A database of what can be rebuilt: quick to write, and thrown away when it is corrupt."""

    def __init__(self, path: Path, tables: str) -> None:
        setup = "PRAGMA page_size = 16384; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL;"
        super().__init__(path, f"{setup} BEGIN; {tables} PRAGMA user_version = 1; COMMIT;")

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        try:
            yield self.connection()
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF not in (
                sqlite3.SQLITE_CORRUPT,
                sqlite3.SQLITE_NOTADB,
            ):
                raise
            self.delete()
            raise Damaged(f"{self.path.name}: {error}") from error

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self.reading(), self.transaction() as connection:
            yield connection

    def shrink(self) -> None:
        """Give freed pages back, and empty the log, which may still hold deleted rows."""
        with self.reading() as connection:
            connection.executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE);")

    def delete(self) -> None:
        self._local.__dict__.clear()
        for path in self._files():
            with suppress(OSError):
                path.unlink()

    def _open(self) -> sqlite3.Connection:
        connection = super()._open()
        connection.executescript(
            "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 1048576;"
        )
        return connection
