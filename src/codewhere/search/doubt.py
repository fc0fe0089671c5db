"""Whether the repository probably has no answer, so that an agent does not invent one."""

import numpy as np

from codewhere.index.terms import Field
from codewhere.search.corpus import Floats
from codewhere.search.features import Features
from codewhere.search.lexical import Matches
from codewhere.search.question import Kind, Question

Signs = dict[str, float]


def absent_words(question: Question, matches: Matches) -> list[str]:
    """The question's words that stand nowhere in the corpus."""
    absent = (question.kinds == Kind.WORD) & (matches.frequency.sum(axis=1) == 0)
    return [question.labels[group] for group in absent.nonzero()[0]]


def lacks_name(question: Question, matches: Matches) -> bool:
    """True if the query is one name, and only pieces of it were found."""
    if not question.is_name:
        return False
    whole = np.isin(question.kinds, (Kind.COMPOUND, Kind.SPELLED, Kind.NAMED))
    pieces = question.kinds == Kind.WORD
    present = matches.frequency.sum(axis=1) > 0
    return not present[pieces].all() or (pieces.sum() > 1 and not present[whole].any())


def signs_of(question: Question, matches: Matches, features: Features, scores: Floats) -> Signs:
    """What speaks for and against the best hits being an answer."""
    words = question.kinds == Kind.WORD
    shares = matches.rarity[words] / max(matches.rarity[words].sum(), 1e-9)
    frequency = matches.frequency[words, Field.BODY]
    top = np.argsort(-scores, kind="stable")[:5]
    signs = {
        "bias": 1.0,
        "absent": float(shares @ (frequency == 0)),
    }
    for name in ("covered", "near"):
        if name in features:
            signs[name] = float(np.asarray(features[name])[top].max())
    return signs
