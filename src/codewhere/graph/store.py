"""A root's stored graph. Reading it loads neither the resolver nor a parser."""

import math
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from codewhere.graph.schema import TABLES
from codewhere.index.progress import Progress
from codewhere.index.snapshot import Snapshot
from codewhere.index.workers import Workers
from codewhere.storage import Cache


class GraphOutOfDate(Exception):
    """The graph is not that of the snapshot: sync it, or take a newer snapshot."""


class GraphStore:
    def __init__(self, folder: Path, workers: Workers) -> None:
        """`folder` is a snapshot's folder for derived data."""
        self.database = Cache(folder / "graph.db", TABLES)
        self._lock = folder / "linking.lock"
        self._workers = workers

    def pending(self, snapshot: Snapshot) -> int:
        """How many added, changed and removed files the graph is behind by."""
        if not self.database.path.exists():
            return snapshot.file_count
        with self._transaction() as connection:
            if stored_version(connection) == snapshot.id:
                return 0
            stored = dict(connection.execute("SELECT path, key FROM files"))
        changed = sum(stored.pop(entry.path, None) != entry.key for entry in snapshot.entries())
        return max(1, changed + len(stored))

    def sync(self, snapshot: Snapshot, progress: Progress, most_files: float = math.inf) -> None:
        """Makes the graph that of the snapshot, all at once or not at all.

        Raises `GraphOutOfDate`, having done nothing, if that means resolving more than `most_files`.
        """
        if self.database.path.exists():
            with self.database.reading() as connection:
                if stored_version(connection) == snapshot.id:
                    return
        from codewhere.graph.update import update

        with progress.waiting_for(self._lock), self.database.transaction() as connection:
            if stored_version(connection) != snapshot.id:
                if not update(connection, snapshot, self._workers, progress, most_files):
                    raise GraphOutOfDate
                connection.execute("UPDATE state SET snapshot = ?", (snapshot.id,))

    @contextmanager
    def reading(self, snapshot: Snapshot) -> Iterator[sqlite3.Connection]:
        """One read transaction on the snapshot's graph, or `GraphOutOfDate`. Writers do not disturb it."""
        with self._transaction() as connection:
            if stored_version(connection) != snapshot.id:
                raise GraphOutOfDate
            yield connection

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self.database.reading() as connection:
            connection.execute("BEGIN")
            with connection:
                yield connection


def stored_version(connection: sqlite3.Connection) -> str:
    """Gives the id of the snapshot, or the published version, whose graph the tables hold."""
    return str(connection.execute("SELECT snapshot FROM state").fetchall()[0][0])
