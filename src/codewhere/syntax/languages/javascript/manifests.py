"""What tsconfig.json and package.json say about imports. Either may hold anything."""

from collections.abc import Iterator
from posixpath import dirname, join, normpath
from typing import Any, NamedTuple

from codewhere.syntax.link_rules import Files

_MAX_CONFIGS = 16
_MAX_CONDITIONS = 40


class Aliases(NamedTuple):
    base_url: str | None
    paths: dict[str, list[str]]  # It maps patterns to paths from the root.


def inside(folder: str, relative: str) -> str:
    path = normpath(join(folder, relative))
    return "" if path == "." else path


def manifest(files: Files, path: str) -> dict[str, Any]:
    import pyjson5

    try:
        return _table(pyjson5.decode(files.text(path) or "{}"))
    except pyjson5.Json5Exception:
        return {}


def workspace(files: Files) -> dict[str, str]:
    """Returns the folder of each package, by name. Of two with one name, that nearest the root wins."""
    folders: dict[str, str] = {}
    for path in sorted(files.named("package.json"), key=lambda path: path.count("/")):
        name = files.cached(manifest, path).get("name")
        if isinstance(name, str):
            folders.setdefault(name, dirname(path))
    return folders


def dependencies(files: Files) -> set[str]:
    """Returns the packages that any package.json depends on, but for those of the workspace itself."""
    return {
        name.removeprefix("@types/")
        for path in files.named("package.json")
        for key, table in files.cached(manifest, path).items()
        if key.lower().endswith("dependencies")
        for name in _table(table)
    } - files.cached(workspace).keys()


def split_package(specifier: str) -> tuple[str, str]:
    parts = specifier.split("/")
    count = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:count]), "/".join(parts[count:])


def aliases(files: Files, config: str) -> Aliases:
    """Returns the aliases of a file with what it extends, and then of the projects that it refers to."""
    base_url: str | None = None
    patterns: dict[str, Any] | None = None
    patterns_folder = ""
    queue = [config]
    for path in queue:
        settings, folder = files.cached(manifest, path), dirname(path)
        options = _table(settings.get("compilerOptions"))
        if base_url is None and isinstance(options.get("baseUrl"), str):
            base_url = inside(folder, options["baseUrl"])
        if patterns is None and "paths" in options:
            patterns, patterns_folder = _table(options["paths"]), folder
        further = [
            _extended(files, folder, name) for name in reversed(list(strings(settings.get("extends"))))
        ]
        references = (inside(folder, name) for name in strings(settings.get("references")))
        further += [name for name in references if dirname(name) == folder and name.endswith(".json")]
        queue += [name for name in further if name not in queue][: _MAX_CONFIGS - len(queue)]
    start = patterns_folder if base_url is None else base_url
    paths = {
        pattern: [
            inside(dirname(config), target.replace("${configDir}", "."))
            if target.startswith("${configDir}")
            else inside(start, target)
            for target in strings(targets)
        ]
        for pattern, targets in (patterns or {}).items()
    }
    return Aliases(base_url, paths)


def _extended(files: Files, folder: str, name: str) -> str:
    if not name.startswith("."):
        package, rest = split_package(name)
        folder, name = files.cached(workspace).get(package, package), rest or "tsconfig.json"
    path = inside(folder, name)
    return path if path.endswith(".json") else f"{path}.json"


def matching(table: object, specifier: str) -> list[str]:
    """Returns the targets of the key that fits best, with what its `*` stands for put in."""
    patterns = _table(table)
    if specifier in patterns:
        return list(strings(patterns[specifier]))
    for pattern in sorted(patterns, key=lambda pattern: -pattern.find("*")):
        head, star, tail = pattern.partition("*")
        if star and specifier.startswith(head) and specifier[len(head) :].endswith(tail):
            middle = specifier[len(head) : len(specifier) - len(tail)]
            return [target.replace("*", middle) for target in strings(patterns[pattern])]
    return []


def strings(value: object) -> Iterator[str]:
    """Returns the strings in a value, in order, as in a list of targets or a table of conditions."""
    stack = [value]
    for _ in range(_MAX_CONDITIONS):
        if not stack:
            return
        match stack.pop():
            case str() as text:
                yield text
            case list() as items:
                stack += reversed(items)
            case dict() as table:
                stack += reversed(table.values())


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
