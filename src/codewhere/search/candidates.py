"""The first stage: a few dozen chunks worth the ranker's attention, out of all of them."""

from typing import NamedTuple

import numpy as np

from codewhere.index.traits import TESTS, Trait
from codewhere.search.corpus import Corpus, Floats, Mask, Numbers
from codewhere.search.links import referred_to
from codewhere.search.question import Question
from codewhere.search.semantic import Nearness
from codewhere.syntax.facts import KINDS

CHUNKS_BY_WORDS = 50
CHUNKS_BY_MEANING = 50
FILES = 25
LEADERS = 8
CHUNKS_BY_LINKS = 25
CONSTANTS = 15
VALUE_BITS = sum(1 << KINDS.index(kind) for kind in ("constant", "variable", "field", "macro"))

# How much a trait lowers a chunk's first score, unless the question is about that very thing.
_DISCOUNTS = (
    (TESTS, 0.5, "tests"),
    (Trait.PROSE, 0.5, "prose"),
    (Trait.EXAMPLE, 0.75, "examples"),
    (Trait.DATA, 0.6, "data"),
    (Trait.FOREIGN | Trait.TOOLING, 0.8, ""),
)


class Candidates(NamedTuple):
    chunks: Numbers  # in order of repository, path and line, so that ties never depend on the layout
    by_words: Floats  # for every chunk of the corpus, between 0 and 1
    combined: Floats  # the same, with meaning added
    inherited: dict[int, float]  # by chunk: the scores of the leaders that refer to it


def _discounts(corpus: Corpus, question: Question) -> Floats:
    asked = tuple(topic for topic, wanted in question.topics.items() if wanted)
    if ("discounts", asked) not in corpus.cache:
        traits = np.arange(2 * max(Trait))
        table = np.ones(len(traits))
        for trait, discount, topic in _DISCOUNTS:
            table[traits & int(trait) != 0] *= discount**0.3 if topic in asked else discount
        corpus.cache["discounts", asked] = table.astype(np.float32)[corpus.column("traits")]
    return corpus.cache["discounts", asked]


def best_of(scores: Floats, count: int) -> Numbers:
    """The positions of the highest positive scores. All ties at the cut go in."""
    if len(scores) > 16 * count:
        # The best of a sample bounds the cut from below, which spares partitioning everything.
        floor = np.partition(scores[::8], -count)[-count]
        positions = (scores >= max(floor, 1e-12)).nonzero()[0]
    else:
        positions = (scores > 0).nonzero()[0]
    if len(positions) <= count:
        return positions
    values = scores[positions]
    cut = np.partition(values, -count)[-count]
    return positions[values >= cut]


def choose(
    corpus: Corpus, question: Question, rough: Floats, nearness: Nearness | None, allowed: Mask, limit: int
) -> Candidates:
    discounts = _discounts(corpus, question) * allowed
    by_words = np.round(rough * discounts, 9)
    by_words /= max(by_words.max(initial=0), 1e-9)
    combined = by_words
    chosen = [(by_words, CHUNKS_BY_WORDS + limit)]
    if nearness:
        by_meaning = np.round((nearness.scores + 3) * nearness.known * np.sqrt(discounts), 6)
        combined = by_words + np.maximum(by_meaning - 3, 0) / 3
        chosen += [(by_meaning, CHUNKS_BY_MEANING), (combined, CHUNKS_BY_MEANING)]
    if question.topics["amount"]:
        chosen.append((combined * (corpus.column("kinds") & VALUE_BITS != 0), CONSTANTS))
    groups = [_best(corpus, scores, count) for scores, count in chosen]
    groups.append(_best_of_each_file(corpus, combined, FILES + limit))
    inherited = {} if question.is_name else _inherited(corpus, combined)
    heirs = sorted(
        (chunk for chunk in inherited if allowed[chunk] and combined[chunk]),
        key=lambda chunk: (-inherited[chunk] * combined[chunk], corpus.sort_key(chunk)),
    )
    groups.append(heirs[:CHUNKS_BY_LINKS])
    chunks = sorted({chunk for group in groups for chunk in group}, key=corpus.sort_key)
    return Candidates(np.array(chunks, dtype=np.intp), by_words, combined, inherited)


def _inherited(corpus: Corpus, scores: Floats) -> dict[int, float]:
    leaders = sorted(_best(corpus, scores, LEADERS), key=corpus.sort_key)
    users, chunks, sureness = referred_to(corpus, leaders)
    worth = sureness * (scores[leaders] / scores[leaders].max(initial=1e-9))[users] ** 2
    by_pair = {
        (user, chunk): value
        for value, user, chunk in sorted(zip(worth.tolist(), users.tolist(), chunks.tolist(), strict=True))
    }
    inherited: dict[int, float] = {}
    for (_, chunk), value in sorted(by_pair.items()):
        inherited[chunk] = inherited.get(chunk, 0) + value
    return inherited


def _best(corpus: Corpus, scores: Floats, count: int) -> list[int]:
    return _in_order(corpus, best_of(scores, count), scores, count)


def _in_order(corpus: Corpus, chunks: Numbers, scores: Floats, count: int) -> list[int]:
    """At most `count` of the chunks. Ties at the cut are settled by path, never by a chunk's number."""
    if len(chunks) <= count:
        return chunks.tolist()
    above = scores[chunks] > scores[chunks].min()
    tied = sorted(chunks[~above].tolist(), key=corpus.sort_key)
    return [*chunks[above].tolist(), *tied][:count]


def _best_of_each_file(corpus: Corpus, scores: Floats, count: int) -> list[int]:
    """So that one long file cannot take every place."""
    chunks = best_of(scores, 12 * count)
    chunks = chunks[np.lexsort((-scores[chunks], corpus.file_of[chunks]))]
    leaders = chunks[np.diff(corpus.file_of[chunks], prepend=-1) != 0]
    return _in_order(corpus, leaders[best_of(scores[leaders], count)], scores, count)
