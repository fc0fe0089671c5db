"""Files in the data folder: SQLite databases, whole-file replacement and locks between processes."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from weakref import WeakKeyDictionary

from blake3 import blake3

BUSY_SECONDS = 60
SEAL_BYTES = 16
LOG_BYTES = 1 << 20
MOST_LOG_INDEX_BYTES = 1 << 24

_DAMAGE_CODES = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_IOERR_SHORT_READ}
_DAMAGE_MESSAGES = ("no such table", "Could not decode to UTF-8")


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


def write_sealed(path: Path, data: bytes, *, durable: bool = False) -> None:
    with replacing(path, durable=durable) as stream:
        stream.write(blake3(data).digest(SEAL_BYTES))
        stream.write(data)


def read_sealed(path: Path) -> memoryview:
    """Exactly what `write_sealed` was given. Raises `Damaged` or `FileNotFoundError`."""
    whole = memoryview(path.read_bytes())
    if blake3(whole[SEAL_BYTES:]).digest(SEAL_BYTES) != whole[:SEAL_BYTES]:
        raise Damaged(f"{path.name} is not as it was written")
    return whole[SEAL_BYTES:]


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
    except OSError:  # nobody can take a lock there
        return False


class _Live(sqlite3.Connection):
    """Unlike its base, it can be referred to weakly."""


class _Frozen(sqlite3.Connection):
    """Reads a file without locks or a log, and so is good for one use."""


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
            self._local.identity = 0 if isinstance(self._local.connection, _Frozen) else self._identity()
        connection: sqlite3.Connection = self._local.connection
        return connection

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        connection = self.connection()
        connection.execute("BEGIN IMMEDIATE")
        with connection:
            yield connection

    def size(self) -> int:
        return sum(map(_size_of, self._files()))

    def _identity(self) -> int | None:
        status = status_of(self.path)
        return status.st_ino if status and status.st_size else None

    def _files(self) -> list[Path]:
        return [self.path.with_name(self.path.name + ending) for ending in ("-wal", "-shm", "")]

    def _open(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, timeout=BUSY_SECONDS, isolation_level=None, factory=_Live)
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
        self._log_index = f"{path}-shm"
        self._mapped: WeakKeyDictionary[sqlite3.Connection, os.stat_result] = WeakKeyDictionary()
        self._mapped_lock = threading.Lock()

    def connection(self) -> sqlite3.Connection:
        """SQLite maps its log's index, and touching a mapped file that was cut short kills the process."""
        with self._mapped_lock:
            # Held while looking, since SQLite itself empties the file once no connection is left.
            held, now = dict(self._mapped.items()), status_of(self._log_index)
            sizes = [then.st_size for then in held.values() if now and os.path.samestat(now, then)]
            if now and now.st_size < max(sizes, default=0):
                os.truncate(self._log_index, MOST_LOG_INDEX_BYTES)  # closing a connection touches it too
                self.delete()
        connection = super().connection()
        is_noted = now and connection in held and held[connection].st_size == now.st_size
        if not is_noted and not isinstance(connection, _Frozen) and (now := status_of(self._log_index)):
            with self._mapped_lock:
                self._mapped[connection] = now
        return connection

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        try:
            yield self.connection()
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0)
            if not ({code, code & 0xFF} & _DAMAGE_CODES or str(error).startswith(_DAMAGE_MESSAGES)):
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

    def shorten_log(self) -> None:
        """Call after a run of writes. Each process that starts has to read the whole log."""
        if _size_of(self._files()[0]) > LOG_BYTES:
            with self.reading() as connection:
                connection.execute("PRAGMA busy_timeout = 200")  # a long read is not waited for
                try:
                    connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                finally:
                    connection.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")

    def delete(self) -> None:
        self._local.__dict__.clear()
        for path in self._files():
            with suppress(OSError):
                path.unlink()

    def _open(self) -> sqlite3.Connection:
        try:
            self._remove_remains()
            connection = super()._open()
            connection.executescript(
                "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;"
                f" PRAGMA journal_size_limit = {LOG_BYTES};"
            )
        except (OSError, sqlite3.OperationalError):
            # On a full or read-only disk SQLite cannot set up its log. If that is empty, the file is whole.
            if not _size_of(self.path) or _size_of(self._files()[0]):
                raise
            return sqlite3.connect(f"{self.path.as_uri()}?immutable=1", uri=True, factory=_Frozen)
        return connection

    def _remove_remains(self) -> None:
        """The log of a deleted or emptied file, which others may have open, must not pass to a new one."""
        if not _size_of(self.path) and any(path.exists() for path in self._files()[:2]):
            with locked(self.path.with_suffix(".lock")):
                if not _size_of(self.path):
                    self.delete()


def status_of(path: Path | str) -> os.stat_result | None:
    try:
        return os.stat(path)
    except FileNotFoundError:
        return None


def _size_of(path: Path) -> int:
    return status.st_size if (status := status_of(path)) else 0
