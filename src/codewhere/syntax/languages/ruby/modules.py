"""Where a `require` leads, and which of the files that open a class is its home."""

from posixpath import basename, dirname, join, normpath

from codewhere.syntax.link_rules import Files, ImportTarget
from codewhere.syntax.search_path import ending_in, nearest, shared_folders

_TEST_FOLDERS = frozenset(("test", "tests", "spec", "features"))
_LOAD_FOLDERS = _TEST_FOLDERS | {"lib", ""}


def locate(files: Files, path: str, specifier: str) -> ImportTarget | None:
    """A specifier that starts with a dot is relative to the file. Others start at the usual load path."""
    wanted = specifier if specifier.endswith(".rb") else f"{specifier}.rb"
    if specifier.startswith("."):
        found = normpath(join(dirname(path), wanted))
        return ImportTarget("path", found) if files.exists(found) else None
    candidates = [
        one
        for one in ending_in(files, wanted)
        if basename(one.removesuffix(wanted).rstrip("/")) in _LOAD_FOLDERS
        and (_is_test(path) or not _is_test(one))
    ]
    loaded = nearest(path, candidates)
    return ImportTarget("path", loaded) if loaded else ImportTarget("outside", specifier)


def home_rank(viewer: str, path: str, name: str) -> tuple[int, ...]:
    """Autoloaders expect `CartItem` in `cart_item.rb`. Failing that, the nearest file is the likeliest."""
    is_named_after = basename(path).removesuffix(".rb").replace("_", "") == name.replace("_", "").lower()
    is_out_of_reach = _is_test(path) and not _is_test(viewer)
    return is_out_of_reach, not is_named_after, -shared_folders(viewer, path), len(path)


def is_shipped(files: Files, path: str) -> bool:
    """What a test redefines holds only while that test runs."""
    return not _is_test(path)


def _is_test(path: str) -> bool:
    folders = path.split("/")[:-1]
    return not _TEST_FOLDERS.isdisjoint(folders[: folders.index("lib")] if "lib" in folders else folders)
