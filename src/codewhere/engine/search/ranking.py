"""The part of a search that takes the CPU: from snapshots and a request to ranked chunks."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from codewhere.embedding.reranker import Reranker
from codewhere.engine.packages.search_scope import own_chunks
from codewhere.engine.search.hints import why_weak
from codewhere.engine.search.hits import words_to_show
from codewhere.engine.search.request import Request
from codewhere.errors import CodewhereError
from codewhere.search import retrieval
from codewhere.search.corpus import Corpus
from codewhere.search.filters import allowed_chunks, path_filter
from codewhere.search.ranker import default_ranker
from codewhere.workspace.sources import RepositoryView
from codewhere.workspace.workspace import Workspace

if TYPE_CHECKING:
    from codewhere.remote.qdrant.searching import QdrantSearch

CORPORA_KEPT = 4


class RankedChunks(NamedTuple):
    """Plain values, which can come from another process. With no chunks, nothing matched."""

    chunks: Sequence[int] = ()
    probabilities: Sequence[float] = ()
    names: Sequence[str] = ()  # what the query spells as code
    words: dict[str, float] = {}  # noqa: RUF012
    coverage: float = 0.0
    doubt: str = ""  # why the repository probably has no answer
    note: str = ""


class RankingService:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._corpora: dict[object, Corpus] = {}

    def corpus(self, views: Sequence[RepositoryView]) -> Corpus:
        """One is kept for each of the latest scopes, so an edit lets go of the snapshot that it replaces."""
        snapshots = [view.snapshot for view in views]
        key = tuple(snapshot.root for snapshot in snapshots)
        corpus = self._corpora.get(key)
        if not corpus or [old.layout for old in corpus.snapshots] != [new.layout for new in snapshots]:
            corpus = Corpus(snapshots)
        others = [pair for pair in self._corpora.items() if pair[0] != key]
        self._corpora = dict([*others[1 - CORPORA_KEPT :], (key, corpus)])
        return corpus

    def close(self) -> None:
        self._corpora = {}

    def rank(
        self, views: Sequence[RepositoryView], request: Request, in_store: "QdrantSearch | None" = None
    ) -> RankedChunks:
        corpus = in_store.corpus if in_store else self.corpus(views)
        meaning, ranker = self.workspace.embeddings, default_ranker()
        if not (question := retrieval.parse_question(corpus, request.query)):
            return RankedChunks()
        allowed = allowed_chunks(corpus, request.filters)
        picks_files = request.filters.path and path_filter(corpus, request.filters.path).picks_files
        own = None if picks_files else own_chunks(self.workspace, views, corpus)
        evidence = retrieval.gather_evidence(
            corpus,
            question,
            allowed if own is None else allowed & own,
            request.limit,
            in_store.nearness if in_store else lambda text: meaning.similarities(corpus, text),
        )
        if evidence is None:
            return RankedChunks()
        ranking, note = retrieval.rank(evidence, ranker), ""
        if meaning.reranker and not question.is_name:
            try:
                ranking = _reranked(meaning.reranker, ranking, question.sentence, corpus)
            except CodewhereError as error:
                note = f"Not reranked. {error}"
        is_weak = retrieval.is_weak(evidence, ranker, is_default_model=meaning.is_default)
        chunks, doubt = ranking.chunks, why_weak(evidence) if is_weak else ""
        if len(question.names) > 1 or (question.names and "." in request.query):
            from codewhere.search import owners

            verdict = owners.judge(corpus, request.query, chunks)
            chunks = list(dict.fromkeys([*verdict.chunks, *chunks]))
            doubt = "" if verdict.chunks else verdict.doubt or doubt
        return RankedChunks(
            chunks[: request.limit],
            ranking.probabilities[: request.limit],
            question.names,
            words_to_show(evidence),
            evidence.coverage,
            doubt,
            note,
        )


def _reranked(
    reranker: Reranker, ranking: retrieval.Ranking, sentence: str, corpus: Corpus
) -> retrieval.Ranking:
    passages = [corpus.passage(chunk) for chunk in ranking.chunks[: retrieval.RERANKED_HITS]]
    return retrieval.reranked(ranking, reranker.score(sentence, passages).astype(float))
