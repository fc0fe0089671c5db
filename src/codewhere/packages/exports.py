"""The names under which other code imports a package or a repository, by the rules of its ecosystem."""

import posixpath
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from codewhere.files.manifests import json_value, string, subfolder, toml_value
from codewhere.packages import cargo, go, npm
from codewhere.packages.package import Package

# A name that is imported need not spell these folders and files of the path to its definition.
IMPLIED_STEPS = ("", "src", "__init__", "index", "lib", "mod")


class Ecosystem(NamedTuple):
    languages: tuple[str, ...]
    # A package's own code begins full names with this.
    self_prefix: str = ""
    # Without re-exports, an imported name spells the very folder of its definition.
    has_re_exports: bool = True
    # One source file is often published in several built forms, which share its stem.
    has_built_copies: bool = False
    # A module can export what it builds inside a function.
    has_computed_exports: bool = False
    # Files with this in their names declare types, and are shown in preference to other forms.
    declaration_mark: str | None = None
    # Given the root and a package's prefix, it yields the files that importing the package alone may load.
    entry_files: Callable[[str, str], Iterable[str]] = lambda root, prefix: ()


def _npm_entry_files(root: str, prefix: str) -> Iterator[str]:
    manifest = json_value(root, prefix + npm.MANIFEST)
    entries = [string(manifest, *keys) for keys in (["types"], ["exports", "types"], ["exports"], ["main"])]
    for entry in filter(None, (*entries, "index")):
        for ending in ("", ".d.ts", ".js", "/index.js"):
            yield posixpath.normpath(prefix + entry + ending)


ECOSYSTEMS = {
    "npm": Ecosystem(
        ("javascript", "typescript", "tsx", "vue", "svelte"),
        has_built_copies=True,
        has_computed_exports=True,
        declaration_mark=".d.",
        entry_files=_npm_entry_files,
    ),
    "python": Ecosystem(("python",)),
    "go": Ecosystem(("go",), has_re_exports=False),
    "cargo": Ecosystem(("rust",), self_prefix="crate::"),
}
# In these, each file declares its own package. Ruby's files do not, so calls into gems are not linked.
_DECLARING_LANGUAGES = {"maven": ("java", "kotlin"), "nuget": ("csharp",), "gem": ()}


class Export(NamedTuple):
    module: str  # It is empty for languages in which each file declares its own package.
    ecosystem: Ecosystem
    prefix: str = ""  # The paths of its files begin with this.

    def covers(self, full_name: str, language: str) -> bool:
        """Whether a name that a file in this language imports may lie in it."""
        rest = full_name.removeprefix(self.module)
        is_within = not self.module or (rest != full_name and rest[:1] in ("", ".", "/", ":"))
        return is_within and language in self.ecosystem.languages


def of_package(package: Package) -> list[Export]:
    if package.type not in ECOSYSTEMS:
        return [Export("", Ecosystem(_DECLARING_LANGUAGES.get(package.type, ("php",))))]
    return [
        Export(module, ECOSYSTEMS[package.type], module.replace(".", "/") if package.type == "python" else "")
        for module in package.modules or (package.name,)
    ]


def of_repository(root: str, paths: Iterable[str]) -> list[Export]:
    """Reads the manifests and the Python packages among a repository's files."""
    declared = [Export("", Ecosystem((language,))) for language in ("php", "java", "csharp")]
    return [*declared, *(export for export in _exports(root, set(paths)) if export.module)]


def _exports(root: str, paths: set[str]) -> Iterator[Export]:
    for path in sorted(paths):
        folder, name = posixpath.split(path)
        prefix = folder and folder + "/"
        if name == npm.MANIFEST:
            yield Export(string(json_value(root, path), "name"), ECOSYSTEMS["npm"], prefix)
        elif name == cargo.MANIFEST:
            crate = string(toml_value(root, path), "package", "name")
            yield Export(crate.replace("-", "_"), ECOSYSTEMS["cargo"], prefix)
        elif name == go.MANIFEST and (place := subfolder(root, folder) if folder else root):
            yield Export(go.module_of(place), ECOSYSTEMS["go"], prefix)
        elif name == "__init__.py" and posixpath.join(posixpath.dirname(folder), name) not in paths:
            yield Export(posixpath.basename(folder), ECOSYSTEMS["python"], prefix)
        elif name.endswith(".py") and folder in ("", "src") and f"{prefix}__init__.py" not in paths:
            yield Export(name.removesuffix(".py"), ECOSYSTEMS["python"], path)
