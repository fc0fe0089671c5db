"""Runs git without running anything that the repository's configuration names.

Only `ls-tree`, `cat-file`, `merge-base`, `ls-files`, `rev-list` and `diff-tree` are used, the last for names
alone. They never look at the work tree, so no filter, text conversion, external diff or hook has a reason to
run, and the file monitor is switched off.
"""

import os
import subprocess

from codewhere.errors import CodewhereError
from codewhere.files.roots import work_tree
from codewhere.notices.indexing import INSTALL_GIT, USE_SYMBOL

GIT_SECONDS = 60

_OPTIONS = ("--no-pager", "--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=")
# A partial clone would fetch what it lacks, through a command that its configuration chooses.
_ENVIRONMENT = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_TERMINAL_PROMPT": "0"}
_USER_SETTINGS = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM")


class Git:
    """The checkout that holds `root`."""

    def __init__(self, root: str) -> None:
        top = work_tree(root)
        if top is None:
            raise CodewhereError("not_a_git_repository", f"{root} is not in a git repository.", USE_SYMBOL())
        self.top = top
        self.prefix = "" if root == top else os.path.relpath(root, top).replace(os.sep, "/") + "/"
        self._program = _git_program(root)

    def tracked(self) -> dict[str, bool]:
        """Each tracked path under the root, and whether a sparse checkout leaves it out."""
        listing = os.fsdecode(self.run("ls-files", "-zt", "--", self.prefix or "."))
        return {record[2 + len(self.prefix) :]: record[0] == "S" for record in listing.split("\0") if record}

    def run(self, *arguments: str, stdin: str = "", may_find_nothing: bool = False) -> bytes:
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k in _USER_SETTINGS}
        try:
            done = subprocess.run(
                [self._program, *_OPTIONS, "-C", self.top, *arguments],
                input=stdin.encode(),
                capture_output=True,
                cwd=os.path.dirname(self._program),
                env=inherited | _ENVIRONMENT,
                timeout=GIT_SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise failure(type(error).__name__) from None
        if done.returncode not in (0, int(may_find_nothing)):
            errors = done.stderr.decode(errors="replace").splitlines()
            raise failure(next((line for line in errors if line.startswith("fatal")), "no reason")[:300])
        return done.stdout


def failure(reason: str) -> CodewhereError:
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
