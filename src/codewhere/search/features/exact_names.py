"""Names that nothing declares, such as environment variables and keys, are sought letter for letter."""

import re

import numpy as np

from codewhere.index import terms
from codewhere.index.terms import Field
from codewhere.search.corpus import Floats
from codewhere.search.features.base import FeatureInputs
from codewhere.search.lexical import Matches
from codewhere.search.question import Question, TermKind

MAX_NAMES, MAX_READ = 2, 24


def contains_exact_name(
    inputs: FeatureInputs, question: Question, matches: Matches, counts: Floats, scores: Floats
) -> Floats:
    """Return 1 for each chunk that has such a name. `counts` are by field, chunk and group."""
    groups = {
        key: number for number, key in enumerate(zip(question.kinds.tolist(), question.labels, strict=True))
    }
    found = np.zeros(len(inputs.chunks))
    for name in question.names[-MAX_NAMES:]:
        spelled, joined = (
            groups.get((TermKind.EXACT_NAME, name)),
            groups.get((TermKind.COMPOUND, "".join(terms.parts(name)))),
        )
        if spelled is None or joined is None or matches.chunk_frequency[spelled]:
            continue
        containing = counts[Field.BODY, :, joined].nonzero()[0]  # They have it in some spelling.
        for at in containing[np.argsort(-scores[containing], kind="stable")[:MAX_READ]].tolist():
            if name in re.findall(r"\w+", inputs.corpus.text(inputs.chunks.item(at))):
                found[at] = 1
    return found
