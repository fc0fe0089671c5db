"""BM25 for a question: roughly over all chunks, then field by field for the candidates."""

import numpy as np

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


def saturate(counts: Floats, relative_length: Floats | float = 1.0, effect: float = LENGTH_EFFECT) -> Floats:
    """BM25's diminishing returns, between 0 and 1."""
    return counts / (counts + SATURATION * (1 - effect + effect * relative_length))


def rarity(frequency: Floats, total: int) -> Floats:
    frequency = np.minimum(frequency, total)
    return np.log1p((total - frequency + 0.5) / (frequency + 0.5))


class Matches:
    """Every posting of a question's terms."""

    def __init__(self, corpus: Corpus, question: Question) -> None:
        self._corpus, self._question = corpus, question
        asked, self._field, self._chunk, counts = corpus.postings(question.bounds)
        self._group, weight = question.term_groups[asked], question.term_weights[asked]
        self._counts = counts * weight
        self._file = corpus.file_of[self._chunk]
        self._groups = len(question.kinds)
        self._cell = self._field * self._groups + self._group
        # A term's postings are in order of chunk, so a new file shows as a change from the one before.
        opens_file = np.ones(len(asked), dtype=bool)
        opens_file[1:] = (self._file[1:] != self._file[:-1]) | (self._cell[1:] != self._cell[:-1])
        opens_file[1:] |= asked[1:] != asked[:-1]

        # By field and group: in how many chunks, how often, and in how many files.
        cells, tallies = self._cell, [weight, self._counts, weight * opens_file]
        if (usage := corpus.usage(question.bounds[::2])) is not None:
            cells = (np.arange(FIELDS) * self._groups + question.term_groups[:, None]).ravel()
            tallies = list((usage * question.term_weights[:, None, None]).reshape(-1, 3).T)
        self.frequency, self.occurrences, in_files = (
            np.round(totals(cells, values, FIELDS * self._groups), 6).reshape(FIELDS, -1)
            for values in tallies
        )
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
        corpus = self._corpus
        worth = self.worth().ravel()[self._cell]
        lengths = np.where(self._field == Field.BODY.value, corpus.relative_length[self._chunk], 1.0)
        gains = worth * saturate(self._counts, lengths)
        of_path = (self._field >= Field.FILE.value).nonzero()[0]
        by_file = totals(self._file[of_path], gains[of_path], len(corpus.chunk_counts))
        gains[of_path] = 0
        scores = totals(self._chunk, gains, corpus.size)
        scores += by_file.repeat(corpus.chunk_counts)
        return scores

    def chunk_counts(self, chunks: Numbers) -> Floats:
        """Counts by field, chunk and group."""
        return self._table(self._chunk, self._corpus.size, chunks)

    def file_counts(self, files: Numbers) -> Floats:
        """Counts by field, file and group."""
        return self._table(self._file, len(self._corpus.chunk_counts), files)

    def _table(self, holders: Numbers, total: int, wanted: Numbers) -> Floats:
        slots = np.full(total, -1, dtype=np.int16)
        slots[wanted] = np.arange(len(wanted))
        slot = slots[holders]
        kept = (slot >= 0).nonzero()[0]
        cells = (self._field[kept] * len(wanted) + slot[kept]) * self._groups + self._group[kept]
        table = totals(cells, self._counts[kept], FIELDS * len(wanted) * self._groups)
        return table.reshape(FIELDS, len(wanted), -1)
