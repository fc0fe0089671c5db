"""The source that a snapshot lacks, and that could therefore hold a use which no answer shows."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from codewhere.files.unread import tracked_under
from codewhere.index.snapshot import Snapshot
from codewhere.syntax.detect import language_of, role_of

# The other reasons are for what holds no code of the project, or what its users chose to leave out.
_REASONS = ("too_large", "minified", "generated", "crashed", "unreadable", "bad_notebook", "binary")


class Gap(NamedTuple):
    path: str
    language: str
    reason: str


_known: WeakKeyDictionary[Snapshot, tuple[list[Gap], list[str]]] = WeakKeyDictionary()


def skipped_source(snapshot: Snapshot) -> list[Gap]:
    """Code and templates that were skipped for their size or content, and folders that could not be read."""
    return _sorted_out(snapshot)[0]


def ignored_source(snapshot: Snapshot) -> list[Gap]:
    """Code and templates that git tracks, although an ignore rule hides them."""
    paths = tracked_under(snapshot.base, _sorted_out(snapshot)[1])
    return [gap for path in paths if _is_source(gap := Gap(path, language_of(path), "ignored"))]


def _sorted_out(snapshot: Snapshot) -> tuple[list[Gap], list[str]]:
    if snapshot not in _known:
        skipped = sorted(snapshot.skipped())
        gaps = (Gap(path, language_of(path), reason) for path, reason in skipped if reason in _REASONS)
        ignored = [path for path, reason in skipped if reason == "ignored"]
        _known[snapshot] = list(filter(_is_source, gaps)), ignored
    return _known[snapshot]


def _is_source(gap: Gap) -> bool:
    return gap.path.endswith("/") or role_of(gap.language) == "code" or gap.language in ("html", "template")
