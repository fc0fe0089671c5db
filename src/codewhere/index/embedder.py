"""Fills in a snapshot's missing vectors: source first, at low priority, one process at a time."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from codewhere.embedding.cache import quantize
from codewhere.embedding.models import Model, open_model
from codewhere.errors import CodewhereError
from codewhere.index.passages import passage
from codewhere.index.progress import Progress
from codewhere.index.segment import Entry, Segment
from codewhere.index.snapshot import Snapshot
from codewhere.index.traits import TESTS, Trait
from codewhere.index.vectors import Vectors, keys_of
from codewhere.index.workers import WorkerLost, Workers
from codewhere.notices.indexing import RESUME_EMBEDDING
from codewhere.settings import Settings
from codewhere.storage import locked

# A worker at the lowest priority may get little of a busy machine.
BATCH_SECONDS = 3600
# Chunks with none of these traits are embedded first, then these in order.
LATER = (Trait.EXAMPLE | Trait.TOOLING | Trait.FOREIGN, Trait.PROSE, TESTS, Trait.DATA)


class _Batch(NamedTuple):
    segment: Segment
    rows: list[int]
    keys: list[int]
    passages: dict[int, str]  # The cache lacks the vectors of these, which are listed by key.
    entries: dict[int, Entry]  # These are the files of those passages.


class Embedder:
    def __init__(self, settings: Settings, model: Model, vectors: Vectors) -> None:
        self._settings, self._model, self._vectors = settings, model, vectors
        self.workers = Workers(settings.workers if model.is_local else 1, low_priority=True)

    def fill(self, snapshot: Snapshot, progress: Progress) -> None:
        """Each batch is saved as it comes, so that stopping loses nothing."""
        progress.begin("embedding", snapshot.chunk_count)
        progress.done = progress.cache_hits = progress.cache_lookups = self._vectors.count(snapshot)
        if progress.done == progress.total:
            return
        with locked(self._settings.data / "locks" / "embedding", progress.tick):
            batches = self._batches(snapshot, progress)
            for batch, embedded in self.workers.each(self._embed, batches, progress.tick):
                if embedded is not None:
                    fresh = zip(batch.passages, map(bytes, embedded), strict=True)
                    self._vectors.cache.put(self._vectors.space, embedded.shape[1], fresh)
                    # A file may have been cleared or ignored meanwhile, and its vectors must not outlast it.
                    self._vectors.cache.remove(
                        [key for key, entry in batch.entries.items() if not snapshot.is_referenced(entry)]
                    )
                found = self._vectors.cache.get(self._vectors.space, batch.keys)
                pairs = zip(batch.rows, batch.keys, strict=True)
                self._vectors.write(batch.segment, {row: found[key] for row, key in pairs if key in found})
                progress.done += len(batch.rows)
            self._vectors.cache.database.shorten_log()

    def _batches(self, snapshot: Snapshot, progress: Progress) -> Iterator[_Batch]:
        size = self._settings.batch_size or self._model.batch_size
        pairs = zip(snapshot.segments, snapshot.alive, strict=True)
        work = [
            (segment, self._vectors.missing(segment, alive), keys_of(segment)) for segment, alive in pairs
        ]
        progress.done = progress.total - sum(len(missing) for _, missing, _ in work)
        for priority in range(len(LATER) + 1):
            for segment, missing, keys in work:
                rows = missing[_priorities(segment.chunks["traits"][missing]) == priority]
                ends = segment.chunk_counts.cumsum()
                for start in range(0, len(rows), size):
                    some = rows[start : start + size]
                    batch = _Batch(segment, some.tolist(), keys[some].tolist(), {}, {})
                    cached = self._vectors.cache.get(self._vectors.space, batch.keys)
                    for row, key, file in zip(
                        batch.rows, batch.keys, ends.searchsorted(some, "right"), strict=True
                    ):
                        entry = segment.entries[file]
                        progress.path = entry.path
                        if key not in cached:
                            number = row - int(ends[file]) + entry.chunk_count
                            batch.passages[key] = passage(entry.path, snapshot.document(entry), number)
                            batch.entries[key] = entry
                    progress.cache_lookups += len(some)
                    progress.cache_hits += len(some) - len(batch.passages)
                    yield batch

    def _embed(self, batch: _Batch) -> tuple[_Batch, NDArray[np.int8] | None]:
        if not batch.passages:
            return batch, None
        try:
            return batch, self.workers.call(
                BATCH_SECONDS, embed, self._settings, list(batch.passages.values())
            )
        except WorkerLost:
            raise CodewhereError(
                "embedding_failed",
                "The process that embeds code stopped unexpectedly.",
                RESUME_EMBEDDING(),
            ) from None


def _priorities(traits: NDArray[np.uint16]) -> NDArray[np.intp]:
    priorities = np.zeros(len(traits), dtype=np.intp)
    for priority, later in enumerate(LATER, 1):
        priorities[traits & int(later) != 0] = priority
    return priorities


_model_for = cache(open_model)


def embed(settings: Settings, passages: list[str]) -> NDArray[np.int8]:
    """This runs in a worker."""
    model = _model_for(settings)
    assert model
    return quantize(model.embed_documents(passages))
