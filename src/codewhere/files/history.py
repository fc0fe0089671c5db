"""Which files changed together in recent commits. Only commits that are new since the last call are read."""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from zlib import crc32

import msgspec

from codewhere.errors import CodewhereError
from codewhere.files.git import Git
from codewhere.storage import replacing

MAX_COMMITS = 1000
MAX_FILES = 20  # A commit that changes more, such as a reformatting, says nothing about any two of them.

# Each commit has the hashes of its paths. Names are not kept, since a user may have excluded them.
_Commits = dict[str, list[int]]
_DIFF = (
    "diff-tree", "--stdin", "--always", "-r", "-z", "--raw", "--no-renames", "--no-ext-diff",
    "--no-textconv", "--ignore-submodules",
)  # fmt: skip


class History:
    def __init__(self, root: str, cache: Path) -> None:
        """It is empty where git cannot tell: outside a repository, or in a clone that lacks the trees."""
        self._commits: _Commits = {}
        with suppress(CodewhereError):
            self._commits = _recent(Git(root), cache)

    def changed_with(self, paths: Collection[str], others: Iterable[str]) -> tuple[dict[str, int], int]:
        """Counts the commits that each of `others` shares with `paths`, and all the commits of `paths`."""
        wanted, names = set(map(_hash, paths)), {_hash(other): other for other in others}
        commits = [files for files in self._commits.values() if not wanted.isdisjoint(files)]
        counts: dict[str, int] = {}
        for path in (names[file] for files in commits for file in files if file in names):
            counts[path] = counts.get(path, 0) + 1
        return counts, len(commits)


def _recent(git: Git, cache: Path) -> _Commits:
    ids = git.run("rev-list", "--no-merges", f"--max-count={MAX_COMMITS}", "HEAD", "--").decode().split()
    known: _Commits = {}
    with suppress(OSError, msgspec.DecodeError):
        known = msgspec.msgpack.decode(cache.read_bytes(), type=_Commits)
    new = [commit for commit in ids if commit not in known]
    known.update(_changes(git, new))
    commits = {commit: known.get(commit, []) for commit in ids}
    if new:
        with suppress(OSError), replacing(cache) as stream:
            stream.write(msgspec.msgpack.encode(commits))
    return commits


def _changes(git: Git, ids: list[str]) -> Iterator[tuple[str, list[int]]]:
    """In git's answer each commit's id is followed by a status, which begins with a colon, and a path."""
    answer = git.run(*_DIFF, stdin="".join(f"{commit}\n" for commit in ids)) if ids else b""
    changes: dict[str, list[str]] = {}
    paths: list[str] = []
    fields = iter(os.fsdecode(answer).split("\0"))
    for field in fields:
        if field.startswith(":"):
            paths.append(next(fields, ""))
        else:
            paths = changes[field] = []
    for commit, paths in changes.items():
        own = [path.removeprefix(git.prefix) for path in paths if path.startswith(git.prefix)]
        yield commit, list(map(_hash, own)) if len(paths) <= MAX_FILES else []


def _hash(path: str) -> int:
    return crc32(os.fsencode(path))
