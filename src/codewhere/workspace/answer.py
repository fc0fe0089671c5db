"""What every answer about code says of itself: how far it can be trusted, and what it was read from."""

from collections import Counter
from typing import Literal, TypeVar

from msgspec import UNSET, Struct, UnsetType, field

from codewhere.index.jobs import JobProgress
from codewhere.notices.base import Notice

Status = Literal["ready", "weak", "empty", "indexing", "error"]


class Reply(Struct, kw_only=True):
    success: bool = True


class PublishedSnapshot(Struct, kw_only=True):
    """This names a snapshot in a team's store."""

    repo_name: str
    snapshot: str
    published_at: str
    age_seconds: int


class Answer(Reply, kw_only=True):
    """An answer is a reply about code. Every status but `ready` comes with a hint."""

    status: Status = "ready"
    hint: str = ""  # This is the notices in words.
    notices: list[Notice] = field(default_factory=list)
    progress: JobProgress | UnsetType = UNSET
    published: list[PublishedSnapshot] | UnsetType = UNSET  # It is set if a store was read.


AnyAnswer = TypeVar("AnyAnswer", bound=Answer)


class Skips(Struct):
    """A skipped folder counts once, since it is never entered."""

    count: int = 0
    reasons: dict[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, counts: Counter[str]) -> "Skips":
        return cls(counts.total(), dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))))
