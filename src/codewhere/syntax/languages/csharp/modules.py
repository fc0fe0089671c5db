"""How far C#'s `global using` reaches: over the folder of its file, which stands for the project."""

from posixpath import dirname

GLOBAL_USINGS = "global using"  # Global usings have this name in a folder's space.
# These are the spaces of a file's folder and of those above it.
FOLDERS = tuple("^" * steps for steps in range(1, 7))


def space(path: str, name: str) -> str:
    if not name.startswith("^"):
        return name
    folder = path.replace("/Properties/", "/")
    for _ in name:
        folder = dirname(folder)
    return "^" + folder.replace(".", "/")
