"""One search, from a question to ranked chunks."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from codewhere.index import terms
from codewhere.search import no_answer
from codewhere.search.candidates import choose
from codewhere.search.corpus import Corpus, Floats, Mask, Numbers
from codewhere.search.features import Features, describe
from codewhere.search.learned import QueryFeatures
from codewhere.search.lexical import Matches
from codewhere.search.question import Kind, Question
from codewhere.search.ranker import Ranker
from codewhere.search.semantic import Similarities

RERANKED_HITS = 30
RERANKER_WEIGHT = 0.15


class Evidence(NamedTuple):
    """All that is known about a search before the learned weights are applied."""

    question: Question
    matches: Matches
    nearness: Similarities | None
    chunks: Numbers
    files: Numbers
    features: Features
    signs: QueryFeatures
    coverage: float  # the share of chunks with vectors; 1 if the question needs none


class Ranking(NamedTuple):
    chunks: list[int]
    chances: list[float]  # of each being the answer, if there is one


def ask(corpus: Corpus, query: str) -> Question:
    def occurs(text: str) -> bool:
        codes = [terms.word_code(part) for word in terms.identifiers(text) for part in terms.parts(word)]
        return all(corpus.holds(code) for code in codes)

    return Question(query, occurs)


def gather(
    corpus: Corpus,
    question: Question,
    allowed: Mask,
    limit: int,
    measure: Callable[[str], Similarities | None],
) -> Evidence | None:
    """None if nothing matches. `measure` runs the model, and is not called for a query that is a name."""
    matches = Matches(corpus, question)
    is_name = is_just_a_name(question, matches)
    nearness = None if is_name else measure(question.sentence)
    if nearness and not nearness.coverage:
        nearness = None
    if not matches.found and not nearness:
        return None
    candidates = choose(corpus, question, matches.rough_scores(), nearness, allowed, limit)
    chunks = candidates.chunks
    if not len(chunks):
        return None
    features = describe(corpus, question, matches, candidates, nearness)
    coverage = nearness.coverage if nearness else float(is_name)
    signs = no_answer.signs_of(question, matches, nearness, features, corpus.live_chunks)
    return Evidence(question, matches, nearness, chunks, corpus.file_of[chunks], features, signs, coverage)


def rank(evidence: Evidence, ranker: Ranker) -> Ranking:
    order, chances = ranker.rank(evidence.features, evidence.files, evidence.signs)
    return Ranking(evidence.chunks[order].tolist(), chances[order].tolist())


def reranked(ranking: Ranking, logits: Floats) -> Ranking:
    """Weigh in a cross-encoder's opinion of the first hits. They keep their total chance."""
    chances = np.array(ranking.chances)
    head = chances[: len(logits)]
    revised = head * np.exp(RERANKER_WEIGHT * (logits - logits.max()))
    head[:] = revised * head.sum() / revised.sum()
    order = np.argsort(-chances, kind="stable")
    return Ranking([ranking.chunks[at] for at in order], chances[order].tolist())


def is_weak(evidence: Evidence, ranker: Ranker, *, is_default_model: bool) -> bool:
    if evidence.question.is_name:
        # Words that punctuation joins, as in `re-try`, may well stand in the text just so.
        is_phrase = len(evidence.question.names) > 1 and evidence.signs["verbatim"]
        return not is_phrase and no_answer.lacks_name(evidence.question, evidence.matches)
    basis = no_answer.basis_of(evidence.nearness, is_default_model)
    return no_answer.is_doubtful(ranker.weights.doubt[basis], evidence.signs)


def is_just_a_name(question: Question, matches: Matches) -> bool:
    """A lone plain word is a topic, unless something bears that name."""
    if not question.is_name:
        return False
    return (
        question.word_count > 1
        or bool(matches.spread[question.kinds == Kind.SPELLED].any())
        or not matches.found
    )
