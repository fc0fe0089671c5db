"""The folders that a server may index or read on behalf of people who have no account on its machine."""

import os
from collections.abc import Sequence

from codewhere.errors import CodewhereError


class PathAllowlist:
    """With `allowed` as None, it holds every folder. Otherwise it holds those and the root."""

    def __init__(self, root: str | None, allowed: Sequence[str] | None) -> None:
        self.folders = None if allowed is None else [*filter(None, [root]), *map(_real_folder, allowed)]

    def allows(self, path: str) -> bool:
        """Links are followed anew each time, since a folder can be replaced by one."""
        if self.folders is None:
            return True
        if "\0" in path:
            return False
        real = os.path.join(os.path.realpath(path), "")
        return any(real.startswith(os.path.join(folder, "")) for folder in self.folders)

    def require(self, path: str) -> None:
        """The refusal is the same whether or not the path exists."""
        if not self.allows(path):
            choice = (
                f"Give a path under {', '.join(self.folders[:10])}, or start" if self.folders else "Start"
            )
            raise CodewhereError(
                "not_allowed",
                f"{path[:300]!r} is outside the folders that this server may read.",
                f"{choice} the server with `--allow DIR`.",
            )


def _real_folder(path: str) -> str:
    if not os.path.isdir(expanded := os.path.expanduser(path)):
        raise CodewhereError("not_found", f"There is no folder {path!r} to allow.", "Give one that exists.")
    return os.path.realpath(expanded)
