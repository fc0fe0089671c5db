"""The search operation: checks the request, ranks, and turns chunks into hits within the budget."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from codewhere.embedding.reranker import Reranker
from codewhere.engine import places
from codewhere.engine.dependencies.beside import definers, own_chunks
from codewhere.engine.excerpts import BYTES_PER_TOKEN, Draft, fit
from codewhere.engine.graph.neighbours import add_neighbours
from codewhere.engine.replies import Answer, Hit, SearchReply
from codewhere.engine.workspace import Seen, View, Workspace, skips_of
from codewhere.errors import CodewhereError, require_between
from codewhere.index.segment import Entry
from codewhere.index.snapshot import Document
from codewhere.search import retrieval
from codewhere.search.corpus import Corpus
from codewhere.search.filters import Filters, allowed_chunks, kinds_in, languages_in
from codewhere.search.question import Kind
from codewhere.search.ranker import default_ranker
from codewhere.syntax.detect import role_of
from codewhere.syntax.facts import Symbol

if TYPE_CHECKING:
    from codewhere.remote.qdrant.searching import Search
    from codewhere.remote.team import Holding

MAX_QUERY_CHARACTERS = 10_000
MAX_LIMIT = 200
CORPORA_KEPT = 4
# For the line of a text reply that counts what was left out, and for each reason in it.
FRAME_BYTES, REASON_BYTES = 130, 26

_CHUNK_TYPES = {"code": "code", "prose": "text", "data": "data"}


class Request(NamedTuple):
    query: str
    limit: int
    filters: Filters
    max_tokens: int


class Searcher:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._corpora: dict[object, Corpus] = {}

    def search(self, request: Request, repo_name: str | None, dependency: str = "") -> SearchReply:
        request = _checked(request)
        blank = SearchReply(query=request.query)
        if dependency:
            from codewhere.engine.dependencies.choosing import chosen

            repositories = chosen(self._workspace, dependency, repo_name)
            return self._workspace.answer(repositories, lambda views: self._answer(views, [], request), blank)
        return self._workspace.answer_with(
            "qdrant", repo_name, lambda views, held: self._answer(views, held, request), blank
        )

    def warm_up(self, views: list[View]) -> Answer:
        """Load what the first search would."""
        default_ranker()
        self.evidence(views, Request("warm_up", 1, Filters(), 1))
        return Answer()

    def corpus(self, views: Sequence[Seen]) -> Corpus:
        key = tuple(view.snapshot.layout for view in views)
        corpus = self._corpora.get(key) or Corpus([view.snapshot for view in views])
        others = [pair for pair in self._corpora.items() if pair[0] != key]
        self._corpora = dict([*others[1 - CORPORA_KEPT :], (key, corpus)])
        return corpus

    def evidence(
        self, views: Sequence[Seen], request: Request, in_store: "Search | None" = None
    ) -> retrieval.Evidence | None:
        corpus = in_store.corpus if in_store else self.corpus(views)
        question = retrieval.ask(corpus, request.query)
        if not question:
            return None
        allowed = allowed_chunks(corpus, _within_roots(request.filters, views))
        picks_files = request.filters.path and not request.filters.path.startswith("!")
        own = None if picks_files else own_chunks(self._workspace, views, corpus)
        return retrieval.gather(
            corpus,
            question,
            allowed if own is None else allowed & own,
            request.limit,
            in_store.nearness if in_store else lambda text: self._workspace.meaning.nearness(corpus, text),
        )

    def _answer(self, local: list[View], held: "list[Holding]", request: Request) -> SearchReply:
        published = in_store = None
        if held:
            from codewhere.engine.published import Published

            published = Published(self._workspace, held)
        views: list[Seen] = [*local, *(published.views if published else ())]

        def finished(drafts: list[Draft], words: Mapping[str, float]) -> SearchReply:
            add_neighbours(self._workspace, local, [draft.hit for draft in drafts])
            if published:
                published.say_source(reply, {draft.hit.repo_name for draft in drafts})
            return _filled(reply, drafts, words, request)

        reply = SearchReply(query=request.query, skipped=skips_of(views), spans_repositories=len(views) > 1)
        if local and local[0].repository.package:
            reply.folders = {view.name: view.snapshot.base for view in views}
        if drafts := _definitions(views, request.query):
            return finished(drafts[: request.limit], {})
        corpus, missed = self.corpus(local), places.why_nothing_at(local, request.query)
        if published:
            in_store = published.search(corpus)
            corpus = in_store.fetch(request.query, _within_roots(request.filters, local), request.limit)
        evidence = self.evidence(views, request, in_store)
        if evidence is None:
            elsewhere = definers(self._workspace, views, corpus, retrieval.ask(corpus, request.query).names)
            hints = [
                missed or elsewhere or _why_empty(corpus, views, request, reply),
                self._workspace.meaning.advice(1),
            ]
            reply.status, reply.hint = "empty", " ".join(filter(None, hints))
            return reply
        meaning, ranker = self._workspace.meaning, default_ranker()
        command = "deps add NAME" if reply.folders else "index"
        advice = (
            published.advice(evidence.coverage) if published else meaning.advice(evidence.coverage, command)
        )
        hints = [definers(self._workspace, views, corpus, evidence.question.names), advice]
        ranking = retrieval.rank(evidence, ranker)
        if meaning.reranker and not evidence.question.is_name:
            try:
                ranking = _reranked(meaning.reranker, ranking, evidence, corpus)
            except CodewhereError as error:
                hints.append(f"Not reranked. {error}")
        drafts = []
        for chunk, chance in zip(ranking.chunks[: request.limit], ranking.chances, strict=False):
            number, entry, position = corpus.place(chunk)
            names = evidence.question.names
            drafts.append(_chunk_draft(views[number], entry, position, names, request, round(chance, 4)))
        if missed or retrieval.is_weak(evidence, ranker, is_default_model=meaning.is_default):
            reply.status = "weak"
            hints.insert(0, missed or _why_weak(evidence))
        reply.hint = " ".join(filter(None, hints))
        return finished(drafts, _words_to_show(evidence))


def _reranked(
    reranker: Reranker, ranking: retrieval.Ranking, evidence: retrieval.Evidence, corpus: Corpus
) -> retrieval.Ranking:
    passages = [corpus.passage(chunk) for chunk in ranking.chunks[: retrieval.RERANKED_HITS]]
    return retrieval.reranked(ranking, reranker.score(evidence.question.sentence, passages).astype(float))


def _checked(request: Request) -> Request:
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
    if re.search(r"\S{12}", query) and re.search(r"[\d=:-]", query):  # spares most searches the import
        from codewhere.files.secrets import mask

        query = mask(query).text
    return request._replace(query=query, limit=min(request.limit, MAX_LIMIT))


def _within_roots(filters: Filters, views: Sequence[Seen]) -> Filters:
    """An absolute path in a filter becomes a path from the root."""
    negation, path = "!" * filters.path.startswith("!"), filters.path.removeprefix("!")
    for view in views if os.path.isabs(path) else ():
        if (relative := places.relative_to(view.snapshot.base, path)) is not None:
            return filters._replace(path=negation + (relative or "."))
    return filters


def _definitions(views: Sequence[Seen], query: str) -> list[Draft]:
    """For `path:name` and `path:line`, the whole definition."""
    if not (halves := places.place_in(query)):
        return []
    drafts, line = [], places.line_of(halves[1])
    for view, entry in places.files_called(views, halves[0]):
        document = view.snapshot.document(entry)
        symbols = places.symbols_at(document.symbols, halves[1])
        drafts += [_draft(view, entry, document, (s.first_line, s.last_line), s, 1.0) for s in symbols]
        if line and not symbols:
            spans = ((chunk.first_line, chunk.last_line) for chunk in document.chunks)
            around = [span for span in spans if span[0] <= line <= span[1]]
            drafts += [_draft(view, entry, document, span, None, 1.0) for span in around]
    return drafts


def _chunk_draft(
    view: Seen, entry: Entry, position: int, names: list[str], request: Request, score: float
) -> Draft:
    document = view.snapshot.document(entry)
    chunk = document.chunks[position]
    symbol = document.symbols[chunk.symbol] if chunk.symbol >= 0 else None
    if (names or request.filters.kind) and not (symbol and symbol.name in names):
        # A chunk may hold several small declarations. The hit is named for the one that was asked for.
        inside = [each for each in document.symbols if chunk.first_line <= each.line <= chunk.last_line]
        kinds = kinds_in(request.filters.kind)
        asked = [each for each in inside if each.name in names[-1:] and (not kinds or each.kind in kinds)]
        symbol = next(iter(asked), symbol or next((each for each in inside if each.kind in kinds), None))
    return _draft(view, entry, document, (chunk.first_line, chunk.last_line), symbol, score)


def _draft(
    view: Seen, entry: Entry, document: Document, span: tuple[int, int], symbol: Symbol | None, score: float
) -> Draft:
    first, last = span
    hit = Hit(
        rank=0,
        score=score,
        repo_name=view.name,
        file=os.path.join(view.snapshot.base, entry.path.replace("/", os.sep)),
        path=entry.path,
        lines=f"{first}-{last}",
        language=entry.language,
        type=symbol.kind if symbol else _CHUNK_TYPES[role_of(entry.language)],
        symbol=symbol.name if symbol else "",
        context=symbol.owner if symbol else "",
        signature=symbol.signature if symbol else "",
    )
    anchor = symbol.line - first if symbol and first <= symbol.line <= last else 0
    return Draft(hit, first, document.lines[first - 1 : last], anchor)


def _filled(
    reply: SearchReply, drafts: list[Draft], words: Mapping[str, float], request: Request
) -> SearchReply:
    # One repository may lie inside another.
    drafts = list({(draft.hit.file, draft.hit.lines): draft for draft in drafts}.values())
    room = int(request.max_tokens * BYTES_PER_TOKEN) - FRAME_BYTES - len(reply.hint.encode())
    room -= REASON_BYTES * len(reply.skipped.reasons)
    if reply.folders:
        reply.folders = {draft.hit.repo_name: reply.folders[draft.hit.repo_name] for draft in drafts}
        room -= sum(len(f"{name} is in {folder}. ".encode()) for name, folder in reply.folders.items())
    reply.results, reply.omitted = fit(drafts, words, room)
    reply.total_results = len(reply.results)
    for rank, hit in enumerate(reply.results, 1):
        hit.rank = rank
    return reply


def _words_to_show(evidence: retrieval.Evidence) -> dict[str, float]:
    """What to look for in a hit's lines, in lower case, each with its worth."""
    question = evidence.question
    groups = zip(question.kinds.tolist(), question.labels, evidence.matches.rarity.tolist(), strict=True)
    return {
        label.lower().removesuffix("i") or label: worth  # the stem of "query" is "queri"
        for kind, label, worth in groups
        if kind in (Kind.WORD, Kind.SPELLED)
    }


def _why_weak(evidence: retrieval.Evidence) -> str:
    if evidence.question.is_name:
        return "Nothing here has that name; these are only similar. Check the spelling, or say what it does."
    return (
        "These hits probably do not answer the question, and the repository may have no such code. "
        "Read them before relying on them, or ask in other words."
    )


def _why_empty(corpus: Corpus, views: Sequence[Seen], request: Request, reply: SearchReply) -> str:
    if not re.search(r"[^\W_]", request.query):
        return "Punctuation is not indexed. Use grep (`rg -F`) for it, or add a word to the query."
    is_whole = all(view.snapshot.has_checkout for view in views)
    if (
        is_whole
        and any(request.filters)
        and not allowed_chunks(corpus, _within_roots(request.filters, views)).any()
    ):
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
