"""Narrowing a search by path, language and kind."""

import re
from difflib import get_close_matches
from fnmatch import translate
from typing import NamedTuple

import numpy as np

from codewhere.errors import CodewhereError
from codewhere.search.corpus import Corpus, Mask
from codewhere.syntax.detect import known_languages, languages_named
from codewhere.syntax.facts import KINDS

# A word that users give for a kind, and the kinds that they mean by it.
_WIDER_KINDS = {
    "function": ("function", "method"),
    "class": ("class", "struct", "object"),
    "interface": ("interface", "trait"),
    "type": ("type", "class", "struct", "enum", "interface", "trait"),
    "module": ("module", "namespace"),
}


class Filters(NamedTuple):
    """Each is a list with commas between, in any letter case."""

    path: str = ""
    language: str = ""
    kind: str = ""


def _items(text: str) -> list[str]:
    return [item.strip() for item in re.split(r",(?![^{]*})", text.lower()) if item.strip()]


def _unknown(what: str, word: str, known: list[str]) -> CodewhereError:
    near = get_close_matches(word, known, n=3)
    hint = f"Did you mean {' or '.join(near)}?" if near else f"Use one of: {', '.join(known)}."
    return CodewhereError(f"unknown_{what}", f"There is no {what} {word[:40]!r}.", hint)


def languages_in(text: str) -> set[str]:
    for word in _items(text):
        if not languages_named(word):
            raise _unknown("language", word, known_languages())
    return {language for word in _items(text) for language in languages_named(word)}


def kinds_in(text: str) -> set[str]:
    for word in _items(text):
        if word not in KINDS:
            raise _unknown("kind", word, list(KINDS))
    return {kind for word in _items(text) for kind in _WIDER_KINDS.get(word, (word,))}


def allowed_chunks(corpus: Corpus, filters: Filters) -> Mask:
    if not any(filters):
        return corpus.alive
    remembered = corpus.cache.get(Filters)
    if remembered and remembered[0] == filters:
        return remembered[1]
    files = corpus.file_alive.copy()
    if languages := languages_in(filters.language):
        files &= np.array([entry.language in languages for entry in corpus.entries], dtype=bool)
    if filters.path:
        paths = [entry.path for entry in corpus.entries]
        files &= passing(filters.path, paths + corpus.other_paths())[: len(paths)]
    allowed = files.repeat(corpus.chunk_counts)
    if kinds := kinds_in(filters.kind):
        bits = sum(1 << KINDS.index(kind) for kind in kinds)
        own = np.isin(corpus.column("kind"), [KINDS.index(kind) for kind in kinds])
        among_others = (corpus.column("kind") >= len(KINDS)) & (corpus.column("kinds") & bits != 0)
        allowed &= own | among_others
    corpus.cache[Filters] = filters, allowed
    return allowed


def passing(path_filter: str, paths: list[str]) -> Mask:
    """Which of the paths pass a filter."""
    patterns, paths = _items(path_filter), [f"/{path.lower()}" for path in paths]
    wanted = [_matching(pattern, paths) for pattern in patterns if not pattern.startswith("!")]
    unwanted = [_matching(pattern[1:], paths) for pattern in patterns if pattern.startswith("!")]
    return np.any(wanted or [np.ones(len(paths), dtype=bool)], axis=0) & ~np.any(unwanted, axis=0)


def _matching(pattern: str, paths: list[str]) -> Mask:
    """As a folder or file from the root if there is one, else as a substring, else as a glob."""
    pattern = pattern.replace("\\", "/").removeprefix("./")
    whole = "/" + pattern.strip("/") if pattern.strip("./") else ""
    found = [path == whole or path.startswith(whole + "/") for path in paths]
    if not any(found):
        found = [pattern in path for path in paths]
    if not any(found):
        globs = [translate("*/" + glob.lstrip("/")) for glob in _plain_globs(pattern)]
        matches = re.compile("|".join(globs)).match
        found = [bool(matches(path)) for path in paths]
    return np.array(found, dtype=bool)


def _plain_globs(pattern: str) -> list[str]:
    """Spell out what fnmatch lacks: `{a,b}`, `**/` standing for no folder, and a folder's contents."""
    globs = [pattern]
    for _ in range(3):
        globs = [
            glob[: braces.start()] + choice + glob[braces.end() :] if braces else glob
            for glob in globs
            for braces in [re.search(r"{([^{}]*)}", glob)]
            for choice in (braces[1].split(",")[:10] if braces else [""])
        ]
    globs += [glob.replace("**/", "") for glob in globs]
    return list(dict.fromkeys(globs + [glob.rstrip("/") + "/*" for glob in globs]))
