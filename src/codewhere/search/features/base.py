"""What all features are computed over."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from codewhere.search.corpus import Corpus, Floats, Numbers
from codewhere.syntax.facts import KINDS

# By name: a value for each candidate, or one that holds for them all.
Features = dict[str, Floats | float]

TINY = 1e-9


class FeatureInputs(NamedTuple):
    corpus: Corpus
    chunks: Numbers
    files: Numbers  # each once
    slot: Numbers  # by chunk: its file's position in `files`
    title_lengths: Numbers  # by file, as are the next two
    mentions: Numbers
    depths: Numbers

    def column(self, name: str) -> NDArray[Any]:
        return self.corpus.column(name)[self.chunks]


def kind_table(*kinds: str) -> Floats:
    """Index it with chunks' kinds to get 1 for these kinds and 0 for others."""
    table = np.zeros(256)
    table[[KINDS.index(kind) for kind in kinds]] = 1
    return table
