"""The first stage picks about a hundred candidate chunks, for the ranker to put in order."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from codewhere.index.traits import TESTS, Trait
from codewhere.search.corpus import Corpus, Floats, Mask, Numbers
from codewhere.search.posting_lists import changes
from codewhere.search.question import Question
from codewhere.search.references import reference_scores
from codewhere.search.semantic import Similarities
from codewhere.syntax.facts import KINDS

# The candidates are the union of several lists, which have these lengths.
LEXICAL_CANDIDATES = 60
SEMANTIC_CANDIDATES = 50
FILE_CANDIDATES = 35
REFERENCED_CANDIDATES = 25
VALUE_CANDIDATES = 15
TOP_REFERRERS = 8  # The best few chunks pass their score on to what they refer to.
VALUE_BITS = sum(1 << KINDS.index(kind) for kind in ("constant", "variable", "field", "macro"))

# A trait lowers a chunk's first-stage score by its factor, unless the question is about that very thing.
_DISCOUNTS = (
    (TESTS, 0.5, "tests"),
    (Trait.PROSE, 0.5, "prose"),
    (Trait.EXAMPLE, 0.75, "examples"),
    (Trait.DATA, 0.6, "data"),
    (Trait.FOREIGN | Trait.TOOLING, 0.8, ""),
)

Scores = NDArray[np.float32]  # Single precision hides the order in which a score was added up.


class Candidates(NamedTuple):
    """The arrays are parallel, and sorted by repository, path and line so that ties are stable."""

    chunks: Numbers
    lexical: Floats  # The BM25 score is scaled to lie between 0 and 1.
    combined: Floats  # This adds the vector's similarity to it.
    referenced: Floats  # This comes from the best chunks that refer to the candidate.


class FirstStage(NamedTuple):
    """It chooses some chunks, and has scores for all, since another reading of the query may choose more."""

    chosen: set[int]
    lexical: Scores
    combined: Scores
    referenced: dict[int, float]

    def candidates(self, chunks: Numbers) -> Candidates:
        shares = np.array([self.referenced.get(chunk, 0.0) for chunk in chunks.tolist()])
        return Candidates(
            chunks, self.lexical[chunks].astype(float), self.combined[chunks].astype(float), shares
        )


def select_candidates(
    corpus: Corpus,
    question: Question,
    bm25: Floats,
    similarities: Similarities | None,
    allowed: Mask,
    limit: int,
) -> FirstStage:
    discounts, mild_discounts = _discounts(corpus, question, allowed)
    combined = lexical = bm25.astype(np.float32) * discounts
    lexical /= max(lexical.max(initial=0), 1e-9)
    chosen = set(best_chunks(corpus, lexical, max(LEXICAL_CANDIDATES, 2 * limit)))
    if similarities:
        # The standard score is raised by 3 so that a discount lowers it.
        floor, scale = similarities.mean - 3 * similarities.deviation, 1 / similarities.deviation
        semantic = (
            (similarities.cosines.astype(np.float32) - floor)
            * scale
            * mild_discounts
            * similarities.has_vector
        )
        combined = lexical + np.maximum(semantic - 3, 0) / 3
        chosen.update(best_chunks(corpus, semantic, max(SEMANTIC_CANDIDATES, limit)))
    if question.topics["amount"]:
        chosen.update(
            best_chunks(corpus, combined * (corpus.column("kinds") & VALUE_BITS != 0), VALUE_CANDIDATES)
        )
    strongest = _highest(combined, 12 * FILE_CANDIDATES)
    chosen.update(best_chunks(corpus, combined, SEMANTIC_CANDIDATES, among=strongest))
    chosen.update(
        best_chunks(corpus, combined, FILE_CANDIDATES, among=_best_in_each_file(corpus, combined, strongest))
    )
    referenced: dict[int, float] = {}
    if not question.is_name:
        referrers = corpus.in_order(best_chunks(corpus, combined, TOP_REFERRERS, among=strongest))
        referenced = reference_scores(corpus, referrers, combined[referrers].astype(float))
        gains = {chunk: referenced[chunk] * combined.item(chunk) for chunk in corpus.in_order(referenced)}
        chosen.update(
            sorted(filter(gains.get, gains), key=gains.__getitem__, reverse=True)[:REFERENCED_CANDIDATES]
        )
    return FirstStage(chosen, lexical, combined, referenced)


def _discounts(corpus: Corpus, question: Question, allowed: Mask) -> tuple[Scores, Scores]:
    """Return a factor for each chunk, and its square root."""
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


def _highest(scores: Scores | Floats, count: int) -> Numbers:
    """Return the positions of the highest positive scores, with all that tie at the cut."""
    floor = 1e-12
    if len(scores) > 16 * count:
        # The best of a sample bounds the cut from below, which spares partitioning everything.
        floor = max(floor, np.partition(scores[::8], -count)[-count])
    positions = (scores >= floor).nonzero()[0]
    if len(positions) <= count:
        return positions
    values = scores[positions]
    return positions[values >= np.partition(values, -count)[-count]]


def best_chunks(
    corpus: Corpus, scores: Scores | Floats, count: int, among: Numbers | None = None
) -> list[int]:
    """Return at most `count` chunks. Ties at the cut are settled by path, never by a chunk's number."""
    chunks = _highest(scores, count) if among is None else among[_highest(scores[among], count)]
    if len(chunks) <= count:
        return chunks.tolist()
    above = scores[chunks] > scores[chunks].min()
    tied = corpus.in_order(chunks[~above].tolist())
    return [*chunks[above].tolist(), *tied][:count]


def _best_in_each_file(corpus: Corpus, scores: Scores, chunks: Numbers) -> Numbers:
    """Keep one chunk of each file, so that a long file cannot take every place."""
    chunks = chunks[np.lexsort((-scores[chunks], corpus.file_of[chunks]))]
    return chunks[changes(corpus.file_of[chunks])]
