"""Deleting what no snapshot needs, so that the data folder stays bounded and hidden files leave it."""

import shutil
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from codewhere.files.tree import under
from codewhere.index.content import ContentRef
from codewhere.index.passages import vector_keys
from codewhere.index.postings import CHUNK_ROW, forget_words
from codewhere.index.snapshot import Snapshot
from codewhere.index.store import Store
from codewhere.storage import Damaged

# Content that a root no longer has is kept up to this share of what it has, for switching back.
SPARE_SHARE = 0.2
MIN_SPARE_BYTES = 1 << 20


def is_due(snapshot: Snapshot) -> bool:
    return snapshot.head.replaced_files > 20 + snapshot.file_count // 50


def collect_root(store: Store, snapshot: Snapshot, hidden: list[str]) -> bool:
    """Release the root's oldest unused content, and all that is now skipped. True if any was."""
    live = {ContentRef(entry.path, entry.key) for entry in snapshot.entries()}
    holds = store.content.held_by(snapshot.root)
    spare = [(hold, size) for hold, size in holds if hold not in live]
    skipped = [*hidden, *(path for path, _ in snapshot.head.tree.skipped())]
    forbidden = set(under(skipped, (hold.path for hold, _ in spare)))
    room = max(MIN_SPARE_BYTES, SPARE_SHARE * sum(size for hold, size in holds if hold in live))
    doomed = []
    for hold, size in spare:
        room -= size + 200  # even an empty file takes a row
        if room < 0 or hold.path in forbidden:
            doomed.append(hold)
    _release(store, snapshot.root, doomed)
    forget_words()
    return bool(forbidden)


def forget_root(store: Store, root: str) -> None:
    """Delete a root's index and whatever only it used. The caller holds the root's lock."""
    (store.folder_of(root) / "head").unlink(missing_ok=True)
    for path in store.folder_of(root).glob("*.*"):  # first, because on a full disk the rest needs the room
        with suppress(OSError):
            path.unlink()
    _release(store, root, [hold for hold, _ in store.content.held_by(root)])
    shutil.rmtree(store.folder_of(root), ignore_errors=True)


def remove_orphan_vectors(store: Store, spaces: Iterable[str]) -> None:
    """Those that a crash, or the loss of the content store, parted from their content."""
    keys = {key for space in spaces for key in store.vectors.keys(space)}  # first: more may be on their way
    for root in store.roots() if keys else ():
        for hold, _ in store.content.held_by(root):
            keys -= _vector_keys(store, hold)
    store.vectors.remove(list(keys))


def _release(store: Store, root: str, holds: Sequence[ContentRef]) -> None:
    if not holds:
        return
    keys_by_name: dict[str, set[int]] = defaultdict(set)
    if store.vectors.exists():
        for hold in holds:
            keys_by_name[hold.path.rpartition("/")[2]] |= _vector_keys(store, hold)
    store.content.release(root, holds)
    # A vector's key includes its file's name, so only files of that name can still need it.
    for name, keys in keys_by_name.items():
        for hold in store.content.holds_named(name):
            keys -= _vector_keys(store, hold)
    store.vectors.remove([key for keys in keys_by_name.values() for key in keys])


def _vector_keys(store: Store, hold: ContentRef) -> set[int]:
    try:
        (rows,) = store.content.get(hold.key, "chunk_rows")
    except Damaged:  # held, but the build stopped before it was stored
        return set()
    digests = np.frombuffer(rows, dtype=CHUNK_ROW)["digest"]
    return set(vector_keys(digests, [hold.path], np.array([len(digests)])).tolist())
