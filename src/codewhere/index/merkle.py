"""Folder hashes over content keys. The root's hash names a snapshot, on any machine."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable

from blake3 import blake3

HASH_BYTES = 16


def content_key(data: bytes, suffix: str, language: str, is_translation: bool, path: str) -> bytes:
    """Identifies everything that a file's record depends on."""
    hasher = blake3(f"{suffix}\0{language}\0{is_translation:d}\0{path}\0".encode())
    hasher.update(data)
    return hasher.digest(HASH_BYTES)


def updated_hashes(
    hashes: dict[str, bytes], changed: Iterable[str], files_in: Callable[[str], Collection[tuple[str, bytes]]]
) -> dict[str, bytes]:
    """Hash again the folders above the changed paths. A folder with no indexed file below it has no hash."""
    stale: set[str] = set()
    for path in changed:
        while path and (path := path.rpartition("/")[0]) not in stale:
            stale.add(path)
    children = defaultdict(list)
    for folder in hashes.keys() | stale:
        if folder and (parent := folder.rpartition("/")[0]) in stale:
            children[parent].append(folder)
    hashes = dict(hashes)
    for folder in sorted(stale, key=len, reverse=True):
        subfolders = [child for child in children[folder] if child in hashes]
        members = [*files_in(folder), *((each.rpartition("/")[2] + "/", hashes[each]) for each in subfolders)]
        if members:
            listing = b"".join(name.encode() + b"\0" + key for name, key in sorted(members))
            hashes[folder] = blake3(listing).digest(HASH_BYTES)
        else:
            hashes.pop(folder, None)
    return hashes
