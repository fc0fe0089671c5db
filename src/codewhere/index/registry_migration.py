"""Migrates a registry of format 1, whose excludes were tied to a path and to nothing else."""

import json
import os
import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
from blake3 import blake3

from codewhere.files.fingerprints import SAMPLE_SIZE, Fingerprint
from codewhere.files.tree import prefix_of
from codewhere.index import added_dependencies
from codewhere.index.exclusions import Exclusion, lists_of
from codewhere.index.registration import TABLE, Registration, write_registration
from codewhere.index.store import FIRST_INDEXES
from codewhere.storage import Damaged, read_checksummed


class _Scanned(NamedTuple):
    """What an index of format 1 recorded."""

    excludes: list[str]
    paths: list[str]


def depends_on_registry(data: Path) -> bool:
    return any(_scanned(head).excludes for head in (data / FIRST_INDEXES).glob("roots/*/head"))


def migrate(connection: sqlite3.Connection, data: Path) -> None:
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        if connection.execute("PRAGMA user_version").fetchone() != (1,):
            return  # Another process has migrated it.
        rows = connection.execute("SELECT root, name, excludes FROM repository").fetchall()
        for statement in ("DROP TABLE repository", TABLE, added_dependencies.TABLE):
            connection.execute(statement)
        connection.execute("PRAGMA user_version = 2")
        for root, name, text in rows:
            globs = json.loads(text)
            fingerprints = (
                ()
                if os.path.isdir(root)
                else _fingerprints_of_lost_folder(data, root, globs, named=bool(name))
            )
            exclusion = Exclusion(tuple(lists_of(globs)), fingerprints).with_fingerprint(root)
            write_registration(connection, Registration(root, name, exclusion))


def _fingerprints_of_lost_folder(
    data: Path, root: str, globs: list[str], *, named: bool
) -> tuple[Fingerprint, ...]:
    """Fingerprint a folder that moved before the upgrade, by its old index or else by its excludes."""
    head = data / FIRST_INDEXES / "roots" / blake3(os.fsencode(root)).hexdigest(8) / "head"
    if paths := _scanned(head).paths:
        step = -(-len(paths) // SAMPLE_SIZE)
        return (Fingerprint(None, tuple((path, None) for path in paths[::step])),)
    plain = [glob.strip("/") for glob in (glob.rstrip("*") for glob in globs) if set(glob).isdisjoint("!*?[")]
    return tuple(Fingerprint(None, ((path, None),)) for path in plain if named and path)


def _scanned(head: Path) -> _Scanned:
    with suppress(OSError, Damaged):
        tree = msgspec.msgpack.decode(read_checksummed(head))["tree"]
        paths = [
            prefix_of(folder) + name
            for folder, (_, files, _, skipped, *_) in tree["folders"].items()
            for name in (*files, *(name for name, reason in skipped.items() if reason == "excluded"))
        ]
        return _Scanned(tree["rules"]["excludes"], sorted(paths))
    return _Scanned([], [])
