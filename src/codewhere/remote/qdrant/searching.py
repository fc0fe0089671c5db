"""One search in published repositories, as far as the corpus that the ranker is given."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from codewhere.index.vectors import Vectors
from codewhere.remote.qdrant.candidates import Candidate, Finder
from codewhere.remote.qdrant.snapshot import RecordFetcher, RemoteSnapshot
from codewhere.search import retrieval
from codewhere.search.corpus import Corpus
from codewhere.search.filters import Filters, path_filter
from codewhere.search.lexical import Matches
from codewhere.search.partial_corpus import PartialCorpus
from codewhere.search.semantic import Similarities

# Statistics are fetched for each repository that is ranked. Of more, those with the best chunks are.
MAX_REPOSITORIES = 12

Embed = Callable[[str], NDArray[np.float32] | None]


class QdrantSearch:
    def __init__(
        self,
        records: RecordFetcher,
        local: Corpus,
        editions: Sequence[RemoteSnapshot],
        vectors: Vectors | None,
        embed: Embed,
    ) -> None:
        self._records, self._local, self._editions = records, local, editions
        self._vectors, self._embed = vectors, embed
        self._embedded: dict[str, NDArray[np.float32] | None] = {}
        self.ranked = editions
        self.corpus = PartialCorpus(local, editions, [])

    def fetch(self, query: str, filters: Filters, limit: int) -> PartialCorpus:
        """Fill `corpus` with the files that may answer."""
        if len(self._editions) > MAX_REPOSITORIES:
            largest = sorted(self._editions, key=lambda edition: -edition.held.chunks)[:MAX_REPOSITORIES]
            found = self._candidates(largest, query, filters, limit)
            names = list(dict.fromkeys(candidate.repository for candidate in sorted(found)))
            best = set(names[:MAX_REPOSITORIES])
            self.ranked = [edition for edition in self._editions if edition.held.name in best] or largest
        paths = defaultdict(set)
        for candidate in self._candidates(self.ranked, query, filters, limit):
            paths[candidate.repository].add(candidate.path)
        self._records.require_current([edition.held for edition in self.ranked])
        for edition in self.ranked:
            edition.fetch(sorted(paths[edition.held.name]))
        self.corpus = PartialCorpus(self._local, self._editions, self.ranked)
        return self.corpus

    def nearness(self, sentence: str) -> Similarities | None:
        vectors = self._vectors
        if vectors is None or (vector := self._vector(sentence)) is None:
            return None
        matrices = vectors.matrices(self._local.segments)
        matrices += [segment.matrix for edition in self._editions for segment in edition.fetched]
        return Similarities(self.corpus, matrices, vector)

    def _vector(self, sentence: str) -> NDArray[np.float32] | None:
        if sentence not in self._embedded:
            self._embedded[sentence] = self._embed(sentence)
        return self._embedded[sentence]

    def _candidates(
        self, judges: Sequence[RemoteSnapshot], query: str, filters: Filters, limit: int
    ) -> list[Candidate]:
        """From the repositories to be ranked. `judges` are those that say how rare a word is."""
        statistics = PartialCorpus(self._local, [], judges)
        if not (question := retrieval.parse_question(statistics, query)):
            return []
        matches = Matches(statistics, question)
        numbers = {snapshot.base: number for number, snapshot in enumerate(self.corpus.snapshots)}

        def passes_path(edition: RemoteSnapshot, path: str) -> bool:
            return (numbers[edition.base], path) in path_filter(self.corpus, filters.path).passed

        finder = Finder(self._records.connection, self.ranked, filters, passes_path, limit)
        found = finder.by_words(question, matches.match_weights().T)
        if self._vectors and not retrieval.is_name_lookup(question, matches):
            vector = self._vector(question.sentence)
            for edition in self.ranked:
                held = edition.held
                is_same = vector is not None and (held.space, held.dimensions) == (
                    self._vectors.space,
                    len(vector),
                )
                edition.is_comparable = is_same and held.vectors > 0
            if vector is not None:
                found += finder.by_meaning([each for each in self.ranked if each.is_comparable], vector)
        return found
