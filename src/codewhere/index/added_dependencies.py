"""The dependencies that each project has added. They are user data, and so a table of the registry."""

import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

TABLE = """
CREATE TABLE IF NOT EXISTS dependency (
    project TEXT, type TEXT, name TEXT, version TEXT, anchor TEXT NOT NULL, label TEXT NOT NULL,
    hidden TEXT NOT NULL, PRIMARY KEY (project, type, name, version)
)
"""
# A replaced version gets this as its project. Maintenance deletes its index, unless another project uses it.
RETIRED = ""


class AddedDependency(NamedTuple):
    """A project's dependency, as it was last seen on disk."""

    project: str
    type: str
    name: str
    version: str
    anchor: str  # This is the root of its index.
    label: str = ""  # The project knows it by this name and version.
    hidden: str = ""  # If it lies among the project's own files, plain searches leave this path out.


def replace_dependencies(
    connection: sqlite3.Connection, old: Sequence[AddedDependency], new: Sequence[AddedDependency]
) -> None:
    keys = [(each.project, each.type, each.name, each.version) for each in old]
    connection.executemany("DELETE FROM dependency WHERE (project, type, name, version) = (?, ?, ?, ?)", keys)
    connection.executemany("INSERT OR REPLACE INTO dependency VALUES (?, ?, ?, ?, ?, ?, ?)", new)


def read_dependencies(connection: sqlite3.Connection) -> list[AddedDependency]:
    rows = connection.execute("SELECT * FROM dependency ORDER BY project, type, name, version")
    return list(map(AddedDependency._make, rows))
