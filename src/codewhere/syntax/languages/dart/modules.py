"""Where Dart's imports lead: to a file beside the importer, or into the `lib` folder of a package."""

import re
from posixpath import dirname, join, normpath

from codewhere.syntax.link_rules import Files, ImportTarget

LIBRARY_AT = "library at "  # The path of a library follows, as seen from the file, or nothing for its own.

_PACKAGE_NAME = re.compile(r"""^name:\s*['"]?(\w+)""", re.MULTILINE)


def space(path: str, name: str) -> str:
    if not name.startswith(LIBRARY_AT):
        return name
    written = name.removeprefix(LIBRARY_AT)
    return LIBRARY_AT + (normpath(join(dirname(path), written)) if written else path).replace(".", ":")


def _packages(files: Files) -> dict[str, list[str]]:
    """Lists the folders of the packages that have each name."""
    folders: dict[str, list[str]] = {}
    for manifest in files.named("pubspec.yaml"):
        if name := _PACKAGE_NAME.search(files.text(manifest).removeprefix("\ufeff")):
            folders.setdefault(name[1], []).append(dirname(manifest))
    return folders


def locate(files: Files, path: str, specifier: str) -> ImportTarget | None:
    if specifier.startswith("package:"):
        package, _, inner = specifier.removeprefix("package:").partition("/")
        folders = files.cached(_packages).get(package)
        if not folders:
            return ImportTarget("outside", package)
        around = [folder for folder in folders if path.startswith(join(folder, ""))]
        target = join(max(around, key=len) if around else folders[0], "lib", inner)
    elif specifier.endswith(".dart"):
        target = normpath(join(dirname(path), specifier))
    else:
        return ImportTarget("outside", specifier)
    return ImportTarget("path", target) if files.exists(target) else None
