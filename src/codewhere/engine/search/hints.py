"""What to try next when a search is weak or empty."""

import re
from collections.abc import Sequence

from codewhere.engine.replies.search import SearchReply
from codewhere.engine.search.request import Request
from codewhere.search import retrieval
from codewhere.search.corpus import Corpus
from codewhere.search.filters import allowed_chunks, path_filter
from codewhere.workspace.sources import RepositoryView


def why_weak(evidence: retrieval.Evidence) -> str:
    if evidence.question.is_name:
        return "Nothing here has that name; these are only similar. Check the spelling, or say what it does."
    return (
        "These hits probably do not answer the question, and the repository may have no such code. "
        "Read them before relying on them, or ask in other words."
    )


def filter_complaint(corpus: Corpus, request: Request) -> str:
    return request.filters.path and path_filter(corpus, request.filters.path).complaint


def why_empty(corpus: Corpus, views: Sequence[RepositoryView], request: Request, reply: SearchReply) -> str:
    if not re.search(r"[^\W_]", request.query):
        return "Punctuation is not indexed. Use grep (`rg -F`) for it, or add a word to the query."
    is_whole = all(view.snapshot.has_checkout for view in views)
    if complaint := filter_complaint(corpus, request):
        hint = f"{complaint} Loosen or drop the filters."
    elif is_whole and any(request.filters) and not allowed_chunks(corpus, request.filters).any():
        hint = "No indexed code passes the filters. Loosen or drop them."
    elif not corpus.live_chunks:
        hint = "This folder has no text to search."
    else:
        loosen = ", fewer filters" if any(request.filters) else ""
        hint = f"Nothing matched. Try other words{loosen}, or grep for part of a word."
    if reply.skipped.count:
        reasons = ", ".join(f"{count} {reason}" for reason, count in reply.skipped.reasons.items())
        hint += f" Not searched: {reasons} (`codewhere status --why FILE` explains one)."
    return hint
