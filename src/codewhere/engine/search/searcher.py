"""The search operation: local and published repositories are ranked as one, and answered in one reply."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from codewhere.engine.files import places
from codewhere.engine.graph.neighbours import add_neighbours
from codewhere.engine.packages.search_scope import definers
from codewhere.engine.replies.base import Answer
from codewhere.engine.replies.search import SearchReply
from codewhere.engine.search.excerpts import Draft
from codewhere.engine.search.hints import filter_complaint, why_empty
from codewhere.engine.search.hits import chunk_draft, defining_place, filled, whole_definitions
from codewhere.engine.search.ranking import RankingService
from codewhere.engine.search.ranking_pool import RankingPool
from codewhere.engine.search.request import Request, checked
from codewhere.lazy import Lazy
from codewhere.notices.base import worded
from codewhere.search import retrieval
from codewhere.search.corpus import Corpus
from codewhere.search.filters import Filters
from codewhere.workspace.graphs import Graphs
from codewhere.workspace.sources import CheckoutView, RepositoryView, answer_from, answer_in_scope, skips_of
from codewhere.workspace.workspace import Workspace

if TYPE_CHECKING:
    from codewhere.engine.packages.libraries import Libraries
    from codewhere.remote.team import PublishedRepository


class Searcher:
    def __init__(self, workspace: Workspace, graphs: Graphs, libraries: "Lazy[Libraries]") -> None:
        self._workspace, self._graphs, self._libraries = workspace, graphs, libraries
        self._ranking = RankingService(workspace)
        self._crowd = RankingPool(self._ranking)

    def close(self) -> None:
        self._crowd.close()
        self._ranking.close()

    def search(self, request: Request, repo_name: str | None, dependency: str = "") -> SearchReply:
        request = checked(request)
        blank = SearchReply(query=request.query)
        if dependency:
            from codewhere.engine.packages.choosing import chosen

            repositories = chosen(self._workspace, self._libraries(), dependency, repo_name)
            return answer_from(
                self._workspace, repositories, lambda views: self._answer(views, [], request), blank
            )
        return answer_in_scope(
            self._workspace,
            "qdrant",
            repo_name,
            lambda views, held: self._answer(views, held, request),
            blank,
        )

    def warm_up(self, views: list[CheckoutView]) -> Answer:
        """Load what the first search would."""
        self._ranking.rank(views, Request("warm_up", 1, Filters(), 1))
        return Answer()

    def _answer(
        self, local: list[CheckoutView], held: "list[PublishedRepository]", request: Request
    ) -> SearchReply:
        published = None
        if held:
            from codewhere.engine.team.published_search import PublishedSearch

            published = PublishedSearch(self._workspace, held)
        views: list[RepositoryView] = [*local, *(published.views if published else ())]

        def finished(drafts: list[Draft], words: Mapping[str, float]) -> SearchReply:
            add_neighbours(self._graphs, local, [draft.hit for draft in drafts])
            if published:
                published.say_source(reply, {draft.hit.repo_name for draft in drafts})
            return filled(reply, drafts, words, request)

        reply = SearchReply(query=request.query, skipped=skips_of(views), spans_repositories=len(views) > 1)
        if local and local[0].repository.package:
            reply.folders = {view.name: view.snapshot.base for view in views}
        corpus = self._ranking.corpus(local)
        place = defining_place(local, corpus, request.query)
        if drafts := whole_definitions(views, place, request.filters):
            return finished(drafts[: request.limit], {})
        if any(request.filters) and (drafts := whole_definitions(views, place, Filters())):
            hit = drafts[0].hit
            reply.status = "empty"
            reply.hint = f"The filters leave out the {hit.language} {hit.type} at {hit.path}:{hit.lines}."
            return reply
        missed = places.why_nothing_at(local, request.query)
        if published:
            in_store = published.search(corpus)
            corpus = in_store.fetch(request.query, request.filters, request.limit)
            ranked = self._ranking.rank(views, request, in_store)
        else:
            ranked = self._crowd.rank(local, request)
        if not ranked.chunks:
            reply.status, reply.hint = "empty", self._empty_hint(views, corpus, request, reply)
            return reply
        meaning = self._workspace.embeddings
        advice = (
            published.advice(ranked.coverage)
            if published
            else worded(meaning.advice(ranked.coverage, of_dependency=bool(reply.folders)))
        )
        if doubt := missed or ranked.doubt:
            reply.status = "weak"
        elsewhere = definers(self._workspace, self._libraries, views, corpus, ranked.names)
        hints = doubt, filter_complaint(corpus, request), elsewhere, advice, ranked.note
        reply.hint = " ".join(filter(None, hints))
        drafts = []
        for chunk, chance in zip(ranked.chunks, ranked.probabilities, strict=True):
            number, entry, position = corpus.address(chunk)
            drafts.append(
                chunk_draft(views[number], entry, position, ranked.names, request, round(chance, 4))
            )
        return finished(drafts, ranked.words)

    def _empty_hint(
        self, views: list[RepositoryView], corpus: Corpus, request: Request, reply: SearchReply
    ) -> str:
        question = retrieval.parse_question(corpus, request.query)
        cause = definers(self._workspace, self._libraries, views, corpus, question.names) or why_empty(
            corpus, views, request, reply
        )
        # With vectors, a question that no filter narrows always has some hit.
        lacks_vectors = question and corpus.live_chunks and not question.is_name and not any(request.filters)
        return f"{cause} {worded(self._workspace.embeddings.advice(0 if lacks_vectors else 1))}".strip()
