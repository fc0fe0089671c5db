"""Keywords are a caller's guesses at the words in the code. Any of them may be wrong."""

from collections.abc import Sequence

import numpy as np

from codewhere.index import terms
from codewhere.index.terms import Field
from codewhere.search import retrieval
from codewhere.search.corpus import Corpus, Floats, Mask, Numbers
from codewhere.search.features import Features
from codewhere.search.features.base import TINY
from codewhere.search.fusion.model import Pool
from codewhere.search.fusion.readings import KIND_FEATURES, doubt, opinions
from codewhere.search.lexical import FIELDS, idf
from codewhere.search.models import QueryFeatures
from codewhere.search.retrieval import Measure

_MATCH_FEATURES = str.split("body_bm25 word_coverage name_words comment_bm25 lexical_score")


def gather(
    corpus: Corpus, query: str, keywords: Sequence[str], allowed: Mask, limit: int, measure: Measure
) -> Pool | None:
    """Return None if no keyword adds anything to the query."""

    def read(text: str, measure: Measure) -> retrieval.Reading | None:
        return retrieval.read(corpus, retrieval.parse_question(corpus, text), allowed, limit, measure)

    guessed = " ".join(keywords)
    if not (alone := read(guessed, lambda sentence: None)):
        return None
    readings = {"both": read(f"{query} {guessed}", measure), "query": read(query, measure), "keywords": alone}
    present = {name: reading for name, reading in readings.items() if reading}
    chunks = np.array(corpus.in_order(set().union(*(each.first_stage.chosen for each in present.values()))))
    evidence = {name: retrieval.evidence_on(corpus, reading, chunks) for name, reading in present.items()}
    main = next(iter(evidence.values()))
    features, query_features = _whole_keywords(corpus, keywords, chunks)
    features |= {name: main.features[name] for name in KIND_FEATURES}
    for name, each in evidence.items():
        features |= opinions(name, each)
        query_features[f"{name}_doubt"] = doubt(each)
        if name != "both":
            features |= {f"{name}_{feature}": each.features[feature] for feature in _MATCH_FEATURES}
    if "query" in evidence:
        features["explicitly_requested"] = evidence["query"].features["explicitly_requested"]
    query_features |= {
        f"keywords_{name}": evidence["keywords"].query_features[name]
        for name in ("corpus_size", "absent_words", "word_coverage_in_code", "name_words_in_code")
    }
    return Pool(chunks, main.files, features, query_features, main)


def _whole_keywords(
    corpus: Corpus, keywords: Sequence[str], chunks: Numbers
) -> tuple[Features, QueryFeatures]:
    """Say which keywords stand whole in a candidate. One that the repository lacks counts for nothing."""
    names = list(dict.fromkeys(name for keyword in keywords for name in terms.identifiers(keyword)))
    joined = [terms.word_code("".join(terms.parts(name))) for name in names]
    codes = np.array([*joined, *map(terms.folded_code, names)], dtype=np.uint64)
    postings = corpus.postings(codes, FIELDS)
    frequency = corpus.usage(postings)[:, :, 0]
    field = postings.per_posting(np.arange(FIELDS))

    def has(wanted: Field, owners: Numbers, candidates: Numbers) -> Floats:
        """The result has a row for each term and a column for each candidate."""
        pairs = (postings.term * corpus.size + owners)[field == wanted]
        return np.isin(np.arange(len(codes))[:, None] * corpus.size + candidates, pairs).astype(float)

    count, in_body = len(names), frequency[: len(names), Field.BODY]
    rarity = idf(in_body, corpus.live_chunks) * (in_body > 0)
    shares = rarity / max(rarity.sum(), TINY)
    whole = has(Field.BODY, postings.chunk, chunks)[:count]
    defined = has(Field.DEFINES, postings.chunk, chunks)[count:]
    uniqueness = 1 / np.sqrt(np.maximum(frequency[count:, Field.DEFINES], 1))
    features: Features = {
        "whole_keywords": shares @ whole,
        "whole_keywords_squared": (shares @ whole) ** 2,
        "whole_keywords_in_file": shares @ has(Field.BODY, postings.file, corpus.file_of[chunks])[:count],
        "rare_keywords": np.log1p(1 / np.sqrt(np.maximum(in_body, 1)) @ whole),
        "defines_keyword": np.log1p((uniqueness * rarity / max(rarity.max(), TINY)) @ defined),
    }
    return features, {
        "bias": 1.0,
        "absent_keywords": float(np.mean(in_body == 0)),
        "most_keywords_together": float(whole.mean(axis=0).max()),
        **{f"best_{name}": float(np.max(features[name])) for name in ("rare_keywords", "defines_keyword")},
        # A guess of several words that is a name here is seldom right by chance.
        "has_compound_keyword": float(in_body[[len(terms.parts(name)) > 1 for name in names]].any()),
    }
