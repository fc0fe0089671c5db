"""Which commits a ref asks to compare, and what each of them holds."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence

from codewhere.errors import CodewhereError
from codewhere.files.git import Git, failure

BATCH_BYTES = 32 << 20


class Commit:
    """The regular files of a commit or a tree that lie under the root. With no id, there are none."""

    def __init__(self, git: Git, object_id: str) -> None:
        self._git = git
        self.blobs: dict[str, str] = {}  # Each path from the root has its object id.
        arguments = "ls-tree", "-rz", "--full-tree", object_id, "--", git.prefix or "."
        for record in os.fsdecode(git.run(*arguments) if object_id else b"").split("\0"):
            head, _, path = record.partition("\t")
            if head.startswith("100"):
                self.blobs[path.removeprefix(git.prefix)] = head.rpartition(" ")[2]

    def contents(self, paths: Sequence[str], max_bytes: int) -> Iterator[tuple[str, bytes]]:
        """Files that are too large are left out."""
        batches: list[list[tuple[str, int]]] = []
        room = 0
        for path, line in zip(paths, self._cat("--batch-check", paths).splitlines(), strict=True):
            if line.endswith(b" missing"):
                raise failure(f"this clone lacks the earlier content of {path!r}")
            if (size := int(line.split()[2])) <= max_bytes:
                if room <= 0:
                    batches.append([])
                    room = BATCH_BYTES
                batches[-1].append((path, size))
                room -= size
        for batch in batches:
            output, end = self._cat("--batch", [path for path, _ in batch]), -1
            for path, size in batch:
                start = output.index(b"\n", end + 1) + 1
                end = start + size
                yield path, output[start:end]

    def _cat(self, mode: str, paths: Sequence[str]) -> bytes:
        ids = "".join(f"{self.blobs[path]}\n" for path in paths)
        return self._git.run("cat-file", mode, stdin=ids) if paths else b""


def sides_of(git: Git, ref: str) -> tuple[Commit, Commit | None]:
    """The earlier and the later side of `REF`, `A...B` or `A..B`. None stands for the files on disk."""
    first, dots, second = ref.partition("..." if "..." in ref else "..")
    first, second = first or "HEAD", second or "HEAD"
    earlier, later = _object_id(git, first, "commit"), _object_id(git, second, "commit")
    if earlier and later and earlier != later and dots != "..":
        earlier = _merge_base(git, earlier, later, f"{first[:100]}..{second[:100]}")
    # A tree has no history, so it is compared as it is.
    before = Commit(git, earlier or _tree_id(git, first))
    return before, Commit(git, later or _tree_id(git, second)) if dots else None


def _object_id(git: Git, ref: str, kind: str) -> str:
    """The ref travels on standard input, where it cannot be an option."""
    if not ref.isprintable() or re.search(r"^-|:|\.\.", ref):
        return ""
    answer = git.run("cat-file", "--batch-check", stdin=f"{ref}^{{{kind}}}\n").split()
    is_found = len(answer) == 3 and answer[1] == kind.encode() and answer[2].isdigit()
    return answer[0].decode() if is_found else ""


def _tree_id(git: Git, ref: str) -> str:
    """Before the first commit, HEAD has no tree."""
    if (tree := _object_id(git, ref, "tree")) or ref == "HEAD":
        return tree
    hint = "Give a branch, tag or commit, such as main or HEAD~2, or a range, such as main...topic."
    raise CodewhereError("bad_ref", f"There is no commit {ref[:100]!r}.", hint)


def _merge_base(git: Git, one: str, other: str, direct_range: str) -> str:
    if base := git.run("merge-base", one, other, may_find_nothing=True).decode().strip():
        return base
    hint = f"In a shallow clone, fetch more history. To compare them directly, give {direct_range}."
    raise CodewhereError("bad_ref", "The two commits have no common ancestor in this clone.", hint)


def blob_ids(data: bytes, id_length: int) -> set[str]:
    """The ids that git may have given this content: as it is, or with the line ends of a commit."""
    algorithm = "sha1" if id_length == 40 else "sha256"
    return {
        hashlib.new(algorithm, b"blob %d\0%b" % (len(form), form), usedforsecurity=False).hexdigest()
        for form in ((data, data.replace(b"\r\n", b"\n")) if b"\r" in data else (data,))
    }
