"""Vectors in a file, so that a team embeds its code once. The file holds no text and no paths."""

import zipfile
from pathlib import Path

import numpy as np

from codewhere.engine.replies.base import Message
from codewhere.errors import CodewhereError
from codewhere.index.vectors import keys_of
from codewhere.notices.admin import EMBED_FIRST, GIVE_EXPORT
from codewhere.storage import replacing
from codewhere.workspace.scope import resolve_scope
from codewhere.workspace.workspace import Workspace


def export_vectors(workspace: Workspace, path: Path, repo_name: str | None) -> Message:
    vectors = workspace.embeddings.vectors()
    keys: set[int] = set()
    for repository in resolve_scope(workspace, repo_name).local:
        snapshot = repository.snapshot(workspace.deadline(), workspace.observer)
        for segment, alive in zip(snapshot.segments, snapshot.alive, strict=True):
            keys.update(keys_of(segment)[alive.repeat(segment.chunk_counts)].tolist())
    found = vectors.cache.get(vectors.space, sorted(keys)) if vectors else {}
    if not vectors or not found:
        raise CodewhereError("no_vectors", "This code has no vectors yet.", EMBED_FIRST())
    rows = np.frombuffer(b"".join(found.values()), dtype=np.int8).reshape(len(found), -1)
    try:
        if path.exists() and not _is_export(path):
            raise CodewhereError(
                "file_exists", f"{path} exists, and holds something else.", "Choose a new name."
            )
        with replacing(path, mode=0o666) as stream:
            np.savez(stream, space=vectors.space, keys=np.array(list(found), dtype="<i8"), vectors=rows)
    except OSError as error:
        raise CodewhereError(
            "bad_file", f"Cannot write {path}: {error.strerror}.", "Choose another place."
        ) from None
    return Message(message=f"Wrote {len(found):,} of {len(keys):,} vectors to {path}.")


def import_vectors(workspace: Workspace, path: Path) -> Message:
    """This works before the model is downloaded, so that the first `index` has nothing to embed."""
    space, keys, rows = _read(path)
    cache, local = workspace.store.vectors, workspace.embeddings.vectors()
    if (local and space != local.space) or cache.dimensions(space) not in (None, rows.shape[1]):
        raise CodewhereError(
            "other_model",
            f"{path} was made with another model than this machine uses: {space[:200]!r}.",
            "Use the same CODEWHERE_EMBEDDINGS and the same version of codewhere on both.",
        )
    cache.put(space, rows.shape[1], zip(keys.tolist(), map(bytes, rows), strict=True))
    if local:
        for root in workspace.store.roots():
            local.drop_matrices(workspace.store.folder_of(root))
    return Message(message=f"Read {len(keys):,} vectors from {path}.")


def _is_export(path: Path) -> bool:
    try:
        return bool(_read(path))
    except CodewhereError:
        return False


def _read(path: Path) -> tuple[str, np.ndarray, np.ndarray]:
    try:
        with path.open("rb") as stream, np.lib.npyio.NpzFile(stream) as archive:
            space, keys, rows = str(archive["space"]), archive["keys"], archive["vectors"]
        if keys.dtype != np.int64 or rows.dtype != np.int8 or rows.ndim != 2 or keys.shape != rows.shape[:1]:
            raise ValueError("its arrays do not fit together")
    except (OSError, ValueError, KeyError, EOFError, MemoryError, zipfile.BadZipFile) as error:
        raise CodewhereError(
            "bad_file", f"Cannot read vectors from {path} ({error}).", GIVE_EXPORT()
        ) from None
    return space, keys, rows
