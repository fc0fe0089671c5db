"""What every answer asks of the registry is read again only if its file has changed."""

import sqlite3
import time
from collections.abc import Callable
from typing import Generic, TypeVar

from codewhere.files.tree import UNTRUSTED, trusted_stamp
from codewhere.storage import Database, status_of

Value = TypeVar("Value")


class StatCached(Generic[Value]):
    """The database must have no log, so that each commit changes its file. A missing one gives `empty`."""

    def __init__(self, database: Database, read: Callable[[sqlite3.Connection], Value], empty: Value) -> None:
        self._database, self._read, self._empty = database, read, empty
        self._last = UNTRUSTED, empty

    def get(self) -> Value:
        if not self._database.exists() or not (status := status_of(self._database.path)):
            return self._empty
        stamp, (known, value) = trusted_stamp(status, time.time_ns()), self._last
        if stamp == UNTRUSTED or stamp != known:
            with self._database.reading() as connection:
                value = self._read(connection)
            self._last = stamp, value
        return value
