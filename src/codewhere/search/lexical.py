"""BM25 for a question: roughly over all chunks, then field by field for the candidates."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from codewhere.index.terms import Field
from codewhere.search.corpus import Corpus, Floats, Numbers, totals
from codewhere.search.question import Kind, Question

SATURATION = 1.2
LENGTH_EFFECT = 0.6
FIELDS = len(Field)

# What a match is worth when candidates are chosen, by field and by kind of group. The ranker then
# weighs each of them for itself.
_ROUGH = np.zeros((FIELDS, len(Kind)))
_ROUGH[:, Kind.WORD] = 1.0, 0.15, 0.6, 0.2, 0.0, 0.7, 0.25
_ROUGH[:, Kind.COMPOUND] = 0.5, 0.0, 0.4, 0.1, 0.0, 0.5, 0.1
_ROUGH[[Field.BODY, Field.NAME, Field.FILE], Kind.RELATED] = 0.3, 0.3, 0.2
_ROUGH[[Field.NAME, Field.FILE], Kind.STUB] = 0.15, 0.2
_ROUGH[Field.DEFINES, [Kind.SPELLED, Kind.NAMED]] = 1.5
_ROUGH[Field.FILE, Kind.NAMED] = 1.0
_ROUGH[[Field.DEFINES, Field.FILE], Kind.TITLE] = 0.1, 0.2
_LENGTH_EFFECTS = LENGTH_EFFECT * (np.arange(FIELDS) == Field.BODY)
_IS_OF_PATH = np.arange(FIELDS) >= Field.FILE


def saturate(
    counts: Floats, relative_length: NDArray[Any] | float = 1.0, effect: float = LENGTH_EFFECT
) -> Floats:
    """BM25's diminishing returns, between 0 and 1."""
    return counts / (counts + SATURATION * (1 - effect + effect * relative_length))


def rarity(frequency: Floats, total: int) -> Floats:
    frequency = np.minimum(frequency, total)
    return np.log1p((total - frequency + 0.5) / (frequency + 0.5))


class Matches:
    """Every posting of a question's terms."""

    def __init__(self, corpus: Corpus, question: Question) -> None:
        self._corpus, self._question = corpus, question
        self._runs = corpus.postings(question.terms, FIELDS)
        self._file = corpus.file_of.take(self._runs.chunk)
        usage = corpus.usage(question.terms, self._runs.usage(self._file))
        by_group = np.zeros((len(question.kinds), FIELDS, 3))
        np.add.at(by_group, question.term_groups, usage * question.term_weights[:, None, None])
        # By field and group: in how many chunks, how often, and in how many files.
        self.frequency, self.occurrences, in_files = by_group.round(6).T
        # By group
        self.spread = self.frequency.max(axis=0)
        self.rarity = rarity(self.spread, corpus.live_chunks) * question.weights
        self.file_rarity = rarity(in_files.max(axis=0), corpus.live_files) * question.weights
        self.found = bool(self.spread[question.kinds != Kind.STUB].any())

    def worth(self) -> Floats:
        """Of a match, by field and group."""
        return _ROUGH[:, self._question.kinds] * self.rarity

    def rough_scores(self) -> Floats:
        """One score for every chunk; 0 if neither it nor its path matches."""
        corpus, question, runs = self._corpus, self._question, self._runs
        # `saturate`, with all that a run has in common worked out first, and in place.
        damping = SATURATION / question.term_weights[:, None]
        gains = corpus.relative_length.take(runs.chunk)
        gains *= runs.spread((damping * _LENGTH_EFFECTS).astype(np.float32))
        gains += runs.spread((damping * (1 - _LENGTH_EFFECTS)).astype(np.float32))
        counts = runs.counts.astype(np.float32)
        gains += counts
        np.divide(counts, gains, out=gains)
        gains *= runs.spread(self.worth().T[question.term_groups].astype(np.float32))
        of_path = runs.spread(_IS_OF_PATH).nonzero()[0]
        by_file = totals(self._file[of_path], gains[of_path], len(corpus.chunk_counts))
        gains[of_path] = 0
        scores = totals(runs.chunk, gains, corpus.size)
        scores += by_file.take(corpus.file_of)
        return scores

    def counts(self, files: Numbers, chunks: Numbers) -> tuple[Floats, Floats]:
        """By field, file and group; and by field, chunk and group, for some chunks of those files."""
        corpus, question, runs = self._corpus, self._question, self._runs
        is_wanted = np.zeros(len(corpus.chunk_counts), dtype=bool)
        is_wanted[files] = True
        kept = is_wanted.take(self._file).nonzero()[0]
        asked = np.arange(len(question.terms) * FIELDS, dtype=np.int32).reshape(-1, FIELDS)
        run = runs.spread(asked).take(kept).astype(np.intp)
        counts = runs.counts.take(kept) * question.term_weights.repeat(FIELDS).take(run)
        groups = len(question.kinds)
        cell = (np.arange(FIELDS) * groups + question.term_groups[:, None]).take(run)

        def table(holders: Numbers, total: int, wanted: Numbers) -> Floats:
            starts = np.zeros(total, dtype=np.int32)  # the first row takes what is not wanted
            starts[wanted] = np.arange(1, len(wanted) + 1) * (FIELDS * groups)
            sums = totals(starts.take(holders.take(kept)) + cell, counts, (len(wanted) + 1) * FIELDS * groups)
            return sums.reshape(-1, FIELDS, groups)[1:].swapaxes(0, 1)

        return table(self._file, len(is_wanted), files), table(runs.chunk, corpus.size, chunks)
