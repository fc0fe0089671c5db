"""The first stage: about a hundred chunks worth the ranker's attention, out of all of them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from codewhere.index.traits import TESTS, Trait
from codewhere.search.corpus import Corpus, Floats, Mask, Numbers
from codewhere.search.links import inherited_scores
from codewhere.search.posting_lists import changes
from codewhere.search.question import Question
from codewhere.search.semantic import Similarities
from codewhere.syntax.facts import KINDS

# How many candidates come each way.
BY_WORDS, BY_MEANING, BY_FILE, BY_LINK, BY_VALUE = 60, 50, 35, 25, 15
LEADERS = 8  # the best few pass their score on to what they refer to
VALUE_BITS = sum(1 << KINDS.index(kind) for kind in ("constant", "variable", "field", "macro"))

# How much a trait lowers a chunk's first score, unless the question is about that very thing.
_DISCOUNTS = (
    (TESTS, 0.5, "tests"),
    (Trait.PROSE, 0.5, "prose"),
    (Trait.EXAMPLE, 0.75, "examples"),
    (Trait.DATA, 0.6, "data"),
    (Trait.FOREIGN | Trait.TOOLING, 0.8, ""),
)

Scores = NDArray[np.float32]  # single precision also hides the order in which a score was added up


class Candidates(NamedTuple):
    """Parallel arrays, in order of repository, path and line, so that ties never depend on the layout."""

    chunks: Numbers
    by_words: Floats  # between 0 and 1
    combined: Floats  # the same, with meaning added
    inherited: Floats  # from the leaders that refer to it


def choose(
    corpus: Corpus,
    question: Question,
    rough: Floats,
    nearness: Similarities | None,
    allowed: Mask,
    limit: int,
) -> Candidates:
    discounts, mild_discounts = _discounts(corpus, question, allowed)
    combined = by_words = rough.astype(np.float32) * discounts
    by_words /= max(by_words.max(initial=0), 1e-9)
    chosen = set(_best(corpus, by_words, max(BY_WORDS, 2 * limit)))
    if nearness:
        # A standard score, raised by 3 so that a discount lowers it.
        floor, scale = nearness.mean - 3 * nearness.spread, 1 / nearness.spread
        by_meaning = (nearness.cosines.astype(np.float32) - floor) * scale * mild_discounts * nearness.known
        combined = by_words + np.maximum(by_meaning - 3, 0) / 3
        chosen.update(_best(corpus, by_meaning, max(BY_MEANING, limit)))
    if question.topics["amount"]:
        chosen.update(_best(corpus, combined * (corpus.column("kinds") & VALUE_BITS != 0), BY_VALUE))
    strongest = _highest(combined, 12 * BY_FILE)
    chosen.update(_best(corpus, combined, BY_MEANING, among=strongest))
    chosen.update(_best(corpus, combined, BY_FILE, among=_best_in_each_file(corpus, combined, strongest)))
    inherited: dict[int, float] = {}
    if not question.is_name:
        leaders = corpus.in_order(_best(corpus, combined, LEADERS, among=strongest))
        inherited = inherited_scores(corpus, leaders, combined[leaders].astype(float))
        gains = {chunk: inherited[chunk] * combined.item(chunk) for chunk in corpus.in_order(inherited)}
        chosen.update(sorted(filter(gains.get, gains), key=gains.__getitem__, reverse=True)[:BY_LINK])
    chunks = corpus.in_order(chosen)
    found = np.array(chunks, dtype=np.intp)
    shares = np.array([inherited.get(chunk, 0.0) for chunk in chunks])
    return Candidates(found, by_words[found].astype(float), combined[found].astype(float), shares)


def _discounts(corpus: Corpus, question: Question, allowed: Mask) -> tuple[Scores, Scores]:
    """A factor for each chunk, and its square root."""
    asked = tuple(topic for _, _, topic in _DISCOUNTS if question.topics.get(topic))
    if ("discounts", asked) not in corpus.cache:
        traits = np.arange(2 * max(Trait))
        table = np.ones(len(traits), dtype=np.float32)
        for trait, discount, topic in _DISCOUNTS:
            table[traits & int(trait) != 0] *= discount**0.3 if topic in asked else discount
        factors = table[corpus.column("traits")] * corpus.alive
        corpus.cache["discounts", asked] = factors, np.sqrt(factors)
    factors, roots = corpus.cache["discounts", asked]
    return (factors, roots) if allowed is corpus.alive else (factors * allowed, roots * allowed)


def _highest(scores: Scores, count: int) -> Numbers:
    """The positions of the highest positive scores, with all that tie at the cut."""
    floor = 1e-12
    if len(scores) > 16 * count:
        # The best of a sample bounds the cut from below, which spares partitioning everything.
        floor = max(floor, np.partition(scores[::8], -count)[-count])
    positions = (scores >= floor).nonzero()[0]
    if len(positions) <= count:
        return positions
    values = scores[positions]
    return positions[values >= np.partition(values, -count)[-count]]


def _best(corpus: Corpus, scores: Scores, count: int, among: Numbers | None = None) -> list[int]:
    """At most `count` chunks. Ties at the cut are settled by path, never by a chunk's number."""
    chunks = _highest(scores, count) if among is None else among[_highest(scores[among], count)]
    if len(chunks) <= count:
        return chunks.tolist()
    above = scores[chunks] > scores[chunks].min()
    tied = corpus.in_order(chunks[~above].tolist())
    return [*chunks[above].tolist(), *tied][:count]


def _best_in_each_file(corpus: Corpus, scores: Scores, chunks: Numbers) -> Numbers:
    """So that one long file cannot take every place."""
    chunks = chunks[np.lexsort((-scores[chunks], corpus.file_of[chunks]))]
    return chunks[changes(corpus.file_of[chunks])]
