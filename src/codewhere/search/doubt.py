"""Whether the repository probably has no answer, so that an agent does not invent one."""

import numpy as np

from codewhere.index.terms import Field
from codewhere.search.features import Features
from codewhere.search.lexical import Matches
from codewhere.search.question import Kind, Question
from codewhere.search.ranker import Signs
from codewhere.search.semantic import Nearness
from codewhere.search.wordlists import thesaurus

# Signs are weighed differently by what there is: each of these has more of them than the one before.
WORDS, ANY_MODEL, DEFAULT_MODEL = "words", "any_model", "default_model"
MIN_COVERAGE = 0.8


def lacks_name(question: Question, matches: Matches) -> bool:
    """For a query that is one name: true if only pieces of it were found."""
    whole = np.isin(question.kinds, (Kind.COMPOUND, Kind.SPELLED, Kind.NAMED))
    pieces = question.kinds == Kind.WORD
    present = matches.frequency.sum(axis=1) > 0
    return not present[pieces].all() or (pieces.sum() > 1 and not present[whole].any())


def basis_of(nearness: Nearness | None, is_default_model: bool) -> str:
    if not nearness or nearness.coverage < MIN_COVERAGE:
        return WORDS
    return DEFAULT_MODEL if is_default_model else ANY_MODEL


def signs_of(
    question: Question, matches: Matches, nearness: Nearness | None, features: Features, chunks: int
) -> Signs:
    words = (question.kinds == Kind.WORD).nonzero()[0]
    frequency = matches.frequency[words].max(axis=1)
    shares = matches.rarity[words] / max(matches.rarity[words].sum(), 1e-9)
    # An everyday word may be missing from code that does just that; a term of art may not.
    is_jargon = np.array([question.labels[word] not in thesaurus() for word in words.tolist()], dtype=bool)
    unnamed = matches.frequency[words, Field.NAME] == 0
    signs = {
        "bias": 1.0,
        "size": float(np.log1p(chunks)) / 5,
        "absent": float(shares @ (frequency == 0)),
        "absent_jargon": float(shares @ ((frequency == 0) & is_jargon)),
        "any_absent_jargon": float(((frequency == 0) & is_jargon).any()),
        "rare_jargon": float(shares @ (is_jargon / (1 + frequency / 2))),
        "unnamed": float(shares @ unnamed),
        "unnamed_jargon": float(shares @ (unnamed & is_jargon)),
        "asks_where": float(question.sentence.lower().startswith("where")),
    }
    for name in ("question_length", "question_filler", "question_is_translated"):
        signs[name] = float(features[name])
    in_code = np.asarray(features["in_prose"]) + features["in_data"] == 0
    for name in ("covered", "body", "body_pairs", "name", "file", "related", "defines_named"):
        signs[name] = float(np.asarray(features[name]).max())
        signs[f"{name}_in_code"] = float((features[name] * in_code).max())
    if nearness and "near" in features:
        near = np.asarray(features["near"])
        signs["model_near"] = float(near.max())
        signs["model_agrees"] = float((near * features["covered"]).max())
        signs["model_near_leader"] = float(near[np.argmax(features["first_score"])])
        best = float(nearness.cosines[nearness.known].max())
        signs["cosine_best"] = 10 * (best - 0.85)
        signs["cosine_mean"] = 10 * (float(nearness.cosines[nearness.known].mean()) - 0.75)
    return signs


def usable(signs: Signs, basis: str) -> Signs:
    """Raw cosines mean something only for the model that the weights were fitted with."""
    unusable = {WORDS: ("model_", "cosine_"), ANY_MODEL: ("cosine_",), DEFAULT_MODEL: ()}[basis]
    return {name: value for name, value in signs.items() if not name.startswith(unusable)}
