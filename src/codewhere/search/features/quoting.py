"""Names that nothing declares, such as environment variables and keys, are sought letter for letter."""

import re

import numpy as np

from codewhere.index import terms
from codewhere.index.terms import Field
from codewhere.search.corpus import Floats
from codewhere.search.features.base import FeatureInputs
from codewhere.search.lexical import Matches
from codewhere.search.question import Kind, Question

MAX_NAMES, MAX_READ = 2, 24


def quoting(
    subjects: FeatureInputs, question: Question, matches: Matches, counts: Floats, scores: Floats
) -> Floats:
    """1 for the chunks that have such a name just so. `counts` are by field, chunk and group."""
    groups = {
        key: number for number, key in enumerate(zip(question.kinds.tolist(), question.labels, strict=True))
    }
    found = np.zeros(len(subjects.chunks))
    for name in question.names[-MAX_NAMES:]:
        spelled, joined = (
            groups.get((Kind.SPELLED, name)),
            groups.get((Kind.COMPOUND, "".join(terms.parts(name)))),
        )
        if spelled is None or joined is None or matches.spread[spelled]:
            continue
        holders = counts[Field.BODY, :, joined].nonzero()[0]  # of the name, however it is spelled
        for at in holders[np.argsort(-scores[holders], kind="stable")[:MAX_READ]].tolist():
            if name in re.findall(r"\w+", subjects.corpus.text(subjects.chunks.item(at))):
                found[at] = 1
    return found
