"""The prefixes that configuration files give to all the routes of a source file.

They are read while the graph is resolved, since a file's own facts must depend on nothing else.
"""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import Any

import msgspec.yaml

from codewhere.syntax.link_rules import Files
from codewhere.syntax.web_facts import UNKNOWN_PREFIX

SPRING, SYMFONY = "spring", "symfony"

_SPRING_FILES = ("application.properties", "application.yml", "application.yaml")
_CONTEXT_PATH = re.compile(
    r"""(?m)^[ \t]*(?:(?:server\.)?(?:servlet\.)?context-?[pP]ath|(?:spring\.)?webflux\.base-path)"""
    r"""[ \t]*[:=][ \t]*["']?([^\s"']*)"""
)
_WITH_DEFAULT = re.compile(r"\$\{[\w.-]+:([^{}]*)\}")
# Symfony loads them in this order.
_SYMFONY_FILES = ("config/routes/annotations.yaml", "config/routes/attributes.yaml", "config/routes.yaml")


def _spring(files: Files, path: str) -> str:
    module, is_source, _ = f"/{path}".rpartition("/src/main/")
    folder = f"{module}/src/main/resources".lstrip("/")
    return files.cached(_context_path, folder) if is_source else ""


def _context_path(files: Files, folder: str) -> str:
    """A property is taken to have its default. Which of several profiles runs is not known."""
    written = (
        each for name in _SPRING_FILES for each in _CONTEXT_PATH.findall(files.text(f"{folder}/{name}"))
    )
    return _only({_WITH_DEFAULT.sub(r"\1", each) for each in written})


def _symfony(files: Files, path: str) -> str:
    """A later import of a controller replaces an earlier one, unless it gives the routes other names."""
    for root in PurePosixPath(path).parents:
        if imports := [each for name in _SYMFONY_FILES for each in files.cached(_imports, str(root / name))]:
            by_names = {names: prefix for pattern, names, prefix in imports if fnmatchcase(path, pattern)}
            return _only(set(by_names.values()))
    return ""


def _imports(files: Files, path: str) -> list[tuple[str, str, str]]:
    """Lists the pattern of each import's files, with the prefixes of its routes' names and paths."""
    text = files.text(path)
    try:
        entries = msgspec.yaml.decode(text, type=dict[Any, dict[Any, Any] | None] | None) if text else None
    except (msgspec.DecodeError, RecursionError, ValueError):
        return [("*", "", UNKNOWN_PREFIX)] if re.search(r"\bprefix:", text) else []
    return [found for entry in (entries or {}).values() for found in _import(entry or {}, path)]


def _import(entry: Mapping[Any, Any], path: str) -> Iterator[tuple[str, str, str]]:
    resource, names, prefix = entry.get("resource"), entry.get("name_prefix"), entry.get("prefix") or ""
    resource = resource.get("path") if isinstance(resource, dict) else resource
    if isinstance(resource, str):
        place = posixpath.normpath(posixpath.join(posixpath.dirname(path), resource.replace("**/", "")))
        pattern = place if place.endswith(".php") else f"{place}/*"
        yield (
            "*" if resource == "routing.controllers" else pattern,
            names if isinstance(names, str) else "",
            prefix if isinstance(prefix, str) else UNKNOWN_PREFIX,  # Each locale may have its own.
        )


def _only(prefixes: set[str]) -> str:
    """A prefix is not known if there are several, or if it names a setting."""
    prefix = min(prefixes, default="")
    return UNKNOWN_PREFIX if len(prefixes) > 1 or re.search("[$%@]", prefix) else prefix.rstrip("/")


CONFIGURED_PREFIXES: Mapping[str, Callable[[Files, str], str]] = {SPRING: _spring, SYMFONY: _symfony}
