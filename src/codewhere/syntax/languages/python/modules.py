"""Where a Python import leads."""

import re
import sys
from posixpath import basename, dirname, join, normpath

from codewhere.syntax.link_rules import Files, ImportTarget

_ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")
_MANIFESTS = (
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "Pipfile",
    "requirements.txt",
    "requirements-dev.txt",
)
_ROOT_SETTERS = ("conftest.py", "manage.py", "pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini")
_SYS_PATH = re.compile(r"^\s*sys\.path\.(?:insert|append)\((.*)", re.MULTILINE)
_PYTHONPATH = re.compile(r"^pythonpath\s*=\s*(\[[^]]*|.*)", re.MULTILINE)


def locate(files: Files, path: str, specifier: str) -> ImportTarget | None:
    name = specifier.lstrip(".")
    folder = dirname(path)
    if dots := len(specifier) - len(name):
        for _ in range(dots - 1):
            folder = dirname(folder)
        found = files.cached(_module_at, join(folder, *name.split(".")) if name else folder)
        return None if found is None else ImportTarget("path", found)
    return files.cached(_absolute, folder, name)


def submodule(files: Files, path: str, name: str) -> str | None:
    if basename(path).startswith("__init__."):
        return _module_at(files, join(dirname(path), name))
    return None if path.endswith(_ENDINGS) else _module_at(files, join(path, name))


def _module_at(files: Files, stem: str) -> str | None:
    """Returns a module's file, or the folder of a package that has no `__init__`."""
    for ending in _ENDINGS:
        if files.exists(path := (stem + ending).lstrip("/")):
            return path
    return stem if files.is_folder(stem) else None


def _absolute(files: Files, folder: str, name: str) -> ImportTarget | None:
    top, *rest = name.split(".")
    if top in sys.stdlib_module_names:
        return ImportTarget("outside", name)
    if top == files.root_name and files.exists("__init__.py"):
        inner = files.cached(_module_at, "/".join(rest))
        return None if inner is None else ImportTarget("path", inner)
    unmarked = None  # A mere folder of that name counts only if it holds the module.
    for root in files.cached(_import_roots, folder):
        found = files.cached(_module_at, join(root, top))
        if found is None:
            continue
        inner = files.cached(_module_at, join(root, top, *rest)) if rest else found
        if inner is not None and inner.endswith(_ENDINGS):
            return ImportTarget("path", inner)
        unmarked = unmarked or inner
    packages = files.cached(_top_packages).get(top, ())
    if len(packages) == 1:
        inner = files.cached(_module_at, join(packages[0], *rest))
        return None if inner is None else ImportTarget("path", inner)
    if unmarked:
        return ImportTarget("path", unmarked)
    if packages:
        return None
    # A library may share its name with some module here, and then the dependencies tell which is meant.
    if top not in files.cached(_package_names) and not files.named(f"{top}.py"):
        return ImportTarget("outside", name)
    return ImportTarget("outside" if top.lower() in files.cached(_dependencies) else "unplaced", name)


def _package_names(files: Files) -> set[str]:
    return {part for path in files.named("__init__.py") for part in dirname(path).split("/")}


def _dependencies(files: Files) -> set[str]:
    """Returns the words that start a line or a string in a manifest, as requirements do."""
    texts = (files.text(path) for name in _MANIFESTS for path in files.named(name))
    words = (word for text in texts for word in re.findall(r"""(?m)(?:^\s*|["'])([\w-]+)(?![\w/.-])""", text))
    return {word.lower().replace("-", "_") for word in words}


def _added_roots(files: Files, folder: str) -> list[str]:
    """Returns what this folder's settings of pytest, and plain changes to `sys.path`, make importable."""
    relative: list[str] = []
    for text in (files.text(path) for name in _ROOT_SETTERS if files.exists(path := join(folder, name))):
        relative += ("/".join(re.findall(r"""["']([^"']*)["']""", call)) for call in _SYS_PATH.findall(text))
        relative += (path for paths in _PYTHONPATH.findall(text) for path in re.findall(r"[\w./-]+", paths))
    # Code often climbs out of its own folder first, in ways that are not read.
    roots = (normpath(join(start, path)) for path in relative if path for start in (folder, dirname(folder)))
    return [root for root in roots if files.is_folder(root)]


def _import_roots(files: Files, folder: str) -> tuple[str, ...]:
    """Returns the folders above a file that are not packages, and their `src`, and then added roots."""
    roots, added = [], []
    while True:
        added += files.cached(_added_roots, folder)
        if not files.exists(join(folder, "__init__.py")):
            roots += [root for root in (folder, join(folder, "src")) if files.is_folder(root)]
        if not folder:
            return (*roots, *added)
        folder = dirname(folder)


def _top_packages(files: Files) -> dict[str, list[str]]:
    """Returns the packages of the projects in a repository, which may import each other once installed."""
    projects = {dirname(path) for name in ("pyproject.toml", "setup.py") for path in files.named(name)}
    roots = {root for project in projects for root in (project, join(project, "src"), join(project, "lib"))}
    packages: dict[str, list[str]] = {}
    for folder in map(dirname, files.named("__init__.py")):
        if folder and dirname(folder) in roots:
            packages.setdefault(basename(folder), []).append(folder)
    return packages
