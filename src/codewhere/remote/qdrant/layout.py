"""Qdrant holds a repository as records, points and one head.

A *record* is an immutable blob: a file, its vectors, or a shard of a table. Its reference is a digest of
its content and the generation in which it was sent. The points of a file's chunks carry that reference.
One *head* per name leads to the records that are live, and readers ignore all others.

A publisher sends its records as the head's next generation, then replaces the head if that has not moved.
It builds only on live records and on those of the next generation. So whatever is as old as a head and
not live in it is garbage for good, and anyone may delete it at any time, with no lock.
"""

import zlib
from base64 import b64decode, b64encode
from typing import TypeVar
from uuid import UUID

import msgspec
import numpy as np
from blake3 import blake3
from numpy.typing import NDArray

from codewhere.index.content import Outline
from codewhere.index.segment import Entry
from codewhere.index.terms import FIELD_SHIFT
from codewhere.remote.team import PublishedRepository

Value = TypeVar("Value")

# Every version uses these collections, so that publishing replaces what an earlier one sent.
PREFIX = "codewhere_1_1_"
HEADS, RECORDS, WORDS, VECTORS = (PREFIX + name for name in ("heads", "records", "words", "vectors_"))
SPARSE = "terms"
DIGEST_CHARACTERS = 16

# A row is for one term in one field. It counts how many chunks hold it, how often in all, and how many files.
USAGE_ROW = np.dtype([("key", "<u8"), ("counts", "<u4", 3)])


class PublishedHead(PublishedRepository, kw_only=True):
    """With no manifest, the name is free."""

    generation: int = 0
    manifest: str = ""
    space: str = ""  # This names the model of its vectors, and the way that passages were written.
    dimensions: int = 0
    skipped: dict[str, int] = {}  # noqa: RUF012 (msgspec copies it)

    @property
    def collection(self) -> str:
        """Vectors of two models are never in one collection."""
        return VECTORS + blake3(f"{self.space} {self.dimensions}".encode()).hexdigest(8)


class Manifest(msgspec.Struct):
    """Tables are in shards, so that a small change sends few of them."""

    files: list[str] = []  # Each shard is a list of `ListedFile`.
    usage: list[str] = []  # Each has the USAGE_ROWs of the terms that begin with the same bits.
    sample: list[str] = []  # These vectors estimate the deviation of a question's cosines.
    vector_sum: bytes = b""  # The sum of all unit vectors gives the mean cosine exactly.
    length: int = 0  # All chunks together have this many terms.
    searchable_files: int = 0


class ListedFile(msgspec.Struct, array_like=True, gc=False):
    entry: Entry
    content: str
    vectors: str = ""
    vector_count: int = 0


class PublishedContent(msgspec.Struct, array_like=True):
    text: str  # Its secrets are masked.
    outline: Outline
    rows: bytes
    postings: bytes


def digest_of(*parts: bytes) -> str:
    return blake3(b"\0".join(parts)).hexdigest(DIGEST_CHARACTERS // 2)


def point_id(name: str, reference: str = "", number: int = 0) -> str:
    return str(UUID(bytes=blake3(f"{name}\0{reference}\0{number}".encode()).digest(16)))


def packed(value: object) -> str:
    return b64encode(zlib.compress(msgspec.msgpack.encode(value), 3)).decode()


def unpacked(text: str, kind: type[Value]) -> Value:
    return msgspec.msgpack.decode(zlib.decompress(b64decode(text)), type=kind)


def sparse_indices(postings: NDArray[np.uint64]) -> NDArray[np.uint32]:
    """Qdrant's indices have 32 bits: the field, and the term's last 29. A clash only adds a candidate."""
    return (postings >> FIELD_SHIFT).astype(np.uint32)


def shard_of(terms: NDArray[np.uint64], shards: int) -> NDArray[np.intp]:
    return ((terms >> 40) * shards >> 24).astype(np.intp)
