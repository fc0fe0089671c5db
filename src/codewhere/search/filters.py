"""Filters narrow a search by path, language and kind."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np

from codewhere.errors import CodewhereError
from codewhere.index.snapshot import ReadableSnapshot
from codewhere.search.corpus import Corpus, Mask
from codewhere.search.paths import PathFilter, Tree, items_of
from codewhere.syntax.detect import known_languages, languages_named
from codewhere.syntax.facts import KINDS

# Users mean several kinds by each of these words.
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
    return items_of(text.lower())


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
        passed = path_filter(corpus, filters.path).passed
        places = (
            (number, entry.path)
            for number, snapshot in enumerate(corpus.snapshots)
            for segment in snapshot.segments
            for entry in segment.entries
        )
        files &= np.array([place in passed for place in places], dtype=bool)
    allowed = files.repeat(corpus.chunk_counts)
    if kinds := kinds_in(filters.kind):
        bits = sum(1 << KINDS.index(kind) for kind in kinds)
        own = np.isin(corpus.column("kind"), [KINDS.index(kind) for kind in kinds])
        among_others = (corpus.column("kind") >= len(KINDS)) & (corpus.column("kinds") & bits != 0)
        if "route" in kinds:  # A route that a decorator declares has the chunk of its handler.
            own |= corpus.column("kinds") & 1 << KINDS.index("route") != 0
        allowed &= own | among_others
    corpus.cache[Filters] = filters, allowed
    return allowed


def path_filter(corpus: Corpus, text: str) -> PathFilter:
    """Its trees are the corpus's snapshots, with all files of those that are published."""
    remembered: tuple[str, PathFilter] | None = corpus.cache.get(PathFilter)
    if not remembered or remembered[0] != text:
        remembered = corpus.cache[PathFilter] = text, path_filter_over(corpus.snapshots, text)
    return remembered[1]


def path_filter_over(snapshots: Sequence[ReadableSnapshot], text: str) -> PathFilter:
    trees = [Tree(each.base, (entry.path for entry in each.entries())) for each in snapshots]
    return PathFilter(text, trees)
