"""Composer's packages, as `vendor/composer/installed.json` lists them."""

import os
from collections.abc import Iterator
from typing import Any

from codewhere.files.manifests import items, json_value, string, subfolder, table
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
        is_placed = state == "own" and string(entry, "type").startswith("wordpress-")
        return None if is_placed else package._replace(state=state)
    anchor = anchor_in(folder, MANIFEST)
    return package._replace(state="installed", anchor=anchor) if anchor else package
