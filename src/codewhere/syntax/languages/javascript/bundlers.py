"""The aliases in bundlers' configurations. Those are code that is never run, so only plain data is read."""

import re
from itertools import pairwise
from posixpath import dirname, join

from codewhere.syntax.languages.javascript.manifests import inside
from codewhere.syntax.link_rules import Files

_TOOLS = ("vite", "vitest", "webpack", "rspack", "svelte", "nuxt", "astro", "rollup", "vue", "craco", "babel")
_NAMES = [f"{tool}.config.{ending}" for tool in _TOOLS for ending in ("js", "ts", "mjs", "cjs", "mts")]
_STRING = r"""["'`]([^"'`\n]*)["'`]"""
_TOKEN = re.compile(rf"{_STRING}|//[^\n]*|([\w$]+|[][(){{}},:])")
_TABLE = re.compile(r"""\b(?:alias|entries)["']?\s*[:=]\s*(?=[{\[])""")
_MAX_TABLES = 8


def aliases(files: Files, folder: str) -> dict[str, list[str]]:
    """Returns those of the configurations in a folder, as patterns with paths from the root."""
    found: dict[str, list[str]] = {}
    for text in (files.text(path) for name in _NAMES if files.exists(path := join(folder, name))):
        for table in list(_TABLE.finditer(text))[:_MAX_TABLES]:
            for name, pieces in _pairs(text, table.end()):
                name = name.removesuffix("$").removesuffix("*").rstrip("/")
                target = inside(
                    folder, "/".join(pieces).replace("${__dirname}", "").removesuffix("*").lstrip("/")
                )
                found.setdefault(name, []).append(target)
                found.setdefault(f"{name}/*", []).append(join(target, "*"))
    return found


def nearest_aliases(files: Files, folder: str) -> dict[str, list[str]]:
    while not (found := files.cached(aliases, folder)) and folder:
        folder = dirname(folder)
    return found


def _pairs(text: str, start: int) -> list[tuple[str, list[str]]]:
    """Reads `{ name: value }` or `[{ find: name, replacement: value }]`. A value is the strings in it."""
    entries: list[tuple[str, list[str]]] = []
    depth, key_depth, previous = 0, 1 if text[start] == "{" else 2, ""
    strings: list[str] | None = None
    for token in _TOKEN.finditer(text, start):
        string, mark = token.groups()
        depth += (mark in ("(", "[", "{")) - (mark in (")", "]", "}"))
        if not depth:
            break
        if depth == key_depth and mark == ":" and strings is None:
            entries.append((previous, strings := []))
        elif depth <= key_depth and mark == ",":
            strings = None
        elif string is not None and strings is not None:
            strings.append(string)
        previous = string or mark or previous
    if key_depth == 2:
        entries = [
            (find[0], replacement)
            for (key, find), (_, replacement) in pairwise(entries)
            if key == "find" and find
        ]
    return [(name, pieces) for name, pieces in entries if pieces]
