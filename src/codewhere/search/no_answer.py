"""The features of a search as a whole tell whether the repository probably has no answer."""

import numpy as np

from codewhere.index.terms import Field
from codewhere.search.features import Features
from codewhere.search.lexical import Matches
from codewhere.search.models import QueryFeatures, logistic
from codewhere.search.question import Question, TermKind
from codewhere.search.semantic import Similarities
from codewhere.search.wordlists import thesaurus

# Each level of evidence has weights of its own, and more features than the level before it.
WORDS, ANY_MODEL, DEFAULT_MODEL = "words", "any_model", "default_model"
MIN_COVERAGE = 0.8
_MATCHING = str.split(
    "word_coverage body_bm25 body_compounds name_words file_bm25 body_synonyms defines_folded_name "
    "filename_words filename_whole_name path_word_coverage"
)


def lacks_name(question: Question, matches: Matches) -> bool:
    """Say whether only pieces of the query, which is one name, were found."""
    is_whole_name = [
        kind in (TermKind.COMPOUND, TermKind.EXACT_NAME, TermKind.FOLDED_NAME)
        for kind in question.kinds.tolist()
    ]
    is_piece = question.kinds == TermKind.WORD
    present = matches.chunk_frequency > 0
    return not present[is_piece].all() or (is_piece.sum() > 1 and not present[is_whole_name].any())


def evidence_level(similarities: Similarities | None, is_default_model: bool) -> str:
    if not similarities or similarities.coverage < MIN_COVERAGE:
        return WORDS
    return DEFAULT_MODEL if is_default_model else ANY_MODEL


def query_features_of(
    question: Question, matches: Matches, similarities: Similarities | None, features: Features, chunks: int
) -> QueryFeatures:
    words = (question.kinds == TermKind.WORD).nonzero()[0]
    frequency = matches.chunk_frequency[words]
    shares = matches.idf[words] / max(matches.idf[words].sum(), 1e-9)
    # An everyday word may be missing from code that does just that; a term of art may not.
    is_jargon = np.array([question.labels[word] not in thesaurus() for word in words.tolist()], dtype=bool)
    unnamed = matches.frequency[Field.NAME, words] == 0
    opening = question.sentence.lower().partition(" ")[0]
    query_features = {
        "bias": 1.0,
        "corpus_size": float(np.log1p(chunks)) / 5,
        "absent_words": float(shares @ (frequency == 0)),
        "absent_jargon": float(shares @ ((frequency == 0) & is_jargon)),
        "any_absent_jargon": float(((frequency == 0) & is_jargon).any()),
        "rare_jargon": float(shares @ (is_jargon / (1 + frequency / 2))),
        "words_not_in_names": float(shares @ unnamed),
        "jargon_not_in_names": float(shares @ (unnamed & is_jargon)),
        "has_all_words": float(np.max(features["has_all_words"])),
        "asks_where": float(opening == "where"),
        "asks_why": float(opening in ("why", "what", "when")),
        "question_length_squared": float(features["question_length"]) ** 2,
    }
    for name in ("question_length", "question_stop_word_share", "question_is_name"):
        query_features[name] = float(features[name])
    matching = np.array([features[name] for name in _MATCHING])
    in_code = np.asarray(features["in_prose"]) + features["in_data"] == 0
    query_features |= zip(_MATCHING, matching.max(axis=1).tolist(), strict=True)
    query_features |= zip(
        (f"{name}_in_code" for name in _MATCHING), (matching * in_code).max(axis=1).tolist(), strict=True
    )
    if similarities and "similarity" in features:
        similarity = np.asarray(features["similarity"])
        query_features["model_best_similarity"] = float(similarity.max())
        query_features["model_agrees_with_words"] = float((similarity * features["word_coverage"]).max())
        query_features["model_similarity_of_lexical_best"] = float(
            similarity[np.argmax(features["lexical_score"])]
        )
        query_features["cosine_best"] = 10 * (float(similarities.cosines.max()) - 0.85)
        query_features["cosine_mean"] = 10 * (similarities.mean - 0.75)
    return query_features


def is_likely(weights: QueryFeatures, query_features: QueryFeatures) -> bool:
    """Say whether there is probably no answer. That is never so if a chunk has every word of the query."""
    return not query_features["has_all_words"] and logistic(weights, query_features) > 0.5


def usable(query_features: QueryFeatures, level: str) -> QueryFeatures:
    """Raw cosines mean something only for the model that the weights were fitted with."""
    unusable = {WORDS: ("model_", "cosine_"), ANY_MODEL: ("cosine_",), DEFAULT_MODEL: ()}[level]
    return {name: value for name, value in query_features.items() if not name.startswith(unusable)}
