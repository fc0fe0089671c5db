"""What a search answers."""

from typing import Self

from msgspec import UNSET, Struct, UnsetType, field

from codewhere.engine.replies.base import Answer, Skips


class Neighbour(Struct):
    symbol: str
    path: str
    line: int


class Neighbours(Struct):
    total: int
    main: list[Neighbour]


class Hit(Struct, kw_only=True):
    rank: int
    score: float
    repo_name: str
    file: str
    path: str
    lines: str
    language: str
    type: str
    symbol: str
    context: str
    signature: str
    code: str = ""  # It is the whole chunk, or the lines of it that matter most, or nothing.
    code_line: int = 0  # `code` begins on this line.
    callers: Neighbours | UnsetType = UNSET  # Only the best hits have them, from resolved calls.
    callees: Neighbours | UnsetType = UNSET
    uses: int | UnsetType = UNSET  # The definition of a name that was asked for counts its resolved uses.
    # Brief text shows these lines of `code`. It gives a hit with none its heading, and leaves out the others.
    key_lines: list[int] | UnsetType = UNSET

    @property
    def span(self) -> tuple[int, int]:
        first, last = self.lines.split("-")
        return int(first), int(last)


class SearchReply(Answer, kw_only=True):
    query: str
    total_results: int = 0
    omitted: int = 0  # The budget left these hits out, or left them without code.
    skipped: Skips = field(default_factory=Skips)
    spans_repositories: bool = False  # It is true if more than one was searched.
    folders: dict[str, str] | UnsetType = UNSET  # Each dependency that has a hit lies in its folder.
    results: list[Hit] = field(default_factory=list)
    # An exact search has a hit for each line. These count all its pages, and the lines before this page.
    total_matches: int | UnsetType = UNSET
    total_files: int | UnsetType = UNSET
    offset: int | UnsetType = UNSET

    def group_by_file(self) -> Self:
        """Put the hits in source order, the file with the best hit first."""
        best = {hit.file: hit.rank for hit in reversed(self.results)}
        self.results.sort(key=lambda hit: (best[hit.file], hit.span))
        return self
