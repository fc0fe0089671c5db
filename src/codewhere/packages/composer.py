"""Composer's packages, as `vendor/composer/installed.json` lists them."""

import os
from collections.abc import Iterator
from typing import Any

from codewhere.files.manifests import entries, items, json_value, string, subfolder, table
from codewhere.packages.package import Package, ProjectFolder, Wanted, anchor_in, is_inside

MANIFEST = "composer.json"


def packages(project: ProjectFolder, wanted: Wanted) -> Iterator[Package]:
    for folder in project.folders_with(MANIFEST):
        manifest = json_value(folder, MANIFEST)
        required = [*table(manifest, "require"), *table(manifest, "require-dev")]
        declared = {name.lower() for name in required if "/" in name}  # `php` is no package.
        vendor = subfolder(
            folder, (string(manifest, "config", "vendor-dir") or "vendor").removeprefix("./").rstrip("/")
        )
        listing = json_value(vendor, "composer/installed.json") if vendor else {}
        provided = set()
        for entry in items(listing, "packages") or items(listing):  # Composer 1 wrote a bare list
            name = string(entry, "name")
            provided |= {name, *table(entry, "replace"), *table(entry, "provide")}
            if wanted(name) and (package := _installed(project, vendor, entry)):
                yield package._replace(direct=name in declared)
        yield from (Package("composer", name) for name in filter(wanted, sorted(declared - provided)))


def _is_placed(folder: str, entry: Any) -> bool:
    """Whether an installer put the package in this folder of the project, as it puts Drupal in `web/core`.

    Ignore rules do not apply in a package, so the folder must itself say that it is this one.
    """
    name = string(entry, "name")
    is_named = string(json_value(folder, MANIFEST), "name") == name
    has_info = f"{name.rpartition('/')[2]}.info.yml" in entries(folder)
    return (
        string(entry, "dist", "type") != "path" and "vendor" not in entries(folder) and (is_named or has_info)
    )


def _installed(project: ProjectFolder, vendor: str, entry: Any) -> Package | None:
    package = Package("composer", string(entry, "name"), string(entry, "version"))
    if string(entry, "type") == "metapackage":  # It has no files.
        return None
    path = os.path.join(vendor, "composer", string(entry, "install-path") or f"../{package.name}")
    folder = os.path.realpath(path)
    if not os.path.isdir(folder):
        return package
    if not is_inside(vendor, folder):
        state = project.state_of_link(folder)
        # An installer has put it in `wp-content`, where it is found as a plugin or a theme.
        if state == "own" and string(entry, "type").startswith("wordpress-"):
            return None
        if state != "own" or folder != os.path.normpath(path) or not _is_placed(folder, entry):
            return package._replace(state=state)
    anchor = anchor_in(folder, MANIFEST)
    return package._replace(state="installed", anchor=anchor) if anchor else package
