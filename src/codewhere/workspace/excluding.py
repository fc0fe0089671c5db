"""Excludes as a request meets them: adding, taking out, and saying where one was given."""

import os
from collections.abc import Sequence

from codewhere.errors import CodewhereError
from codewhere.files.tree import Excludes
from codewhere.index.exclusions import GlobList
from codewhere.index.registry import Registry
from codewhere.notices import workspace as notices
from codewhere.notices.base import Notice, Template
from codewhere.workspace.allowlist import PathAllowlist


def own_globs(registry: Registry, root: str) -> list[str]:
    """List the patterns given for this folder: here, in another worktree, or where it was before."""
    return list(dict.fromkeys(glob for each in _own(registry.excludes_in(root)) for glob in each.globs))


def require_removable(
    registry: Registry, allowlist: PathAllowlist, root: str, globs: Sequence[str], added: Sequence[GlobList]
) -> None:
    """Each pattern must be the root's own, or among those that the same request adds."""
    for glob in (glob for glob in globs if not any(glob in each for each in added)):
        matching = [
            each for each in registry.excludes_in(root) if glob in each.globs and not each.fingerprints
        ]
        if not matching:
            listed = ", ".join(own_globs(registry, root))[:1000]
            hint = f"It has: {listed}." if listed else "It has none."
            raise CodewhereError("not_excluded", f"{glob[:200]!r} is not among this folder's excludes.", hint)
        if not any(allowlist.allows(each.origin) for each in _own(matching)):
            problem = f"{glob[:200]!r} cannot be taken out here."
            raise CodewhereError(
                "not_excluded", problem, _naming_origin(notices.EXCLUDE_GIVEN_FOR, matching[0].origin, glob)
            )


def take_out(registry: Registry, allowlist: PathAllowlist, root: str, globs: Sequence[str]) -> None:
    if globs:
        origins = {each.origin for each in _own(registry.excludes_in(root))}
        registry.take_out(filter(allowlist.allows, origins), globs)


def explanation(
    root: str, excludes: Sequence[Excludes], path: str = "", *, is_package: bool = False
) -> Notice | None:
    """Say which exclude hides the path, by default the root, and how to take it out."""
    if not (path or any(each.root_in_origin for each in excludes)):
        return None
    from codewhere.files.excludes import Excluder

    if match := Excluder(root, excludes, is_package=is_package).hiding(path):
        return _naming_origin(notices.EXCLUDED_BY, match.origin, match.pattern.text)
    return None


def require_included(registry: Registry, root: str) -> None:
    if why := explanation(root, registry.excludes_in(root)):
        raise CodewhereError("excluded", f"{root} is not indexed.", why)


def _own(excludes: Sequence[Excludes]) -> list[Excludes]:
    return [
        each for each in excludes if not (each.origin_in_root or each.root_in_origin or each.fingerprints)
    ]


def _naming_origin(template: Template, origin: str, glob: str) -> Notice:
    where = "where" if os.path.isdir(origin) else "which has moved. In its new place"
    return template(origin=repr(origin), where=where, glob=repr(glob))
