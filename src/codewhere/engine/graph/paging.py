"""Which rows of a long list go into a reply."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from codewhere.errors import require_between
from codewhere.search.paths import PathFilter, Tree
from codewhere.workspace.graphs import GraphSource

Item = TypeVar("Item")

# What a reply's rows may take as text. The rest of 8,000 bytes is for its heading and its hint.
ROOM_BYTES = 6900
DEFAULT_ROWS = 50


class Page(NamedTuple):
    """With no `limit`, as many rows as suit an agent's reply. A limit of 0 means all."""

    limit: int | None = None
    offset: int = 0
    path: str = ""  # a filter

    def checked(self) -> "Page":
        require_between("limit", self.limit or 0, 0)
        require_between("offset", self.offset, 0)
        return self

    @property
    def room(self) -> float:
        return ROOM_BYTES if self.limit is None else math.inf

    def rows(self, default: int = DEFAULT_ROWS) -> slice:
        count = default if self.limit is None else self.limit
        return slice(self.offset, self.offset + count if count else None)

    def advice(self, shown: int, total: int, noun: str) -> str:
        if self.offset >= total > 0:
            return f"There are only {total:,} {noun}; lower the offset."
        if self.offset + shown >= total:
            return ""
        return (
            f"{total - self.offset - shown:,} more {noun} are left out. {how_to_go_on(self.offset + shown)}"
        )


class RowFilter:
    """A page's path filter, over the repositories that its rows may lie in."""

    def __init__(self, page: Page, sources: Sequence[GraphSource]) -> None:
        self._numbers = {source.name: number for number, source in enumerate(sources)}
        trees = (Tree(each.snapshot.base if each.view else each.name, each.paths()) for each in sources)
        self._filter = PathFilter(page.path, list(trees)) if page.path.strip() else None

    def __bool__(self) -> bool:
        return self._filter is not None

    def admits(self, repo_name: str, path: str) -> bool:
        """What is external has no path here, and passes a filter that only excludes."""
        if not self._filter:
            return True
        if not path or repo_name not in self._numbers:
            return not self._filter.picks_files
        return (self._numbers[repo_name], path) in self._filter.passed

    def advice(self, kept: int, dropped: int, noun: str) -> str:
        complaint = self._filter.complaint if self._filter else ""
        if kept or not dropped:
            return complaint
        return f"{complaint} No {noun} passes the path filter; without it, the total is {dropped:,}.".lstrip()


def how_to_go_on(offset: int) -> str:
    return f"Narrow with `path`, or go on with offset={offset} (the command lists all with --limit 0)."


def fitting(items: Iterable[Item], cost: Callable[[Item], int], room: float) -> list[Item]:
    """The first items that fit, and at least one."""
    kept: list[Item] = []
    for item in items:
        room -= cost(item)
        if room < 0 and kept:
            break
        kept.append(item)
    return kept


def size(*texts: object) -> int:
    return sum(len(str(text).encode()) + 2 for text in texts)


class Headings:
    """The cost of headings, each of which is written once."""

    def __init__(self) -> None:
        self._seen: set[tuple[object, ...]] = set()

    def cost(self, *parts: object) -> int:
        is_new = parts not in self._seen
        self._seen.add(parts)
        return size(*parts) * is_new
