"""What the first stage's best chunks refer to: a helper or a constant inherits its user's score.

This goes by names alone and not by the call graph, so that ranking never waits for the graph.
"""

import re
from functools import lru_cache

import numpy as np

from codewhere.index import terms
from codewhere.index.terms import FIELD_SHIFT, Field
from codewhere.search.corpus import Corpus, Floats, Numbers

# A name with more definitions than this, in other files, does not say which is meant.
MAX_DEFINITIONS = 3
_NAME = re.compile(r"\b[A-Za-z_]\w{3,}(?=\()|\b[A-Za-z]+_\w+|\b[a-z]+[A-Z]\w+|\b[A-Z]{4,}\b")
_DEFINES = Field.DEFINES << FIELD_SHIFT

_name_code = lru_cache(maxsize=1 << 15)(terms.name_code)


def referred_to(corpus: Corpus, users: list[int]) -> tuple[Numbers, Numbers, Floats]:
    """Parallel arrays: a position in `users`, a chunk that defines a name it uses, and how sure that is."""
    names = [set(_NAME.findall(corpus.text(user))) for user in users]
    starts = np.array([_name_code(name) | _DEFINES for some in names for name in some], dtype=np.uint64)
    found = corpus.postings(np.stack([starts, starts + (1 << FIELD_SHIFT)], axis=1).ravel())
    user = np.arange(len(users)).repeat([len(some) for some in names])[found.asked]
    user_chunk = np.array(users, dtype=np.intp)[user]
    is_local = corpus.file_of[found.chunk] == corpus.file_of[user_chunk]
    local = np.bincount(found.asked[is_local], minlength=len(starts))[found.asked]
    rivals = np.where(local, local, np.bincount(found.asked, minlength=len(starts))[found.asked])
    kept = (is_local | (local == 0)) & (rivals <= MAX_DEFINITIONS) & (found.chunk != user_chunk)
    return user[kept], found.chunk[kept], 1 / np.sqrt(rivals[kept])
