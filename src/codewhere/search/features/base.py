"""All features are computed from these inputs."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from codewhere.search.corpus import Corpus, Floats, Numbers
from codewhere.syntax.facts import KINDS

# A feature has a value for each candidate, or one that holds for them all.
Features = dict[str, Floats | float]

TINY = 1e-9


class FeatureInputs(NamedTuple):
    corpus: Corpus
    chunks: Numbers
    files: Numbers  # Each of the chunks' files is listed once.
    file_row: Numbers  # This gives the position of each chunk's file in `files`.
    filename_lengths: Numbers  # This and the next two have a value for each file.
    mentions: Numbers
    depths: Numbers

    def column(self, name: str) -> NDArray[Any]:
        return self.corpus.column(name)[self.chunks]


def kind_table(*kinds: str) -> Floats:
    """Index it with chunks' kinds to get 1 for these kinds and 0 for others."""
    table = np.zeros(256)
    table[[KINDS.index(kind) for kind in kinds]] = 1
    return table
