"""What the first stage's best chunks refer to: a helper or a constant inherits its user's score.

This goes by names alone and not by the call graph, so that ranking never waits for the graph.
"""

from functools import lru_cache

import numpy as np

from codewhere.index import terms
from codewhere.index.terms import FIELD_SHIFT, WORD_BYTES, Field
from codewhere.search.corpus import Corpus, Floats

# A name with more definitions than this, in other files, does not say which is meant.
MAX_DEFINITIONS = 3
_CALL_BYTES = WORD_BYTES[:40] + b"(" + WORD_BYTES[41:]  # a bracket marks a plain word as a name
_DEFINES = Field.DEFINES << FIELD_SHIFT


@lru_cache(maxsize=1 << 16)
def _definition_term(run: bytes) -> int:
    """0 for a short or plain word, which is more likely English or a local variable."""
    name = run.decode(errors="replace")
    is_plain = name.isalpha() and name[1:].islower()
    return 0 if len(name) < 4 or is_plain else terms.name_code(name.removesuffix("(")) | _DEFINES


def _names_used(text: str) -> set[int]:
    runs = text.encode().translate(_CALL_BYTES).replace(b"(", b"( ").split()
    return set(map(_definition_term, set(runs))) - {0}


def inherited_scores(corpus: Corpus, users: list[int], scores: Floats) -> dict[int, float]:
    """For each chunk that defines a name which these chunks use, a share of their scores."""
    names = [_names_used(corpus.text(user)) for user in users]
    starts = np.array([term for some in names for term in some], dtype=np.uint64)
    found = corpus.postings(starts)
    user = np.arange(len(users)).repeat([len(some) for some in names])[found.term]
    user_chunk = np.array(users, dtype=np.intp)[user]
    is_local = corpus.file_of[found.chunk] == corpus.file_of[user_chunk]
    local = np.bincount(found.term[is_local], minlength=len(starts))[found.term]
    rivals = np.where(local, local, np.bincount(found.term, minlength=len(starts))[found.term])
    kept = (is_local | (local == 0)) & (rivals <= MAX_DEFINITIONS) & (found.chunk != user_chunk)
    shares = (scores / scores.max(initial=1e-9))[user[kept]] ** 2 / np.sqrt(rivals[kept])
    links = sorted(zip(user[kept].tolist(), found.chunk[kept].tolist(), shares.tolist(), strict=True))
    inherited: dict[int, float] = {}
    for (_, chunk), share in {link[:2]: link[2] for link in links}.items():  # each pair's strongest link
        inherited[chunk] = inherited.get(chunk, 0) + share
    return inherited
