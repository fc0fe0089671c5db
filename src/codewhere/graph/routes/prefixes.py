"""The whole prefixes of routers, from all the mounts of a project."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from codewhere.graph.routes.patterns import joined
from codewhere.graph.routes.placed import SHARED, PlacedMount, filled
from codewhere.syntax.web_facts import UNKNOWN_PREFIX, MountKind

MAX_PREFIXES = 64  # A router is served below this many at most.
MAX_DEPTH = 40
MAX_CHARACTERS = 500


class _Prefix(NamedTuple):
    text: str
    arguments: tuple[tuple[str, str], ...] = ()  # The nearest call that passed the router on gave these.

    def extended(self, path: str) -> str:
        return joined(self.text, filled(path, self.arguments))

    def passing(self, arguments: tuple[tuple[str, str], ...]) -> tuple[tuple[str, str], ...]:
        passed = ((number, filled(text, self.arguments)[:MAX_CHARACTERS]) for number, text in arguments)
        return tuple(passed) or self.arguments


class Prefixes:
    def __init__(self, mounts: Iterable[tuple[str, PlacedMount]]) -> None:
        """Each mount comes with the path of its file."""
        mounts = list(mounts)
        self._holders = {each.child: each.parent for _, each in mounts if each.kind == MountKind.SAME}
        self._mounts: defaultdict[str, list[tuple[str, PlacedMount]]] = defaultdict(list)
        for path, mount in mounts:
            if mount.kind != MountKind.SAME:
                self._mounts[self._holder(mount.child)].append((path, mount))
        self._known: dict[tuple[str, str], list[_Prefix]] = {}
        takers = [(path, each.parent) for path, each in mounts if each.kind == MountKind.GIVEN]
        self._taking_suffixes = {PurePosixPath(path).suffix for path, _ in takers}
        self._taking = self._with_all_above(router for _, router in takers)

    def of(self, router: str, path: str, own: str = "") -> list[str]:
        """Puts each prefix before `own`. `path` is the asking file, by which a shared name finds mounts."""
        return list(dict.fromkeys(prefix.extended(own) for prefix in self._of(router, path, ())))

    def _with_all_above(self, routers: Iterable[str]) -> set[str]:
        found: set[str] = set()
        pending = list(routers)
        while pending:
            if (router := self._holder(pending.pop())) not in found:
                found.add(router)
                pending += [mount.parent for _, mount in self._mounts.get(router, ())]
        return found

    def _may_be_given(self, router: str) -> bool:
        """Whether it may reach a function that mounts its argument, as nothing else is seen to take it."""
        mounts = self._mounts.get(router, [])
        kinds = {mount.kind for _, mount in mounts} - {MountKind.OWN}
        return (
            kinds == {MountKind.HELD, MountKind.RETURNED}
            and router not in self._taking
            and PurePosixPath(mounts[0][0]).suffix in self._taking_suffixes
            and not any(self._holder(mount.parent) in self._mounts for _, mount in mounts)
        )

    def _holder(self, router: str) -> str:
        return self._holders.get(router) or router

    def _of(self, router: str, path: str, below: tuple[str, ...]) -> list[_Prefix]:
        router = self._holder(router)
        key = router, path if router.startswith(SHARED) else ""
        if key not in self._known:
            self._known[key] = self._compute(router, path, (*below, router))
        return self._known[key]

    def _compute(self, router: str, path: str, below: tuple[str, ...]) -> list[_Prefix]:
        mounts = self._mounts.get(router, []) if len(below) < MAX_DEPTH else []
        mounts = [(at, mount) for at, mount in mounts if self._holder(mount.parent) not in below]

        def of_kind(*kinds: MountKind) -> list[tuple[str, PlacedMount]]:
            found = [(at, mount) for at, mount in mounts if mount.kind in kinds]
            if not router.startswith(SHARED) or len(found) < 2:
                return found
            nearest = max(_shared_folders(at, path) for at, _ in found)
            return [(at, mount) for at, mount in found if _shared_folders(at, path) == nearest]

        own = [mount.prefix for _, mount in of_kind(MountKind.OWN)] or [""]
        if self._may_be_given(router):
            return [_Prefix(joined(UNKNOWN_PREFIX, filled(prefix))) for prefix in own]
        outer = of_kind(MountKind.BELOW, MountKind.INSTEAD) or of_kind(MountKind.HELD)
        found = [
            _Prefix(
                joined(
                    above.extended(mount.prefix), "" if mount.kind == MountKind.INSTEAD else filled(prefix)
                ),
                above.passing(mount.arguments),
            )
            for at, mount in outer
            for above in self._of(mount.parent, at, below)
            for prefix in own
        ]
        return list(dict.fromkeys(found or [_Prefix(filled(prefix)) for prefix in own]))[:MAX_PREFIXES]


def _shared_folders(path: str, other: str) -> int:
    return len(PurePosixPath(posixpath.commonpath([path, other])).parts)
