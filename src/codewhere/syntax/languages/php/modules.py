"""Where a PHP `include` leads. Classes and functions need no rule, as their full names find them."""

from posixpath import dirname, join, normpath

from codewhere.syntax.link_rules import Files, ImportTarget


def locate(files: Files, path: str, specifier: str) -> ImportTarget | None:
    """A specifier that starts with a dot is relative to the file. Others start at some folder above it."""
    folder = dirname(path)
    while True:
        if files.exists(found := normpath(join(folder, specifier))):
            return ImportTarget("path", found)
        if specifier.startswith("."):
            return None
        if not folder:
            return ImportTarget("outside", specifier)
        folder = dirname(folder)
