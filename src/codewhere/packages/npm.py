"""Packages in `node_modules`, as npm, pnpm, Yarn and Bun lay it out."""

import os
from collections.abc import Iterator

from codewhere.files.manifests import entries, json_value, string, subfolder, table
from codewhere.packages.package import Package, ProjectFolder, Wanted, is_inside

MANIFEST, MODULES = "package.json", "node_modules"
_SECTIONS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
# Where pnpm and Bun put links to the packages that are installed only for others.
_HOISTED = (".pnpm/node_modules", ".bun/node_modules")


def packages(project: ProjectFolder, wanted: Wanted) -> Iterator[Package]:
    members = {folder: json_value(folder, MANIFEST) for folder in project.folders_with(MANIFEST)}
    own = {string(manifest, "name") for manifest in members.values()}
    all_stores: dict[str, None] = {}
    for folder, manifest in members.items():
        stores = [store for each in project.up_to_top(folder) if (store := subfolder(each, MODULES))]
        all_stores |= dict.fromkeys(stores)
        for name in filter(wanted, (name for section in _SECTIONS for name in table(manifest, section))):
            found = (package for store in stores if (package := _installed(project, store, stores, name)))
            yield next(found, Package("npm", name, state="own" if name in own else "not_installed"))
    for store in all_stores:
        for folder in filter(None, (store, *(subfolder(store, path) for path in _HOISTED))):
            for name in filter(wanted, _names_in(folder)):
                if package := _installed(project, folder, list(all_stores), name):
                    yield package._replace(direct=False)


def _names_in(folder: str) -> Iterator[str]:
    for name, is_folder in entries(folder).items():
        if name.startswith("@") and is_folder:
            yield from (f"{name}/{inner}" for inner in entries(os.path.join(folder, name)))
        elif not name.startswith("."):
            yield name


def _installed(project: ProjectFolder, store: str, stores: list[str], name: str) -> Package | None:
    parts = name.split("/")
    if len(parts) != 1 + name.startswith("@") or any(part[:1] in ("", ".") or "\\" in part for part in parts):
        return None
    if not os.path.isdir(link := os.path.join(store, *parts)):
        return None
    folder = os.path.realpath(link)
    if not any(is_inside(each, folder) for each in stores):
        return Package("npm", name, state=project.state_of_link(folder))
    if not (manifest := json_value(folder, MANIFEST)):
        return None
    # The types of `@scope/name` are in `@types/scope__name`.
    typed = name.removeprefix("@types/")
    module = f"@{typed.replace('__', '/')}" if typed != name and "__" in typed else typed
    anchor = os.path.join(folder, MANIFEST)
    return Package("npm", name, string(manifest, "version"), True, "installed", anchor, modules=(module,))
