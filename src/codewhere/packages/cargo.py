"""The crates that `Cargo.lock` names, in `vendor` or in the user's Cargo home."""

import os
from collections.abc import Iterator
from typing import Any

from codewhere.files.manifests import entries, items, string, subfolder, table, toml_value
from codewhere.packages.package import Package, ProjectFolder, Wanted, user_folder

MANIFEST, LOCK = "Cargo.toml", "Cargo.lock"
_SECTIONS = ("dependencies", "dev-dependencies", "build-dependencies")


def packages(project: ProjectFolder, wanted: Wanted) -> Iterator[Package]:
    aliases: dict[str, set[str]] = {}
    locks: dict[str, None] = {}
    for folder in project.folders_with(MANIFEST):
        for alias, name in _declared(toml_value(folder, MANIFEST)):
            aliases.setdefault(name, set()).add(alias)
        locks |= dict.fromkeys([each for each in project.up_to_top(folder) if LOCK in entries(each)][:1])
    locked = set()
    for folder in locks:
        crates = items(toml_value(folder, LOCK), "package")
        # Where two versions are locked, the project's own crates name theirs as "name version".
        ours = {
            str(each)
            for crate in crates
            if not string(crate, "source")
            for each in items(crate, "dependencies")
        }
        for crate in crates:
            name, version, source = (string(crate, key) for key in ("name", "version", "source"))
            locked.add(name)
            if not wanted(name) or not (source or name in aliases):
                continue
            is_direct = name in aliases and bool({name, f"{name} {version}"} & ours)
            package = Package("cargo", name, version, is_direct, "not_installed" if source else "own")
            if source and (place := _source_of(package, source, folder)):
                modules = tuple(sorted({each.replace("-", "_") for each in (name, *aliases.get(name, ()))}))
                package = package._replace(
                    state="installed", anchor=os.path.join(place, MANIFEST), modules=modules
                )
            yield package
    yield from (Package("cargo", name) for name in aliases if name not in locked and wanted(name))


def _declared(manifest: Any) -> Iterator[tuple[str, str]]:
    """Each dependency's name in the code, and its crate's."""
    for part in (manifest, table(manifest, "workspace"), *table(manifest, "target").values()):
        for section in _SECTIONS:
            for alias, details in table(part, section).items():
                if not table(details).get("workspace"):
                    yield alias, string(details, "package") or alias


def _source_of(package: Package, source: str, folder: str) -> str:
    for place in filter(None, _places(package, source, folder)):
        found = table(toml_value(place, MANIFEST), "package")
        # In a git checkout, the version may be the workspace's.
        if found.get("name") == package.name and string(found, "version") in (package.version, ""):
            return place
    return ""


def _crates_in(checkout: str) -> Iterator[str]:
    """Cargo looks for a crate in all of a git repository. The nearest come first."""
    pending = [checkout]
    for folder in pending:
        names = entries(folder)
        if MANIFEST in names:
            yield folder
        pending += [
            os.path.join(folder, name) for name in names if names[name] and name not in (".git", "target")
        ]


def _places(package: Package, source: str, folder: str) -> Iterator[str]:
    home = user_folder("CARGO_HOME", "~/.cargo")
    versioned = f"{package.name}-{package.version}"
    yield from (subfolder(folder, f"vendor/{name}") for name in (versioned, package.name))
    if source.startswith("git+"):
        commit = source.rpartition("#")[2]
        for repository in entries(os.path.join(home, "git", "checkouts")):
            checkouts = subfolder(home, f"git/checkouts/{repository}")
            for short in filter(commit.startswith, entries(checkouts)):
                yield from _crates_in(subfolder(checkouts, short))
    else:
        for registry in entries(os.path.join(home, "registry", "src")):
            yield subfolder(home, f"registry/src/{registry}/{versioned}")
