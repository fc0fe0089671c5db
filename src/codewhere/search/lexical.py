"""BM25 for a question: roughly over all chunks, then field by field for the candidates."""

import numpy as np

from codewhere.index.terms import Field
from codewhere.search.corpus import Corpus, Floats, Numbers, totals
from codewhere.search.question import Kind, Question

SATURATION = 1.2
LENGTH_EFFECT = 0.6
FIELDS = 8

# What a match is worth when candidates are chosen, by kind of group and by field. The ranker then
# weighs each of them for itself.
_ROUGH = np.zeros((len(Kind), FIELDS))
_ROUGH[Kind.WORD, : len(Field)] = 1.0, 0.15, 0.6, 0.2, 0.0, 0.7, 0.25
_ROUGH[Kind.COMPOUND, : len(Field)] = 0.5, 0.0, 0.4, 0.1, 0.0, 0.5, 0.1
_ROUGH[Kind.RELATED, [Field.BODY, Field.NAME, Field.FILE]] = 0.3, 0.3, 0.2
_ROUGH[Kind.STUB, [Field.NAME, Field.FILE]] = 0.15, 0.2
_ROUGH[[Kind.SPELLED, Kind.NAMED], Field.DEFINES] = 1.5
_ROUGH[Kind.NAMED, Field.FILE] = 1.0
_ROUGH[Kind.TITLE, [Field.DEFINES, Field.FILE]] = 0.1, 0.2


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
        self._cell = self._group * FIELDS + self._field
        self._file = corpus.file_of[self._chunk]
        self._cells = len(question.kinds) * FIELDS
        self.found = bool(np.any(~np.isin(question.kinds, (Kind.STUB, Kind.RELATED))[self._group]))

        # By group and field
        self.frequency = totals(self._cell, weight, self._cells).reshape(-1, FIELDS)
        self.occurrences = totals(self._cell, self._counts, self._cells).reshape(-1, FIELDS)
        self.rarity = rarity(self.frequency.max(axis=1), corpus.live_chunks) * question.weights
        # A term's postings are in order of chunk, so a new file shows as a change from the one before.
        run = (asked * FIELDS + self._field) * len(corpus.chunk_counts) + self._file
        first = np.diff(run, prepend=-1) != 0
        in_files = totals(self._cell[first], weight[first], self._cells).reshape(-1, FIELDS)
        self.file_rarity = rarity(in_files.max(axis=1), corpus.live_files) * question.weights

    def rough_scores(self) -> Floats:
        """One score for every chunk; 0 if neither it nor its path matches."""
        corpus = self._corpus
        worth = (_ROUGH[self._question.kinds] * self.rarity[:, None]).ravel()[self._cell]
        lengths = np.where(self._field == Field.BODY, corpus.relative_length[self._chunk], 1.0)
        gains = worth * saturate(self._counts, lengths)
        of_path = self._field >= Field.FILE
        by_file = totals(self._file[of_path], gains[of_path], len(corpus.chunk_counts))
        gains[of_path] = 0
        scores: Floats = totals(self._chunk, gains, corpus.size) + by_file.repeat(corpus.chunk_counts)
        return scores

    def chunk_counts(self, chunks: Numbers) -> Floats:
        """Counts by chunk, group and field."""
        return self._table(self._chunk, self._corpus.size, chunks)

    def file_counts(self, files: Numbers) -> Floats:
        """Counts by file, group and field."""
        return self._table(self._file, len(self._corpus.chunk_counts), files)

    def _table(self, holders: Numbers, total: int, wanted: Numbers) -> Floats:
        slots = np.full(total, -1, dtype=np.int16)
        slots[wanted] = np.arange(len(wanted))
        slot = slots[holders]
        kept = (slot >= 0).nonzero()[0]
        cells = slot[kept].astype(np.intp) * self._cells + self._cell[kept]
        table = totals(cells, self._counts[kept], len(wanted) * self._cells)
        return table.reshape(len(wanted), -1, FIELDS)
