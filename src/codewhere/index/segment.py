"""A segment has the postings and the chunk table of some files. It is written once, then mapped."""

import os
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

import msgspec
import numpy as np
from blake3 import blake3
from numpy.typing import NDArray

from codewhere.index.mapping import map_array
from codewhere.index.postings import CHUNK_ROW, path_postings
from codewhere.index.terms import COUNT_BITS, MAX_CHUNKS
from codewhere.index.traits import published_traits, traits_of
from codewhere.storage import CHECKSUM_BYTES, Damaged, read_checksummed, replacing, write_checksummed

# This bounds the memory that writing a segment takes.
MAX_POSTINGS = 12_000_000


class Entry(msgspec.Struct, array_like=True, gc=False):
    """An entry describes one indexed file."""

    path: str
    key: bytes  # The content store has the file's text and facts under this key.
    language: str
    chunk_count: int
    masked: str  # This names the rules that masked secrets in it, if any did.


class ReadableSegment(Protocol):
    """Search reads this much of a segment, whether it is on disk or was fetched from a store."""

    entries: list[Entry]
    postings: NDArray[np.uint64]
    chunks: NDArray[np.void]
    chunk_counts: NDArray[np.intp]


class _Checksum(msgspec.Struct, array_like=True):
    """An array's file is hashed again only if the size or the date has changed."""

    stamp: tuple[int, int]
    digest: bytes
    length: int


class _SegmentManifest(msgspec.Struct, array_like=True):
    entries: list[Entry]
    checksums: dict[str, _Checksum]  # The key is the ending of the array's file name.


def _stamp(path: str | Path) -> tuple[int, int]:
    status = os.stat(path)
    return status.st_size, status.st_mtime_ns


def _digest(path: Path) -> bytes:
    return blake3().update_mmap(path).digest(CHECKSUM_BYTES)


class Segment:
    def __init__(self, folder: Path, name: str) -> None:
        self.folder = folder
        self.name = name
        self._stamps: dict[str, tuple[int, int]] = {}
        try:
            manifest = msgspec.msgpack.decode(read_checksummed(self._file("files")), type=_SegmentManifest)
            self.postings: NDArray[np.uint64] = self._map("postings", np.dtype("<u8"), manifest)
            self.chunks: NDArray[np.void] = self._map("chunks", CHUNK_ROW, manifest)
        except (FileNotFoundError, msgspec.DecodeError) as error:
            raise Damaged(f"segment {name}: {error}") from error
        self.entries = manifest.entries
        self.chunk_counts = np.array([entry.chunk_count for entry in self.entries], dtype=np.intp)

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {entry.path: row for row, entry in enumerate(self.entries)}

    def is_intact(self) -> bool:
        """Reading the mapping of a file that was cut short would kill the process."""
        try:
            return all(_stamp(path) == stamp for path, stamp in self._stamps.items())
        except FileNotFoundError:
            return False

    def _file(self, ending: str) -> Path:
        """Return the file's path. The file is watched by `is_intact` from now on."""
        path = self.folder / f"{self.name}.{ending}"
        self._stamps[str(path)] = _stamp(path)
        return path

    def _map(self, ending: str, kind: np.dtype[Any], manifest: _SegmentManifest) -> NDArray[Any]:
        path, checksum = self._file(ending), manifest.checksums[ending]
        stamp = self._stamps[str(path)]
        if stamp[0] != checksum.length * kind.itemsize or (
            stamp != checksum.stamp and _digest(path) != checksum.digest
        ):
            raise Damaged(f"{path.name} is not as it was written")
        # Arrays are raw, because `np.load` parses its header with `ast`, which is not thread-safe in 3.11.
        return map_array(path, kind)


class SegmentWriter:
    """The writer takes files one by one, and writes them as few segments as memory allows."""

    def __init__(self, folder: Path, *, in_package: bool = False) -> None:
        self._folder = folder
        self._traits_of = published_traits if in_package else traits_of
        self._written: list[Segment] = []
        self._start()

    def _start(self) -> None:
        self._entries: list[Entry] = []
        self._postings = bytearray()
        self._rows = bytearray()
        self._posting_counts: list[int] = []

    def add(self, path: str, key: bytes, language: str, masked: str, rows: bytes, postings: bytes) -> None:
        if (
            len(self._postings) >= MAX_POSTINGS * 8
            or len(self._rows) + len(rows) > MAX_CHUNKS * CHUNK_ROW.itemsize
        ):
            self._flush()
        self._entries.append(Entry(path, key, language, len(rows) // CHUNK_ROW.itemsize, masked))
        self._rows += rows
        self._postings += postings
        self._posting_counts.append(len(postings) // 8)

    def finish(self) -> list[Segment]:
        self._flush()
        return self._written

    def _flush(self) -> None:
        entries = self._entries
        if not entries:
            return
        counts = np.array([entry.chunk_count for entry in entries])
        firsts = (counts.cumsum() - counts).tolist()
        self._postings += path_postings(
            (first, entry.path) for first, entry in zip(firsts, entries, strict=True) if entry.chunk_count
        ).tobytes()
        postings = np.frombuffer(self._postings, dtype="<u8")
        start = 0
        for first, count in zip(firsts, self._posting_counts, strict=True):
            postings[start : start + count] += first << COUNT_BITS
            start += count
        postings.sort()
        chunks = np.frombuffer(self._rows, dtype=CHUNK_ROW)
        traits = [self._traits_of(entry.path, entry.language) for entry in entries]
        chunks["traits"] |= np.array(traits, np.uint16).repeat(counts)

        name = os.urandom(6).hex()
        manifest = _SegmentManifest(entries, {})
        for ending, array in (("postings", postings), ("chunks", chunks)):
            with replacing(path := self._folder / f"{name}.{ending}", durable=True) as stream:
                stream.write(array.view(np.uint8).data)
            manifest.checksums[ending] = _Checksum(_stamp(path), _digest(path), len(array))
        write_checksummed(self._folder / f"{name}.files", msgspec.msgpack.encode(manifest), durable=True)
        self._written.append(Segment(self._folder, name))
        self._start()
