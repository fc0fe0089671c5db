"""Which rows of a long list go into a reply."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from codewhere.errors import require_between
from codewhere.graph.queries.source import GraphSource
from codewhere.notices import graph as notices
from codewhere.notices.base import Notice
from codewhere.search.paths import PathFilter, Tree

Item = TypeVar("Item")

# A reply's rows may take this much as text. The rest of 8,000 bytes is for its heading and its hint.
ROOM_BYTES = 6900
DEFAULT_ROWS = 50


class Page(NamedTuple):
    """With no `limit`, a page has as many rows as suit an agent's reply. A limit of 0 means all."""

    limit: int | None = None
    offset: int = 0
    path: str = ""  # It is a path filter.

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

    def notices(self, shown: int, total: int, noun: str) -> list[Notice]:
        if self.offset >= total > 0:
            return [notices.PAST_THE_END(total=total, noun=noun)]
        end = self.offset + shown
        return [notices.MORE_ROWS(count=total - end, noun=noun, offset=end)] if end < total else []


class RowFilter:
    """A page's path filter, over the repositories that its rows may lie in."""

    def __init__(self, page: Page, sources: Sequence[GraphSource]) -> None:
        self._numbers = {source.name: number for number, source in enumerate(sources)}
        trees = (Tree(each.base, each.reader.paths()) for each in sources)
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

    def notices(self, kept: int, dropped: int, noun: str) -> list[Notice]:
        found = []
        if self._filter and self._filter.complaint:
            found.append(notices.BAD_FILTER(problem=self._filter.complaint))
        if dropped and not kept:
            found.append(notices.ALL_FILTERED(noun=noun, total=dropped))
        return found


def fitting(items: Iterable[Item], cost: Callable[[Item], int], room: float) -> list[Item]:
    """Returns the first items that fit, and at least one."""
    kept: list[Item] = []
    for item in items:
        room -= cost(item)
        if room < 0 and kept:
            break
        kept.append(item)
    return kept


def size(*texts: object) -> int:
    return sum(len(str(text).encode()) + 2 for text in texts)


class HeadingCosts:
    """The cost of headings, each of which is written once."""

    def __init__(self) -> None:
        self._seen: set[tuple[object, ...]] = set()

    def cost(self, *parts: object) -> int:
        is_new = parts not in self._seen
        self._seen.add(parts)
        return size(*parts) * is_new
