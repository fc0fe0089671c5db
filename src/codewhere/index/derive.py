"""A file's bytes to its record: decoded, masked, parsed and counted, in worker processes."""

import gc
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import msgspec

from codewhere.index.content import Outline, Record
from codewhere.index.workers import WorkerLost, Workers, require_workers

BATCH_BYTES = 400_000
BASE_SECONDS, SECONDS_PER_MEGABYTE = 20, 10


class Source(NamedTuple):
    key: bytes
    suffix: str
    language: str
    data: bytes


def derive_all(
    workers: Workers, sources: Iterable[Source], while_waiting: Callable[[], None]
) -> Iterator[list[Record]]:
    """Yield a record for every source, in batches and in any order."""
    return workers.each(lambda batch: _survive(workers, batch), _batches(sources), while_waiting)


def _batches(sources: Iterable[Source]) -> Iterator[list[Source]]:
    batch: list[Source] = []
    size = 0
    for source in sources:
        batch.append(source)
        size += len(source.data)
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _survive(workers: Workers, batch: list[Source]) -> list[Record]:
    """A file that brings its worker down is tried alone, then as plain text, and then skipped."""

    def attempt(sources: list[Source], parse: bool) -> list[Record] | None:
        seconds = BASE_SECONDS + SECONDS_PER_MEGABYTE * sum(len(source.data) for source in sources) / 1e6
        try:
            return workers.call(seconds, derive_batch, sources, parse)
        except WorkerLost:
            require_workers(workers)
            return None

    return attempt(batch, True) or [
        (attempt([source], True) or attempt([source], False) or [Record(source.key, "crashed")])[0]
        for source in batch
    ]


def derive_batch(sources: list[Source], parse: bool) -> list[Record]:
    """Runs in a worker. The parser is imported here, so that the parent never loads it."""
    from codewhere.files.skips import Skipped
    from codewhere.files.text import to_text
    from codewhere.index.postings import file_postings
    from codewhere.syntax.analysis import analyze, analyze_plain

    gc.set_threshold(50_000, 50, 50)  # parsing makes many objects and few cycles
    records = []
    for key, suffix, language, data in sources:
        try:
            text = to_text(data, suffix)
        except Skipped as skip:
            records.append(Record(key, skip.reason))
            continue
        facts = analyze(text.text, language) if parse else analyze_plain(text.text)
        postings, rows = file_postings(text.text, facts)
        records.append(
            Record(
                key,
                masked=",".join(sorted(set(text.masked))),
                size=len(data),
                chunk_rows=rows.tobytes(),
                outline=msgspec.msgpack.encode(Outline(facts.symbols, facts.chunks)),
                text=text.text,
                links=facts.links,
                postings=postings.tobytes(),
            )
        )
    return records
