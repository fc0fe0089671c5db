"""Qdrant is asked which files have a question's best chunks, by words and by meaning."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from qdrant_client import models

from codewhere.index.terms import FIELD_SHIFT
from codewhere.remote.qdrant import layout
from codewhere.remote.qdrant.connection import QdrantConnection, equal, matching
from codewhere.remote.qdrant.points import sparse_vector
from codewhere.remote.qdrant.snapshot import RemoteSnapshot
from codewhere.search.filters import Filters, kinds_in, languages_in
from codewhere.search.question import Question

# This many chunks are asked for, and a few more for each hit. Source is asked for apart from tests,
# examples, prose and data, which rank lower and would crowd it out.
SOURCE_CHUNKS, OTHER_CHUNKS, CHUNKS_PER_HIT = 270, 40, 3
_FIELDS = ["repo", "path", "record"]


class Candidate(NamedTuple):
    rank: int  # This is its position in the list that it came from.
    repository: str
    path: str


class CandidateFinder:
    def __init__(
        self,
        connection: QdrantConnection,
        snapshots: Sequence[RemoteSnapshot],
        filters: Filters,
        passes_path: Callable[[RemoteSnapshot, str], bool],
        limit: int,
    ) -> None:
        self._connection, self._limit = connection, limit
        self._snapshots = {snapshot.head.name: snapshot for snapshot in snapshots}
        self._conditions: list[models.Condition] = []
        for field, wanted in (
            ("language", languages_in(filters.language)),
            ("kinds", kinds_in(filters.kind)),
        ):
            if wanted:
                self._conditions.append(matching(field, sorted(wanted)))
        self._nothing_passes = False
        if filters.path:
            files = [listed for snapshot in snapshots for listed in snapshot.files.values()]
            passes = [passes_path(snapshot, path) for snapshot in snapshots for path in snapshot.files]
            self._nothing_passes = not any(passes)
            is_most = 2 * sum(passes) > len(passes)  # Then the others make the shorter list.
            listed_apart = (file for file, ok in zip(files, passes, strict=True) if ok != is_most)
            if records := [each for file in listed_apart for each in (file.content, file.vectors) if each]:
                among = matching("record", records)
                self._conditions.append(models.Filter(must_not=[among]) if is_most else among)

    def by_words(self, question: Question, weights: NDArray[np.float64]) -> list[Candidate]:
        """`weights` has the weight of a match, by the question's group and by field."""
        values = weights[question.term_groups] * question.term_weights[:, None]
        keys = question.terms[:, None] | np.arange(values.shape[1], dtype=np.uint64) << FIELD_SHIFT
        vector = sparse_vector(layout.sparse_indices(keys[values > 0]), values[values > 0])
        return (
            self._best(layout.WORDS, list(self._snapshots), vector, layout.SPARSE) if vector.indices else []
        )

    def by_meaning(self, snapshots: Sequence[RemoteSnapshot], vector: NDArray[np.float32]) -> list[Candidate]:
        """`snapshots` are those that have vectors of the question's model."""
        names = [snapshot.head.name for snapshot in snapshots]
        return self._best(snapshots[0].head.collection, names, vector.tolist(), None) if names else []

    def _best(self, collection: str, names: list[str], query: Any, using: str | None) -> list[Candidate]:
        found: list[Candidate] = []
        for is_source, count in (
            () if self._nothing_passes else ((True, SOURCE_CHUNKS), (False, OTHER_CHUNKS))
        ):
            where = models.Filter(
                must=[matching("repo", names), equal("source", is_source), *self._conditions]
            )
            found += self._live(collection, query, using, where, count + CHUNKS_PER_HIT * self._limit)
        return found

    def _live(
        self, collection: str, query: Any, using: str | None, where: models.Filter, count: int
    ) -> list[Candidate]:
        """Points of an unfinished update are passed over, so it changes no answer."""
        asked = count
        while True:
            with self._connection.client() as client:
                points = client.query_points(
                    collection, query, using, query_filter=where, limit=asked, with_payload=_FIELDS
                ).points
            live = [point.payload for point in points if point.payload and self._is_live(point.payload)]
            if len(live) >= count or len(points) < asked:
                return [Candidate(rank, each["repo"], each["path"]) for rank, each in enumerate(live[:count])]
            asked *= 3

    def _is_live(self, payload: dict[str, Any]) -> bool:
        listed = self._snapshots[payload["repo"]].files.get(payload["path"])
        return listed is not None and payload["record"] in (listed.content, listed.vectors)
