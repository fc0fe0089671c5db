"""Signs of how a search went as a whole, and from them whether the repository probably has no answer."""

import numpy as np

from codewhere.index.terms import Field
from codewhere.search.features import Features
from codewhere.search.learned import QueryFeatures, chance
from codewhere.search.lexical import Matches
from codewhere.search.question import Kind, Question
from codewhere.search.semantic import Similarities
from codewhere.search.wordlists import thesaurus

# Signs are weighed differently by what there is: each of these has more of them than the one before.
WORDS, ANY_MODEL, DEFAULT_MODEL = "words", "any_model", "default_model"
MIN_COVERAGE = 0.8
_MATCHING = str.split(
    "covered body body_pairs name file related defines_named file_name file_name_whole path_covered"
)


def lacks_name(question: Question, matches: Matches) -> bool:
    """For a query that is one name: true if only pieces of it were found."""
    whole = [kind in (Kind.COMPOUND, Kind.SPELLED, Kind.NAMED) for kind in question.kinds.tolist()]
    pieces = question.kinds == Kind.WORD
    present = matches.spread > 0
    return not present[pieces].all() or (pieces.sum() > 1 and not present[whole].any())


def basis_of(nearness: Similarities | None, is_default_model: bool) -> str:
    if not nearness or nearness.coverage < MIN_COVERAGE:
        return WORDS
    return DEFAULT_MODEL if is_default_model else ANY_MODEL


def signs_of(
    question: Question, matches: Matches, nearness: Similarities | None, features: Features, chunks: int
) -> QueryFeatures:
    words = (question.kinds == Kind.WORD).nonzero()[0]
    frequency = matches.spread[words]
    shares = matches.rarity[words] / max(matches.rarity[words].sum(), 1e-9)
    # An everyday word may be missing from code that does just that; a term of art may not.
    is_jargon = np.array([question.labels[word] not in thesaurus() for word in words.tolist()], dtype=bool)
    unnamed = matches.frequency[Field.NAME, words] == 0
    opening = question.sentence.lower().partition(" ")[0]
    signs = {
        "bias": 1.0,
        "size": float(np.log1p(chunks)) / 5,
        "absent": float(shares @ (frequency == 0)),
        "absent_jargon": float(shares @ ((frequency == 0) & is_jargon)),
        "any_absent_jargon": float(((frequency == 0) & is_jargon).any()),
        "rare_jargon": float(shares @ (is_jargon / (1 + frequency / 2))),
        "unnamed": float(shares @ unnamed),
        "unnamed_jargon": float(shares @ (unnamed & is_jargon)),
        "verbatim": float(np.max(features["verbatim"])),
        "asks_where": float(opening == "where"),
        "asks_why": float(opening in ("why", "what", "when")),
        "question_length_squared": float(features["question_length"]) ** 2,
    }
    for name in ("question_length", "question_filler", "question_is_name"):
        signs[name] = float(features[name])
    matching = np.array([features[name] for name in _MATCHING])
    in_code = np.asarray(features["in_prose"]) + features["in_data"] == 0
    signs |= zip(_MATCHING, matching.max(axis=1).tolist(), strict=True)
    signs |= zip(
        (f"{name}_in_code" for name in _MATCHING), (matching * in_code).max(axis=1).tolist(), strict=True
    )
    if nearness and "near" in features:
        near = np.asarray(features["near"])
        signs["model_near"] = float(near.max())
        signs["model_agrees"] = float((near * features["covered"]).max())
        signs["model_near_leader"] = float(near[np.argmax(features["first_score"])])
        signs["cosine_best"] = 10 * (float(nearness.cosines.max()) - 0.85)
        signs["cosine_mean"] = 10 * (nearness.mean - 0.75)
    return signs


def is_doubtful(weights: QueryFeatures, signs: QueryFeatures) -> bool:
    """Never if some chunk holds every word of the query."""
    return not signs["verbatim"] and chance(weights, signs) > 0.5


def usable(signs: QueryFeatures, basis: str) -> QueryFeatures:
    """Raw cosines mean something only for the model that the weights were fitted with."""
    unusable = {WORDS: ("model_", "cosine_"), ANY_MODEL: ("cosine_",), DEFAULT_MODEL: ()}[basis]
    return {name: value for name, value in signs.items() if not name.startswith(unusable)}
