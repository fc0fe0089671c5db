"""A helper or a constant gets a share of the score of the best chunks that refer to it.

This goes by names alone and not by the call graph, so that ranking never waits for the graph.
"""

from functools import lru_cache

import numpy as np

from codewhere.index import terms
from codewhere.index.terms import FIELD_SHIFT, WORD_BYTES, Field
from codewhere.search.corpus import Corpus, Floats

# A name with more definitions than this, in other files, does not say which is meant.
MAX_DEFINITIONS = 3
_CALL_BYTES = WORD_BYTES[:40] + b"(" + WORD_BYTES[41:]  # A bracket marks a plain word as a name.
_DEFINES = Field.DEFINES << FIELD_SHIFT


@lru_cache(maxsize=1 << 16)
def _definition_term(word: bytes) -> int:
    """Return 0 for a short or plain word, which is more likely English or a local variable."""
    name = word.decode(errors="replace")
    is_plain = name.isalpha() and name[1:].islower()
    return 0 if len(name) < 4 or is_plain else terms.name_code(name.removesuffix("(")) | _DEFINES


def _names_used(text: str) -> set[int]:
    words = text.encode().translate(_CALL_BYTES).replace(b"(", b"( ").split()
    return set(map(_definition_term, set(words))) - {0}


def reference_scores(corpus: Corpus, referrers: list[int], scores: Floats) -> dict[int, float]:
    """Give each chunk that defines a name which the referrers use a share of their scores."""
    names = [_names_used(corpus.text(referrer)) for referrer in referrers]
    starts = np.array([term for some in names for term in some], dtype=np.uint64)
    found = corpus.postings(starts)
    referrer = np.arange(len(referrers)).repeat([len(some) for some in names])[found.term]
    referrer_chunk = np.array(referrers, dtype=np.intp)[referrer]
    is_local = corpus.file_of[found.chunk] == corpus.file_of[referrer_chunk]
    local = np.bincount(found.term[is_local], minlength=len(starts))[found.term]
    definitions = np.where(local, local, np.bincount(found.term, minlength=len(starts))[found.term])
    kept = (is_local | (local == 0)) & (definitions <= MAX_DEFINITIONS) & (found.chunk != referrer_chunk)
    shares = (scores / scores.max(initial=1e-9))[referrer[kept]] ** 2 / np.sqrt(definitions[kept])
    links = sorted(zip(referrer[kept].tolist(), found.chunk[kept].tolist(), shares.tolist(), strict=True))
    referenced: dict[int, float] = {}
    for (_, chunk), share in {link[:2]: link[2] for link in links}.items():  # A pair counts once.
        referenced[chunk] = referenced.get(chunk, 0) + share
    return referenced
