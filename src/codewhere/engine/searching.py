"""The search operation: local and published repositories are ranked as one, and answered in one reply."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from codewhere.embedding.reranker import Reranker
from codewhere.engine import places
from codewhere.engine.dependencies.beside import definers, own_chunks
from codewhere.engine.excerpts import Draft
from codewhere.engine.graph.neighbours import add_neighbours
from codewhere.engine.replies import Answer, SearchReply
from codewhere.engine.search_hints import why_empty, why_weak
from codewhere.engine.search_hits import chunk_draft, filled, whole_definitions, words_to_show
from codewhere.engine.search_request import Request, checked, within_roots
from codewhere.engine.workspace import Seen, View, Workspace, skips_of
from codewhere.errors import CodewhereError
from codewhere.search import retrieval
from codewhere.search.corpus import Corpus
from codewhere.search.filters import Filters, allowed_chunks
from codewhere.search.ranker import default_ranker

if TYPE_CHECKING:
    from codewhere.remote.qdrant.searching import Search
    from codewhere.remote.team import Holding

CORPORA_KEPT = 4


class Searcher:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._corpora: dict[object, Corpus] = {}

    def search(self, request: Request, repo_name: str | None, dependency: str = "") -> SearchReply:
        request = checked(request)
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
        allowed = allowed_chunks(corpus, within_roots(request.filters, views))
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
            return filled(reply, drafts, words, request)

        reply = SearchReply(query=request.query, skipped=skips_of(views), spans_repositories=len(views) > 1)
        if local and local[0].repository.package:
            reply.folders = {view.name: view.snapshot.base for view in views}
        if drafts := whole_definitions(views, request.query):
            return finished(drafts[: request.limit], {})
        corpus, missed = self.corpus(local), places.why_nothing_at(local, request.query)
        if published:
            in_store = published.search(corpus)
            corpus = in_store.fetch(request.query, within_roots(request.filters, local), request.limit)
        evidence = self.evidence(views, request, in_store)
        if evidence is None:
            reply.status, reply.hint = "empty", self._empty_hint(views, corpus, request, reply)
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
            drafts.append(chunk_draft(views[number], entry, position, names, request, round(chance, 4)))
        if missed or retrieval.is_weak(evidence, ranker, is_default_model=meaning.is_default):
            reply.status = "weak"
            hints.insert(0, missed or why_weak(evidence))
        reply.hint = " ".join(filter(None, hints))
        return finished(drafts, words_to_show(evidence))

    def _empty_hint(self, views: list[Seen], corpus: Corpus, request: Request, reply: SearchReply) -> str:
        question = retrieval.ask(corpus, request.query)
        cause = definers(self._workspace, views, corpus, question.names) or why_empty(
            corpus, views, request, reply
        )
        # With vectors, a question that no filter narrows always has some hit.
        lacks_vectors = question and corpus.live_chunks and not question.is_name and not any(request.filters)
        return f"{cause} {self._workspace.meaning.advice(0 if lacks_vectors else 1)}".strip()


def _reranked(
    reranker: Reranker, ranking: retrieval.Ranking, evidence: retrieval.Evidence, corpus: Corpus
) -> retrieval.Ranking:
    passages = [corpus.passage(chunk) for chunk in ranking.chunks[: retrieval.RERANKED_HITS]]
    return retrieval.reranked(ranking, reranker.score(evidence.question.sentence, passages).astype(float))
