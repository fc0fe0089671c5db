"""A search's request is checked before any work is done."""

import re
import sys
from collections.abc import Sequence
from typing import NamedTuple

from codewhere.errors import CodewhereError, require_between
from codewhere.search.filters import Filters, kinds_in, languages_in
from codewhere.settings import DEFAULT_BUDGET

MAX_QUERY_CHARACTERS = 100_000
MAX_KEYWORDS, MAX_KEYWORD_CHARACTERS = 32, 2000
# A query is a report if it is longer than this on one line or on several, or has a frame of a stack trace.
LONG_LINE, LONG_LINES = 400, 100
DEFAULT_LIMIT, MAX_LIMIT = 10, 200
MAX_LINES = 100_000  # An exact search gives this many on one page.
MATCH_MODES = ("auto", "text", "regex")

_FRAME = re.compile(r'File "[^"]+", line \d|(?:^|\s)at .*\.\w+:\d|\n.*\.\w+[:(]\d')


class Request(NamedTuple):
    query: str
    limit: int
    filters: Filters
    max_tokens: int
    match: str = "auto"
    offset: int = 0
    keywords: tuple[str, ...] = ()
    has_limit: bool = False  # The caller chose the limit, and so wants to see that many hits.

    @property
    def is_brief(self) -> bool:
        """Whoever raises the budget or the limit wants to read more."""
        return self.max_tokens <= DEFAULT_BUDGET and self.limit <= DEFAULT_LIMIT

    @property
    def is_report(self) -> bool:
        most = LONG_LINES if "\n" in self.query else LONG_LINE
        return len(self.query) > most or bool(_FRAME.search(self.query))

    @property
    def is_exact(self) -> bool:
        return self.match != "auto"


def checked_request(
    query: str,
    limit: int | None,
    filters: Filters,
    max_tokens: int | None,
    budget: int,
    match: str,
    offset: int,
    keywords: str | Sequence[str],
) -> Request:
    """`budget` is what the settings give a reply for which no size is asked."""
    if (match := match.strip().lower() or "auto") not in MATCH_MODES:
        raise CodewhereError("bad_argument", f"`match` cannot be {match[:40]!r}.", "Use auto, text or regex.")
    require_between("offset", offset, 0)
    has_limit = limit is not None
    if match == "auto":
        if offset:
            raise CodewhereError("bad_argument", "Ranked hits have no pages.", "Raise the limit instead.")
        query, limit = masked(_bounded(query.strip())), DEFAULT_LIMIT if limit is None else limit
        require_between("limit", limit, 1)
        limit = min(limit, MAX_LIMIT)
    else:
        if "\n" in (query := _bounded(query.strip("\r\n"))):
            raise CodewhereError("bad_argument", "An exact search matches within a line.", "Give one line.")
        if limit is not None:
            require_between("limit", limit, 0)
            budget = sys.maxsize  # Whoever asks for a number of lines gets them.
        limit = min(limit or MAX_LINES, MAX_LINES)
    max_tokens = budget if max_tokens is None else max_tokens
    require_between("max_tokens", max_tokens, 1)
    languages_in(filters.language)
    kinds_in(filters.kind)
    filters = Filters(*map(str.strip, filters))
    return Request(query, limit, filters, max_tokens, match, offset, _keywords_in(keywords), has_limit)


def _keywords_in(given: str | Sequence[str]) -> tuple[str, ...]:
    text = given if isinstance(given, str) else " ".join(given)
    words = tuple(dict.fromkeys(re.findall(r"[^\s,，、]+", masked(text[:MAX_KEYWORD_CHARACTERS]))))
    if len(words) > MAX_KEYWORDS or len(text) > MAX_KEYWORD_CHARACTERS:
        problem = f"There may be {MAX_KEYWORDS} keywords, of {MAX_KEYWORD_CHARACTERS:,} characters in all."
        raise CodewhereError("bad_argument", problem, "Give the few likeliest.")
    return words


def masked(query: str) -> str:
    if not (re.search(r"\S{12}", query) and re.search(r"[\d=:-]", query)):  # Most searches skip the import.
        return query
    from codewhere.files.secrets import mask

    return mask(query).text


def _bounded(query: str) -> str:
    if not query:
        raise CodewhereError("empty_query", "The query is empty.", "Give a name, or say what the code does.")
    if len(query) > MAX_QUERY_CHARACTERS:
        raise CodewhereError(
            "query_too_long",
            f"The query has more than {MAX_QUERY_CHARACTERS:,} characters.",
            "Keep its most telling lines.",
        )
    return query
