"""The whole prefixes of routers, from all the mounts of a project."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath

from codewhere.graph.routes.patterns import joined
from codewhere.graph.routes.placed import SHARED, PlacedMount
from codewhere.syntax.web_facts import MountKind

MAX_PREFIXES = 16  # A router is served below this many at most.
MAX_DEPTH = 40


class Prefixes:
    def __init__(self, mounts: Iterable[tuple[str, PlacedMount]]) -> None:
        """Each mount comes with the path of its file."""
        mounts = list(mounts)
        self._holders = {each.child: each.parent for _, each in mounts if each.kind == MountKind.SAME}
        self._mounts: defaultdict[str, list[tuple[str, PlacedMount]]] = defaultdict(list)
        for path, mount in mounts:
            if mount.kind != MountKind.SAME:
                self._mounts[self._holder(mount.child)].append((path, mount))
        self._known: dict[tuple[str, str], list[str]] = {}

    def of(self, router: str, path: str) -> list[str]:
        """`path` is the file that asks, by which a shared name finds its mounts."""
        return self._of(router, path, ())

    def _holder(self, router: str) -> str:
        return self._holders.get(router) or router

    def _of(self, router: str, path: str, below: tuple[str, ...]) -> list[str]:
        router = self._holder(router)
        key = router, path if router.startswith(SHARED) else ""
        if key not in self._known:
            self._known[key] = self._compute(router, path, (*below, router))
        return self._known[key]

    def _compute(self, router: str, path: str, below: tuple[str, ...]) -> list[str]:
        mounts = self._mounts.get(router, []) if len(below) < MAX_DEPTH else []
        mounts = [(at, mount) for at, mount in mounts if self._holder(mount.parent) not in below]

        def of_kind(*kinds: MountKind) -> list[tuple[str, PlacedMount]]:
            found = [(at, mount) for at, mount in mounts if mount.kind in kinds]
            if not router.startswith(SHARED) or len(found) < 2:
                return found
            nearest = max(_shared_folders(at, path) for at, _ in found)
            return [(at, mount) for at, mount in found if _shared_folders(at, path) == nearest]

        own = [mount.prefix for _, mount in of_kind(MountKind.OWN)] or [""]
        outer = of_kind(MountKind.BELOW, MountKind.INSTEAD) or of_kind(MountKind.HELD)
        found = [
            joined(joined(above, mount.prefix), "" if mount.kind == MountKind.INSTEAD else prefix)
            for at, mount in outer
            for above in self._of(mount.parent, at, below)
            for prefix in own
        ]
        return list(dict.fromkeys(found or own))[:MAX_PREFIXES]


def _shared_folders(path: str, other: str) -> int:
    return len(PurePosixPath(posixpath.commonpath([path, other])).parts)
