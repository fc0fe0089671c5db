"""A local snapshot is written as the next generation of a published repository."""

import time
import zlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from codewhere.index.content import Outline
from codewhere.index.postings import path_postings
from codewhere.index.progress import Progress
from codewhere.index.segment import Entry
from codewhere.index.store import INDEX_FORMAT
from codewhere.remote.qdrant import layout, tables
from codewhere.remote.qdrant.layout import ListedFile, Manifest, PublishedContent, PublishedHead, digest_of
from codewhere.remote.qdrant.outbox import Outbox, Record
from codewhere.remote.qdrant.points import vector_points, word_points
from codewhere.remote.qdrant.snapshot import RemoteSnapshot
from codewhere.remote.team import Publication

FILES_IN_SHARD = 128


class _File(NamedTuple):
    entry: Entry
    rows: NDArray[np.void]
    matrix: NDArray[np.int8] | None


class Writer:
    def __init__(self, publication: Publication, base: RemoteSnapshot, outbox: Outbox) -> None:
        self._publication, self._base, self._outbox = publication, base, outbox
        snapshot, vectors = publication.snapshot, publication.vectors
        self.head = PublishedHead(
            name=publication.name,
            origin=publication.origin,
            snapshot=snapshot.id,
            published_at=time.time(),
            files=snapshot.file_count,
            chunks=snapshot.chunk_count,
            format=INDEX_FORMAT,
            generation=outbox.generation,
            # An indexer with no vectors leaves those that are there.
            space=base.head.space,
            dimensions=base.head.dimensions,
            skipped=dict(snapshot.skip_counts),
        )
        self._has_vectors = bool(vectors and vectors.count(snapshot))
        if vectors and self._has_vectors:
            self.head.space, self.head.dimensions = (
                vectors.space,
                vectors.cache.dimensions(vectors.space) or 0,
            )
            outbox.prepare_vectors(self.head)
        self._keeps_model = base.head.collection == self.head.collection
        self._summary = tables.VectorSummary(self.head.dimensions)

    def write(self, progress: Progress) -> str:
        """Send all but the head, and say what differs."""
        outbox, head = self._outbox, self.head
        progress.begin("publishing", head.files)
        listing, manifest = [], Manifest()
        for file in self._files():
            listing.append(self._send(file))
            manifest.length += int(file.rows["length"].sum())
            manifest.searchable_files += bool(len(file.rows))
            progress.done += 1
            progress.tick()
        shards: list[list[ListedFile]] = [[] for _ in range(tables.shard_count(len(listing), FILES_IN_SHARD))]
        for listed in sorted(listing, key=lambda listed: listed.entry.path):
            shards[zlib.crc32(listed.entry.path.encode()) % len(shards)].append(listed)
        manifest.files = [outbox.put_value(shard) for shard in shards]
        manifest.usage = [
            outbox.put_value(shard) for shard in tables.usage_shards(self._publication.snapshot)
        ]
        manifest.sample = [outbox.put_value(shard) for shard in self._summary.sample()]
        manifest.vector_sum = self._summary.vector_sum()
        head.manifest = outbox.put_value(manifest)
        head.vectors = sum(listed.vector_count for listed in listing)
        outbox.flush()
        files = sum(listed.content in outbox.sent for listed in listing)
        vectors = sum(listed.vector_count for listed in listing if listed.vectors in outbox.sent)
        deleted = len(self._base.files.keys() - {listed.entry.path for listed in listing})
        return f"files {files:,}, deletions {deleted:,}, vectors {vectors:,}"

    def _files(self) -> Iterator[_File]:
        snapshot, vectors = self._publication.snapshot, self._publication.vectors
        for segment, alive in zip(snapshot.segments, snapshot.alive, strict=True):
            matrix = vectors.matrix(segment) if vectors and self._has_vectors else None
            ends = segment.chunk_counts.cumsum().tolist()
            for row in alive.nonzero()[0].tolist():
                entry = segment.entries[row]
                span = slice(ends[row] - entry.chunk_count, ends[row])
                # The matrix is copied, since rows are filled in place meanwhile.
                yield _File(entry, segment.chunks[span], None if matrix is None else matrix[span].copy())

    def _send(self, file: _File) -> ListedFile:
        entry, rows, matrix = file
        # The key is that of the file's bytes, whose masked text depends on the format too.
        digest = digest_of(b"%d" % INDEX_FORMAT, entry.path.encode(), entry.key, rows.tobytes())
        listed = ListedFile(entry, self._outbox.put(digest, lambda: self._content(entry, rows)))
        count = 0 if matrix is None else int(matrix.any(axis=1).sum())
        before = self._base.files.get(entry.path)
        is_reusable = before and before.content == listed.content and self._keeps_model
        if before and is_reusable and before.vector_count >= max(count, 1):
            listed.vectors, listed.vector_count = before.vectors, before.vector_count
            if count < before.vector_count:
                (matrix,) = self._base.matrices([before.vectors])
        elif matrix is not None and count:
            collection, data = self.head.collection, matrix.tobytes()
            record = Record(data, collection, vector_points(entry, rows, matrix))
            listed.vectors = self._outbox.put(
                digest_of(digest.encode(), collection.encode(), data), lambda: record
            )
            listed.vector_count = count
        if matrix is not None:
            self._summary.add(rows["digest"], matrix)
        return listed

    def _content(self, entry: Entry, rows: NDArray[np.void]) -> Record:
        snapshot = self._publication.snapshot
        document = snapshot.document(entry)
        of_path = path_postings([(0, entry.path)] if len(rows) else [])
        postings = np.sort(np.concatenate([snapshot.postings(entry), of_path]))
        outline = Outline(document.symbols, document.chunks)
        content = PublishedContent(document.text, outline, rows.tobytes(), postings.tobytes())
        return Record(content, layout.WORDS, word_points(entry, rows, postings))
