"""How a repository falls into folders, and which files rely on which definitions."""

import json
import posixpath
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from codewhere.graph.queries.reader import HANDLES, REQUESTS, Reader
from codewhere.graph.schema import KEY_BITS, KEY_MASK
from codewhere.index.traits import TESTS, Trait, traits_of

# A folder is shown as its subfolders while it holds more than this share of the source.
SPLIT_SHARE = 0.15
LEAST_SHARE = 0.02

_PURPOSES = {
    "tests": int(TESTS),
    "docs": int(Trait.PROSE),
    "data": int(Trait.DATA),
    "examples": int(Trait.EXAMPLE),
    "tooling": int(Trait.TOOLING),
    "generated": int(Trait.FOREIGN),
}
# A request that fits several routes still shows that its folder calls the server.
_USES = f"""
SELECT DISTINCT value, target FROM json_each(?) CROSS JOIN edges
ON source BETWEEN value << {KEY_BITS} AND (value << {KEY_BITS}) + {KEY_MASK}
WHERE (certain OR edges.type = {REQUESTS}) AND edges.type != {HANDLES} AND target >> {KEY_BITS} != value
"""


class ProjectFile(NamedTuple):
    id: int
    path: str
    language: str
    purpose: str  # It is "source", or one of `_PURPOSES`.


def project_files(reader: Reader) -> list[ProjectFile]:
    rows = reader.execute("SELECT id, path, language FROM files ORDER BY path")
    return [ProjectFile(id_, path, language, _purpose(path, language)) for id_, path, language in rows]


def _purpose(path: str, language: str) -> str:
    traits = traits_of(path, language)
    return next((purpose for purpose, mask in _PURPOSES.items() if traits & mask), "source")


def uses_across_files(reader: Reader, users: Iterable[ProjectFile]) -> list[tuple[int, int]]:
    """Pairs a file's id with each node that it uses in another file."""
    return reader.execute(_USES, (json.dumps([file.id for file in users]),)).fetchall()


def parts_of(files: Sequence[ProjectFile], prefix: str, most: int) -> dict[str, list[ProjectFile]]:
    """Divides the files under `prefix` among folders, going deeper where most of the source lies."""
    total = source_count(files)
    parts: dict[str, list[ProjectFile]] = {}
    waiting = {prefix: list(files)}
    while waiting:
        folder = max(waiting, key=lambda each: source_count(waiting[each]))
        members = waiting.pop(folder)
        if folder != prefix and source_count(members) <= SPLIT_SHARE * total:
            parts[folder] = members
            continue
        inner = _subfolders(members, folder)
        # Small subfolders stay with their parent, so that one wide folder does not fill the list.
        least = 1 if folder == prefix else max(2, LEAST_SHARE * total)
        notable = [each for each in inner if each != folder and _is_notable(inner[each], least)]
        notable.sort(key=lambda each: (-source_count(inner[each]), -len(inner[each]), each))
        room = most if folder == prefix else min(most // 3, most - len(parts) - len(waiting))
        waiting |= {each: inner.pop(each) for each in notable[: max(0, room)]}
        parts[folder] = [file for rest in inner.values() for file in rest]
    return {folder: members for folder, members in parts.items() if members}


def source_count(files: Iterable[ProjectFile]) -> int:
    return sum(file.purpose == "source" for file in files)


def main_purpose(files: Sequence[ProjectFile]) -> str:
    """Source counts for more than the tests, data and text that lie beside it."""
    counts = Counter(file.purpose for file in files)
    return "source" if counts["source"] * 8 >= len(files) else counts.most_common(1)[0][0]


def _is_notable(files: Sequence[ProjectFile], least: float) -> bool:
    return source_count(files) >= least or (
        len(files) >= least and main_purpose(files) not in ("source", "data")
    )


def _subfolders(files: Iterable[ProjectFile], prefix: str) -> dict[str, list[ProjectFile]]:
    """The folder's own files stand under `prefix`. A chain such as `java/com/acme/` counts as one step."""
    groups: dict[str, list[ProjectFile]] = {}
    for file in files:
        groups.setdefault(file.path[: file.path.find("/", len(prefix)) + 1] or prefix, []).append(file)
    return {_shared_folder(members): members for members in groups.values()}


def _shared_folder(files: Sequence[ProjectFile]) -> str:
    shared = posixpath.commonpath([posixpath.dirname(file.path) for file in files])
    return shared and f"{shared}/"
