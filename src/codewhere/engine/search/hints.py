"""A search that finds nothing says why, and what to try next."""

import re

from codewhere.engine.replies.base import Skips
from codewhere.engine.search.request import Request
from codewhere.notices import search as notices
from codewhere.notices.base import Notice
from codewhere.search.corpus import Corpus
from codewhere.search.filters import allowed_chunks, path_filter


def filter_problems(corpus: Corpus, request: Request) -> list[Notice]:
    problem = request.filters.path and path_filter(corpus, request.filters.path).complaint
    return [notices.PATH_FILTER_PROBLEM(problem=problem)] if problem else []


def why_empty(corpus: Corpus, request: Request, skipped: Skips) -> list[Notice]:
    if not re.search(r"[^\W_]", request.query):
        return [notices.ONLY_PUNCTUATION()]
    has_every_file = all(snapshot.has_checkout for snapshot in corpus.snapshots)
    if found := filter_problems(corpus, request):
        found.append(notices.LOOSEN_FILTERS())
    elif has_every_file and any(request.filters) and not allowed_chunks(corpus, request.filters).any():
        found.append(notices.NOTHING_PASSES_FILTERS())
    elif not corpus.live_chunks:
        found.append(notices.NO_TEXT())
    else:
        found.append(notices.NO_MATCH_IN_FILTERS() if any(request.filters) else notices.NO_MATCH())
    return found + not_searched(skipped)


def not_searched(skipped: Skips) -> list[Notice]:
    reasons = ", ".join(f"{count} {reason}" for reason, count in skipped.reasons.items())
    return [notices.NOT_SEARCHED(reasons=reasons)] if skipped.count else []
