"""A passive request only looks: it resumes no work that was cancelled, and adds no dependency.

The page, listings and the watcher are passive, since they ask again and again with nobody behind them.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from codewhere.index.snapshot import Snapshot

# Each repository's name has the revision that was read. It differs whenever an answer could.
Revisions = dict[str, str]

_revisions = ContextVar[Revisions | None]("revisions", default=None)


@contextmanager
def passive_request() -> Iterator[Revisions]:
    """Yields the revisions that the request reads, which are filled in as it goes."""
    outer = _revisions.get()
    token = _revisions.set(revisions := {} if outer is None else outer)
    try:
        yield revisions
    finally:
        _revisions.reset(token)


def is_passive() -> bool:
    return _revisions.get() is not None


def record_read(name: str, snapshot: Snapshot, *, is_outdated: bool = False) -> None:
    """A snapshot's id covers only the indexed files, so its date stands for the skipped ones."""
    if (revisions := _revisions.get()) is not None:
        revisions[name] = f"{snapshot.id}@{snapshot.head.updated_at}{' outdated' * is_outdated}"
