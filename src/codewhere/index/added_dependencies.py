"""The dependencies that each project has added. They are user data, and so a table of the registry."""

import sqlite3
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from codewhere.index.stat_cache import StatCached

if TYPE_CHECKING:
    from codewhere.index.registry_file import RegistryFile

TABLE = """
CREATE TABLE IF NOT EXISTS dependency (
    project TEXT, type TEXT, name TEXT, version TEXT, anchor TEXT NOT NULL, label TEXT NOT NULL,
    hidden TEXT NOT NULL, PRIMARY KEY (project, type, name, version)
)
"""
# In place of the project, for a version that was replaced: tidying deletes its index, unless others use it.
RETIRED = ""


class AddedDependency(NamedTuple):
    """A project's dependency, as it was last seen on disk."""

    project: str
    type: str
    name: str
    version: str
    anchor: str  # the root of its index
    label: str = ""  # for the project
    hidden: str = ""  # its path, if it lies among the project's own files and plain searches leave it out


class AddedDependencies:
    def __init__(self, database: "RegistryFile") -> None:
        self._database = database
        self.all = StatCached[list[AddedDependency]](database, read_additions, []).get

    def of(self, project: str) -> list[AddedDependency]:
        return [addition for addition in self.all() if addition.project == project]

    def replace(self, old: Sequence[AddedDependency], new: Sequence[AddedDependency]) -> None:
        with self._database.transaction() as connection:
            where = "project = ? AND type = ? AND name = ? AND version = ?"
            connection.executemany(f"DELETE FROM dependency WHERE {where}", [each[:4] for each in old])
            connection.executemany("INSERT OR REPLACE INTO dependency VALUES (?, ?, ?, ?, ?, ?, ?)", new)
        self._database.mark_as_needed()


def read_additions(connection: sqlite3.Connection) -> list[AddedDependency]:
    rows = connection.execute("SELECT * FROM dependency ORDER BY project, type, name, version")
    return list(map(AddedDependency._make, rows))
