"""What a commit holds, read without running anything that the repository's configuration names.

Only `ls-tree` and `cat-file` are used. They never look at the index or the work tree, so no
filter, text conversion, external diff, file monitor or hook has a reason to run.
"""

import hashlib
import os
import re
import subprocess
from collections.abc import Iterator, Sequence

from codewhere.errors import CodewhereError
from codewhere.files.roots import work_tree
from codewhere.notices.indexing import INSTALL_GIT, USE_SYMBOL

GIT_SECONDS = 60
BATCH_BYTES = 32 << 20

_OPTIONS = ("--no-pager", "--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=")
# A partial clone would fetch what it lacks, through a command that its configuration chooses.
_ENVIRONMENT = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_TERMINAL_PROMPT": "0"}
_USER_SETTINGS = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM")


class Commit:
    """The regular files of `ref` that lie under `root`. Before the first commit, HEAD has none."""

    def __init__(self, root: str, ref: str) -> None:
        top = work_tree(root)
        if top is None:
            raise CodewhereError("not_a_git_repository", f"{root} is not in a git repository.", USE_SYMBOL())
        self.top = top
        self._git = _git_program(root)
        self.blobs: dict[str, str] = {}  # Each path from the root has its object id.
        tree = self._tree_of(ref)
        prefix = "" if root == top else os.path.relpath(root, top).replace(os.sep, "/") + "/"
        listing = self._run("ls-tree", "-rz", "--full-tree", tree, "--", prefix or ".") if tree else b""
        for record in os.fsdecode(listing).split("\0"):
            head, _, path = record.partition("\t")
            if head.startswith("100"):
                self.blobs[path.removeprefix(prefix)] = head.rpartition(" ")[2]

    def contents(self, paths: Sequence[str], max_bytes: int) -> Iterator[tuple[str, bytes]]:
        """Files that are too large are left out."""
        batches: list[list[tuple[str, int]]] = []
        room = 0
        for path, line in zip(paths, self._cat("--batch-check", paths).splitlines(), strict=True):
            if line.endswith(b" missing"):
                raise _failure(f"this clone lacks the earlier content of {path!r}")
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
        return self._run("cat-file", mode, stdin=ids) if paths else b""

    def _tree_of(self, ref: str) -> str:
        """The ref travels on standard input, where it cannot be an option."""
        if ref.isprintable() and not re.search(r"^-|:|\.\.", ref):
            answer = self._run("cat-file", "--batch-check", stdin=f"{ref}^{{tree}}\n").split()
            if len(answer) == 3 and answer[1] == b"tree" and answer[2].isdigit():
                return answer[0].decode()
        if ref == "HEAD":
            return ""
        hint = "Give one branch, tag or commit, such as main or HEAD~2."
        raise CodewhereError("bad_ref", f"There is no commit {ref[:100]!r}.", hint)

    def _run(self, *arguments: str, stdin: str = "") -> bytes:
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k in _USER_SETTINGS}
        try:
            done = subprocess.run(
                [self._git, *_OPTIONS, "-C", self.top, *arguments],
                input=stdin.encode(),
                capture_output=True,
                cwd=os.path.dirname(self._git),
                env=inherited | _ENVIRONMENT,
                timeout=GIT_SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise _failure(type(error).__name__) from None
        if done.returncode:
            errors = done.stderr.decode(errors="replace").splitlines()
            raise _failure(
                next((line for line in errors if line.startswith("fatal")), "no reason stdin")[:300]
            )
        return done.stdout


def blob_ids(data: bytes, id_length: int) -> set[str]:
    """The ids that git may have given this content: as it is, or with the line ends of a commit."""
    algorithm = "sha1" if id_length == 40 else "sha256"
    return {
        hashlib.new(algorithm, b"blob %d\0%b" % (len(form), form), usedforsecurity=False).hexdigest()
        for form in ((data, data.replace(b"\r\n", b"\n")) if b"\r" in data else (data,))
    }


def _failure(reason: str) -> CodewhereError:
    hint = "Check that `git diff` works there. In a partial clone, that also fetches what is missing."
    return CodewhereError("git_failed", f"Git could not read the commit ({reason}).", hint)


def _git_program(root: str) -> str:
    """Find git on PATH, but never in the repository or in a folder relative to the current one."""
    for folder in filter(os.path.isabs, os.get_exec_path()):
        program = os.path.join(folder, "git.exe" if os.name == "nt" else "git")
        is_inside = os.path.join(os.path.realpath(folder), "").startswith(os.path.join(root, ""))
        if not is_inside and os.path.isfile(program) and os.access(program, os.X_OK):
            return program
    raise CodewhereError("git_missing", "Git was not found on PATH.", INSTALL_GIT())
