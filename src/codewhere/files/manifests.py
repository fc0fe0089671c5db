"""Reads package managers' files. One that is missing, malformed or behind a link reads as empty."""

import os
from typing import TYPE_CHECKING, Any

from codewhere.files.read import path_parts, read_bytes
from codewhere.files.skips import Skipped

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

MAX_BYTES = 32 << 20


def entries(folder: str) -> dict[str, bool]:
    """Whether each name, in order, is a folder. A link is not."""
    try:
        with os.scandir(folder) as listing:
            return dict(
                sorted((e.name, e.is_dir(follow_symlinks=False)) for e in listing if is_plain(e.name))
            )
    except (OSError, ValueError):
        return {}


def is_plain(path: str) -> bool:
    """Whether a relative path stays below where it starts, and can be shown on one line."""
    try:
        return bool(path_parts(path)) and path.isprintable()
    except Skipped:
        return False


def subfolder(folder: str, path: str) -> str:
    """The folder at `path` below a real one, if no link and no `..` is on the way. Otherwise ""."""
    absolute = os.path.join(folder, *path.split("/"))
    return (
        absolute
        if is_plain(path) and os.path.isdir(absolute) and os.path.realpath(absolute) == absolute
        else ""
    )


def text(folder: str, path: str) -> str:
    try:
        return read_bytes(folder, path, MAX_BYTES).decode("utf-8-sig", errors="replace")
    except (Skipped, FileNotFoundError, ValueError):
        return ""


def json_value(folder: str, path: str) -> Any:
    import json

    try:
        return json.loads(text(folder, path))
    except (ValueError, RecursionError):
        return {}


def toml_value(folder: str, path: str) -> Any:
    import tomllib

    try:
        return tomllib.loads(text(folder, path))
    except (ValueError, RecursionError):
        return {}


def xml_value(folder: str, path: str) -> "Element":
    """The tags have no namespaces."""
    from xml.etree import ElementTree

    try:
        root = ElementTree.fromstring(read_bytes(folder, path, MAX_BYTES))
    except (Skipped, FileNotFoundError, ValueError, LookupError, ElementTree.ParseError):
        return ElementTree.Element("")
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def table(value: Any, *keys: str) -> dict[str, Any]:
    found = _at(value, keys)
    return found if isinstance(found, dict) else {}


def items(value: Any, *keys: str) -> list[Any]:
    found = _at(value, keys)
    return found if isinstance(found, list) else []


def string(value: Any, *keys: str) -> str:
    found = _at(value, keys)
    return found if isinstance(found, str) and found.isprintable() else ""


def _at(value: Any, keys: tuple[str, ...]) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
