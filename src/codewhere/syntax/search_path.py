"""Where a language's search path is not known, an import means the nearest file that fits."""

from collections.abc import Callable
from itertools import takewhile
from posixpath import basename, dirname, join

from codewhere.syntax.link_rules import Files, ImportTarget, ModuleRules


def shared_folders(one: str, other: str) -> int:
    pairs = zip(one.split("/")[:-1], other.split("/")[:-1], strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


def ending_in(files: Files, *endings: str) -> list[str]:
    """Lists the paths whose last folders and name are one of these."""
    return [path for end in endings for path in files.named(basename(end)) if f"/{path}".endswith(f"/{end}")]


def nearest(importer: str, paths: list[str]) -> str | None:
    others = (path for path in paths if path != importer)
    return min(others, key=lambda path: (-shared_folders(importer, path), len(path)), default=None)


def file_above(files: Files, folder: str, *names: str) -> str | None:
    """Finds a file with one of these names in the folder, or else in the nearest folder above it."""
    while True:
        for name in names:
            if files.exists(path := join(folder, name)):
                return path
        if not folder:
            return None
        folder = dirname(folder)


def module_rules(locate: Callable[[Files, str, str], ImportTarget | None]) -> ModuleRules:
    """These suit a language that goes by name. Of several definitions with one name, none is certain."""
    return ModuleRules(locate=locate, closed_spaces=True, in_usual_build=lambda files, path: False)
