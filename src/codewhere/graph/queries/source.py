"""A repository's graph as one request reads it, wherever that graph comes from."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import Protocol

from codewhere.graph.queries.reader import Reader
from codewhere.index.root_index import DERIVED
from codewhere.index.snapshot import Document, Snapshot
from codewhere.syntax.facts import Symbol

Reading = Callable[[], AbstractContextManager[sqlite3.Connection]]


class GraphSource(Protocol):
    """`CheckoutGraph` is the local one. A team's store gives one for each published repository."""

    name: str
    base: str  # Its paths start here: at a folder, or at its name if this machine has no checkout.
    reader: Reader
    version: str  # It changes whenever the graph does.
    folder: Path  # What is derived from the graph is kept here.
    reading: Reading  # It opens the same graph for another thread.

    @property
    def snapshot(self) -> Snapshot | None:
        """The files themselves, which a published graph comes without."""

    def line(self, path: str, number: int) -> str:
        """The text of a line that has a definition or a use."""

    def symbols(self, path: str) -> list[Symbol]:
        """A file's outline, if it is known."""


class CheckoutGraph:
    def __init__(self, name: str, snapshot: Snapshot, reading: Reading, stack: ExitStack) -> None:
        """The read transaction ends with `stack`."""
        self.name, self.snapshot, self.reading = name, snapshot, reading
        self.base, self.version, self.folder = snapshot.base, snapshot.id, snapshot.folder / DERIVED
        self.reader = Reader(stack.enter_context(reading()))

    def line(self, path: str, number: int) -> str:
        return "".join(self._document(path).lines[number - 1 : number]).strip()

    def symbols(self, path: str) -> list[Symbol]:
        return self._document(path).symbols

    def _document(self, path: str) -> Document:
        entry = self.snapshot.entry(path)
        assert entry
        return self.snapshot.document(entry)


def full_path(source: GraphSource, path: str) -> str:
    return os.path.join(source.base, path.replace("/", os.sep))
