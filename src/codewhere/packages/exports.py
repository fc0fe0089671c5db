"""The names under which other code imports a package or a repository."""

import posixpath
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codewhere.files.manifests import json_value, string, subfolder, toml_value
from codewhere.packages import cargo, go, npm
from codewhere.packages.package import Package

LANGUAGES = {
    "npm": ("javascript", "typescript", "tsx", "vue", "svelte"),
    "python": ("python",),
    "go": ("go",),
    "cargo": ("rust",),
}


class Export(NamedTuple):
    """`module` is "" for languages in which each file declares its own namespace."""

    module: str
    languages: tuple[str, ...]
    prefix: str = ""  # of the paths of its files


def of_package(package: Package) -> list[Export]:
    if package.type not in LANGUAGES:
        return [Export("", ("php",))]
    return [
        Export(module, LANGUAGES[package.type], module.replace(".", "/") * (package.type == "python"))
        for module in package.modules or (package.name,)
    ]


def of_repository(root: str, paths: Iterable[str]) -> list[Export]:
    """From the manifests and the Python packages among a repository's files."""
    declared = [Export("", (language,)) for language in ("php", "java", "csharp")]
    return [*declared, *(export for export in _exports(root, set(paths)) if export.module)]


def _exports(root: str, paths: set[str]) -> Iterator[Export]:
    for path in sorted(paths):
        folder, name = posixpath.split(path)
        prefix = folder and folder + "/"
        if name == npm.MANIFEST:
            yield Export(string(json_value(root, path), "name"), LANGUAGES["npm"], prefix)
        elif name == cargo.MANIFEST:
            crate = string(toml_value(root, path), "package", "name")
            yield Export(crate.replace("-", "_"), LANGUAGES["cargo"], prefix)
        elif name == go.MANIFEST and (place := subfolder(root, folder) if folder else root):
            yield Export(go.module_of(place), LANGUAGES["go"], prefix)
        elif name == "__init__.py" and posixpath.join(posixpath.dirname(folder), name) not in paths:
            yield Export(posixpath.basename(folder), LANGUAGES["python"], prefix)
        elif name.endswith(".py") and folder in ("", "src") and f"{prefix}__init__.py" not in paths:
            yield Export(name.removesuffix(".py"), LANGUAGES["python"], path)
