"""One published state of a repository is fetched piece by piece, and read like a local snapshot."""

import threading
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from codewhere.embedding.base import unit
from codewhere.embedding.cache import quantize
from codewhere.errors import CodewhereError
from codewhere.index.postings import CHUNK_ROW
from codewhere.index.segment import Entry
from codewhere.index.snapshot import Document
from codewhere.index.terms import FIELD_SHIFT
from codewhere.notices.indexing import PUBLISH_AFRESH
from codewhere.remote.qdrant import layout
from codewhere.remote.qdrant.connection import QdrantConnection
from codewhere.remote.qdrant.layout import (
    ListedFile,
    Manifest,
    PublishedContent,
    PublishedHead,
    point_id,
    unpacked,
)
from codewhere.remote.remasking import remasked_document
from codewhere.remote.team import Superseded
from codewhere.search.corpus import Moments
from codewhere.search.lexical import FIELDS
from codewhere.search.partial_corpus import CorpusSize
from codewhere.syntax.facts import Symbol

Value = TypeVar("Value")

# Records are counted as sent, that is, compressed. Unpacked they take some five times as much.
CACHED_BYTES = 48 << 20
RECORDS_AT_ONCE = 200


def head_of(connection: QdrantConnection, name: str) -> PublishedHead:
    found = connection.retrieve(layout.HEADS, [point_id(name)])
    return (
        msgspec.convert(found[0], PublishedHead)
        if found
        else PublishedHead(name=name, origin="", snapshot="", published_at=0)
    )


class RecordFetcher:
    """Records never change, so the latest are kept."""

    def __init__(self, connection: QdrantConnection) -> None:
        self.connection = connection
        self._kept: OrderedDict[tuple[str, str], tuple[Any, int]] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    def get(
        self, head: PublishedHead, references: Sequence[str], unpack: Callable[[str], Value]
    ) -> list[Value]:
        with self._lock:
            keys = [(head.name, reference) for reference in references]
            found = {key[1]: self._kept[key][0] for key in keys if key in self._kept}
            for reference in found:
                self._kept.move_to_end((head.name, reference))
        missing = [reference for reference in dict.fromkeys(references) if reference not in found]
        for start in range(0, len(missing), RECORDS_AT_ONCE):
            ids = [point_id(head.name, reference) for reference in missing[start : start + RECORDS_AT_ONCE]]
            for payload in self.connection.retrieve(layout.RECORDS, ids):
                found[payload["record"]] = value = unpack(payload["data"])
                self._keep((head.name, payload["record"]), value, len(payload["data"]))
        if not found.keys() >= set(missing):
            self.require_current([head])
            raise CodewhereError(
                "store_damaged",
                f"Part of {head.name} has been deleted from Qdrant.",
                PUBLISH_AFRESH(name=head.name),
            )
        return [found[reference] for reference in references]

    def require_current(self, heads: Sequence[PublishedHead]) -> None:
        """Once a head has moved, what it led to may be deleted, and a search may have missed it."""
        found = self.connection.retrieve(layout.HEADS, [point_id(head.name) for head in heads])
        now = {(payload["name"], payload["generation"]) for payload in found}
        if any((head.name, head.generation) not in now for head in heads):
            raise Superseded

    def _keep(self, key: tuple[str, str], value: object, size: int) -> None:
        with self._lock:
            if key not in self._kept:
                self._kept[key] = value, size
                self._size += size
            while self._size > CACHED_BYTES:
                self._size -= self._kept.popitem(last=False)[1][1]


class FileSegment:
    """One fetched file makes a `ReadableSegment` in memory."""

    def __init__(self, entry: Entry, content: PublishedContent, matrix: NDArray[np.int8] | None) -> None:
        self.entries = [entry]
        self.postings: NDArray[np.uint64] = np.frombuffer(content.postings, "<u8")
        self.chunks = np.frombuffer(content.rows, CHUNK_ROW)
        self.chunk_counts = np.array([len(self.chunks)], dtype=np.intp)
        self.matrix = matrix


class RemoteSnapshot:
    """This `ReadableSnapshot` serves one request. It lists all files, but only fetched ones have segments."""

    has_checkout = False

    def __init__(self, records: RecordFetcher, head: PublishedHead) -> None:
        head.require_readable()
        self.head = head
        self.root = self.base = head.name
        self.is_comparable = False  # It is if its vectors and the question's are of one model.
        self.skip_counts = Counter(head.skipped)
        self.segments: list[FileSegment] = []
        self.alive: list[NDArray[np.bool_]] = []
        self._records = records
        self._remasked: dict[str, Document] = {}

    @cached_property
    def manifest(self) -> Manifest:
        return self._get([self.head.manifest], Manifest)[0] if self.head.manifest else Manifest()

    @cached_property
    def files(self) -> dict[str, ListedFile]:
        shards = self._get(self.manifest.files, list[ListedFile])
        return {listed.entry.path: listed for shard in shards for listed in shard}

    @property
    def size(self) -> CorpusSize:
        return CorpusSize(self.head.chunks, self.manifest.searchable_files, self.manifest.length)

    def references(self) -> list[str]:
        """Return the references of all live records."""
        manifest = self.manifest
        of_files = (each for listed in self.files.values() for each in (listed.content, listed.vectors))
        tables = (self.head.manifest, *manifest.files, *manifest.usage, *manifest.sample)
        return [reference for reference in (*tables, *of_files) if reference]

    def entry(self, path: str) -> Entry | None:
        return self.files[path].entry if path in self.files else None

    def entries(self) -> Iterator[Entry]:
        return (self.files[path].entry for path in sorted(self.files))

    def document(self, entry: Entry) -> Document:
        (content,) = self._get([self.files[entry.path].content], PublishedContent)
        if not self.head.is_outdated:
            return Document(content.text, content.outline)
        if entry.path not in self._remasked:
            self._remasked[entry.path] = remasked_document(entry.path, content.text, content.outline)
        return self._remasked[entry.path]

    def symbols(self, entry: Entry) -> list[Symbol]:
        return self.document(entry).symbols

    def fetch(self, paths: Sequence[str]) -> None:
        files = [self.files[path] for path in paths]
        contents = self._get([listed.content for listed in files], PublishedContent)
        embedded = [listed.vectors for listed in files if listed.vectors and self.is_comparable]
        matrices = dict(zip(embedded, self.matrices(embedded), strict=True))
        self.segments = [
            FileSegment(listed.entry, content, matrices.get(listed.vectors))
            for listed, content in zip(files, contents, strict=True)
        ]
        self.alive = [np.ones(1, dtype=bool)] * len(files)

    def matrices(self, references: Sequence[str]) -> list[NDArray[np.int8]]:
        blobs = self._get(references, bytes)
        return [np.frombuffer(blob, np.int8).reshape(-1, self.head.dimensions) for blob in blobs]

    def usage(self, terms: NDArray[np.uint64]) -> NDArray[np.float64]:
        shards = np.unique(layout.shard_of(terms, len(self.manifest.usage))).tolist()
        blobs = self._get([self.manifest.usage[shard] for shard in shards], bytes)
        rows = np.frombuffer(b"".join(blobs), layout.USAGE_ROW)
        keys = terms[:, None] | np.arange(FIELDS, dtype=np.uint64) << FIELD_SHIFT
        if not len(rows):
            return np.zeros((*keys.shape, 3))
        nearest = rows.take(rows["key"].searchsorted(keys), mode="clip")
        return np.where((nearest["key"] == keys)[..., None], nearest["counts"], 0.0)

    def moments(self, vector: NDArray[np.float32]) -> Moments:
        if not self.is_comparable:
            return Moments(0, 0.0, 0.0)
        vector = unit(quantize(vector).astype(np.float32))  # `Similarities` compares it in this form.
        count = self.head.vectors
        mean = float(np.frombuffer(self.manifest.vector_sum, "<f4") @ vector) / count
        sample = unit(np.concatenate(self.matrices(self.manifest.sample), dtype=np.float32)) @ vector
        return Moments(count, count * mean, count * (mean**2 + float(np.square(sample - mean).mean())))

    def _get(self, references: Sequence[str], kind: type[Value]) -> list[Value]:
        return self._records.get(self.head, references, lambda text: unpacked(text, kind))


class PublishedView(NamedTuple):
    name: str
    snapshot: RemoteSnapshot
