"""A search's request is checked before any work is done."""

import re
from typing import NamedTuple

from codewhere.errors import CodewhereError, require_between
from codewhere.search.filters import Filters, kinds_in, languages_in

MAX_QUERY_CHARACTERS = 10_000
MAX_LIMIT = 200


class Request(NamedTuple):
    query: str
    limit: int
    filters: Filters
    max_tokens: int


def checked(request: Request) -> Request:
    query = request.query.strip().encode(errors="replace").decode()
    if not query:
        raise CodewhereError("empty_query", "The query is empty.", "Give a name, or say what the code does.")
    if len(query) > MAX_QUERY_CHARACTERS:
        raise CodewhereError(
            "query_too_long",
            f"The query has {len(query):,} characters, and the limit is {MAX_QUERY_CHARACTERS:,}.",
            "Keep its most telling lines.",
        )
    require_between("limit", request.limit, 1)
    require_between("max_tokens", request.max_tokens, 1)
    languages_in(request.filters.language)
    kinds_in(request.filters.kind)
    if re.search(r"\S{12}", query) and re.search(r"[\d=:-]", query):  # Most searches skip the import.
        from codewhere.files.secrets import mask

        query = mask(query).text
    filters = Filters(*map(str.strip, request.filters))
    return request._replace(query=query, limit=min(request.limit, MAX_LIMIT), filters=filters)
