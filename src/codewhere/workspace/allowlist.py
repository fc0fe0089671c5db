"""The folders that a server may index or read on behalf of people who have no account on its machine."""

import os
from collections.abc import Sequence

from codewhere.errors import CodewhereError
from codewhere.files.volumes import real_path
from codewhere.notices import workspace as notices


class PathAllowlist:
    """It allows the root and the `allowed` folders, or every folder if `allowed` is None."""

    def __init__(self, root: str | None, allowed: Sequence[str] | None) -> None:
        self.folders = None if allowed is None else [*filter(None, [root]), *map(_real_folder, allowed)]

    def allows(self, path: str) -> bool:
        """Links are followed anew each time, since a folder can be replaced by one."""
        if self.folders is None:
            return True
        if "\0" in path:
            return False
        real = os.path.join(real_path(path), "")
        return any(real.startswith(os.path.join(folder, "")) for folder in self.folders)

    def require(self, path: str) -> None:
        """The refusal is the same whether or not the path exists."""
        if not self.allows(path):
            folders = ", ".join((self.folders or [])[:10])
            problem = f"{path[:300]!r} is outside the folders that this server may read."
            remedy = notices.USE_ALLOWED(folders=folders) if folders else notices.ALLOW_FOLDER()
            raise CodewhereError("not_allowed", problem, remedy)


def _real_folder(path: str) -> str:
    if not os.path.isdir(expanded := os.path.expanduser(path)):
        raise CodewhereError("not_found", f"There is no folder {path!r} to allow.", "Give one that exists.")
    return real_path(expanded)
