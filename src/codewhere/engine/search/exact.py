"""An exact search lists every line that has a text or matches a regular expression, in path order."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from codewhere.engine.files.places import symbols_at
from codewhere.engine.replies.search import Hit, SearchReply
from codewhere.engine.search.excerpts import shortened
from codewhere.engine.search.hints import filter_problems, not_searched
from codewhere.engine.search.hits import FRAME_BYTES, hit_at
from codewhere.engine.search.request import Request
from codewhere.engine.search.scope import searched_paths
from codewhere.index.segment import Entry
from codewhere.notices import search as notices
from codewhere.search.corpus import Corpus
from codewhere.search.filters import kinds_in
from codewhere.search.line_pattern import LinePattern
from codewhere.search.text_blocks import TextBlocks
from codewhere.settings import BYTES_PER_TOKEN
from codewhere.workspace.sources import CheckoutView
from codewhere.workspace.workspace import Workspace

# The text format adds this much to each line, and this much to a reply that has a next page.
LINE_BYTES, PAGING_BYTES = 10, 200


class _MatchingFile(NamedTuple):
    view: CheckoutView
    entry: Entry
    line_count: int


def add_matching_lines(
    workspace: Workspace,
    blocks: TextBlocks,
    views: Sequence[CheckoutView],
    corpus: Corpus,
    request: Request,
    reply: SearchReply,
) -> None:
    pattern = LinePattern(request.query, is_regex=request.match == "regex")
    kinds = kinds_in(request.filters.kind)
    files = []
    for view, paths in zip(views, searched_paths(workspace, corpus, request.filters), strict=True):
        files += sorted(_matching_files(blocks, view, paths, pattern), key=lambda file: file.entry.path)
    if kinds:
        files = [file._replace(line_count=len(_lines(file, pattern, kinds))) for file in files]
    reply.total_matches = total = sum(file.line_count for file in files)
    reply.total_files = sum(file.line_count > 0 for file in files)
    reply.offset = request.offset
    room = request.max_tokens * BYTES_PER_TOKEN - FRAME_BYTES - PAGING_BYTES
    for hit in islice(_hits(files, pattern, kinds, request.offset), request.limit):
        room -= len(f"{hit.repo_name * (len(views) > 1)}{hit.path}{hit.code.strip()}".encode()) + LINE_BYTES
        if room < 0 and reply.results:
            break
        reply.results.append(hit)
        hit.rank = request.offset + len(reply.results)
    reply.total_results = len(reply.results)
    reply.notices += filter_problems(corpus, request)
    if not total:
        reply.status = "empty"
        reply.notices.append(notices.NO_LINE_IN_FILTERS() if any(request.filters) else notices.NO_LINE())
        if any(entry.masked for entry in corpus.entries):
            reply.notices.append(notices.SECRETS_NOT_SEARCHED())
        reply.notices += not_searched(reply.skipped)
    elif not reply.results:
        reply.notices.append(notices.PAST_LAST_LINE(total=total))
    elif (shown := request.offset + len(reply.results)) < total:
        reply.notices.append(notices.MORE_LINES(count=total - shown, offset=shown))


def _matching_files(
    blocks: TextBlocks, view: CheckoutView, paths: set[str], pattern: LinePattern
) -> Iterator[_MatchingFile]:
    for block, wanted in blocks.covering(view.snapshot, paths):
        for position, count in pattern.counts(block).items():
            if (entry := block.entries[position]).path in wanted:
                yield _MatchingFile(view, entry, count)


def _lines(file: _MatchingFile, pattern: LinePattern, kinds: set[str]) -> list[tuple[int, str]]:
    """With `kinds`, only the lines inside definitions of those kinds count."""
    document = file.view.snapshot.document(file.entry)
    spans = (range(each.first_line, each.last_line + 1) for each in document.symbols if each.kind in kinds)
    inside = {line for span in spans for line in span}
    return [found for found in pattern.lines(document.text.encode()) if not kinds or found[0] in inside]


def _hits(files: list[_MatchingFile], pattern: LinePattern, kinds: set[str], offset: int) -> Iterator[Hit]:
    for file in files:
        if offset < file.line_count:
            document = file.view.snapshot.document(file.entry)
            for line, matched in _lines(file, pattern, kinds)[offset:]:
                symbol = next(iter(symbols_at(document.symbols, str(line))), None)
                hit = hit_at(file.view, file.entry, (line, line), symbol, 1.0)
                hit.code, hit.code_line = shortened(document.between(line, line), [matched.lower()]), line
                yield hit
        offset = max(0, offset - file.line_count)
