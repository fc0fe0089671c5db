"""What users set, kept apart from what can be rebuilt: named repositories, excludes, dependencies, jobs."""

import os
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from codewhere.errors import CodewhereError
from codewhere.files.tree import Excludes
from codewhere.index.added_dependencies import AddedDependency, read_dependencies, replace_dependencies
from codewhere.index.exclusions import Exclusion, GlobList, excludes_for
from codewhere.index.registration import Registration, read_registrations, write_registration
from codewhere.index.registry_file import RegistryFile
from codewhere.index.stat_cache import StatCached

MAX_NAME_LENGTH = 100


class NameTaken(Exception):
    def __init__(self, holder: Registration) -> None:
        super().__init__(holder.name)
        self.holder = holder


class AddedDependencies:
    def __init__(self, database: RegistryFile) -> None:
        self._database = database
        self.all = StatCached[list[AddedDependency]](database, read_dependencies, []).get

    def of(self, project: str) -> list[AddedDependency]:
        return [dependency for dependency in self.all() if dependency.project == project]

    def replace(self, old: Sequence[AddedDependency], new: Sequence[AddedDependency]) -> None:
        with self._database.transaction() as connection:
            replace_dependencies(connection, old, new)
        self._database.mark_as_needed()


class Registry:
    def __init__(self, data: Path, indexes: Path) -> None:
        self.database = RegistryFile(data, indexes)
        self.dependencies = AddedDependencies(self.database)
        self._all = StatCached[dict[str, Registration]](self.database, read_registrations, {}).get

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

    def excludes_in(self, root: str) -> tuple[Excludes, ...]:
        """Return all that apply in the root, and renew the fingerprint by which it is known if it moves."""
        exclusions = {origin: each.exclusion for origin, each in self._all().items() if each.exclusion.lists}
        for origin, exclusion in exclusions.items():
            if exclusion.needs_fingerprint(origin, root):
                with suppress(OSError, sqlite3.OperationalError), self.database.transaction() as connection:
                    now = read_registrations(connection).get(origin, Registration(origin))
                    exclusions[origin] = now.exclusion.with_fingerprint(root)
                    write_registration(connection, now._replace(exclusion=exclusions[origin]))
        return excludes_for(root, exclusions)

    def register(self, root: str, name: str | None, lists: Sequence[GlobList] = ()) -> None:
        """Set a root's name, unless that is None, and add to its excludes. Raises `NameTaken`."""
        if name is not None:
            check_name(name)
        with self.database.transaction() as connection:
            known = read_registrations(connection)
            before = known.get(root, Registration(root))
            for holder in known.values():
                if name and holder.name == name and holder.root != root:
                    if os.path.isdir(holder.root) or not holder.exclusion.has_moved(holder.root, root):
                        raise NameTaken(holder)
                    write_registration(connection, holder._replace(name=None))
            exclusion = before.exclusion.adding(lists).with_fingerprint(root) if lists else before.exclusion
            if (after := Registration(root, name or before.name, exclusion)) != before:
                write_registration(connection, after)
        self.database.mark_as_needed()

    def take_out(self, origins: Iterable[str], globs: Sequence[str]) -> None:
        with self.database.transaction() as connection:
            known = read_registrations(connection)
            for each in filter(None, map(known.get, origins)):
                write_registration(connection, each._replace(exclusion=each.exclusion.without(globs)))

    def unregister(self, root: str) -> None:
        """The excludes of a folder that is no longer there stay, since it may only have moved."""
        kept = Exclusion() if os.path.isdir(root) else self.of_root(root).exclusion
        with self.database.transaction() as connection:
            write_registration(connection, Registration(root, None, kept))


def check_name(name: str) -> None:
    if name.strip() in ("", "*") or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise CodewhereError(
            "bad_name",
            f"{name[:MAX_NAME_LENGTH]!r} cannot name a repository.",
            f"Use up to {MAX_NAME_LENGTH} printable characters; `*` means all repositories.",
        )
