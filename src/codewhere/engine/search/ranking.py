"""Ranking is the part of a search that takes the CPU. It leads from a source and a request to chunks."""

from collections.abc import Sequence
from typing import NamedTuple

from codewhere.embedding.reranker import Reranker
from codewhere.engine.packages.search_scope import own_chunks
from codewhere.engine.search.hits import words_to_show
from codewhere.engine.search.request import Request
from codewhere.errors import CodewhereError
from codewhere.notices import search as notices
from codewhere.notices.base import Notice
from codewhere.search import retrieval
from codewhere.search.corpus import Corpus
from codewhere.search.filters import allowed_chunks, path_filter
from codewhere.search.ranker import default_ranker
from codewhere.search.source import SearchSource
from codewhere.workspace.workspace import Workspace


class RankedChunks(NamedTuple):
    """These are plain values, which can come from another process. With no chunks, nothing matched."""

    chunks: Sequence[int] = ()
    probabilities: Sequence[float] = ()
    names: Sequence[str] = ()  # The query spells these as code.
    words: dict[str, float] = {}  # noqa: RUF012
    coverage: float = 0.0
    why_weak: Sequence[Notice] = ()
    remarks: Sequence[Notice] = ()


def rank(workspace: Workspace, source: SearchSource, request: Request) -> RankedChunks:
    source.fetch(request.query, request.filters, request.limit)
    corpus, embeddings, ranker = source.corpus, workspace.embeddings, default_ranker()
    if not (question := retrieval.parse_question(corpus, request.query)):
        return RankedChunks()
    allowed = allowed_chunks(corpus, request.filters)
    picks_files = request.filters.path and path_filter(corpus, request.filters.path).picks_files
    if not picks_files and (own := own_chunks(workspace, corpus)) is not None:
        allowed = allowed & own
    evidence = retrieval.gather_evidence(corpus, question, allowed, request.limit, source.similarities)
    if evidence is None:
        return RankedChunks()
    ranking, remarks = retrieval.rank(evidence, ranker), []
    if embeddings.reranker and not question.is_name:
        try:
            ranking = _reranked(embeddings.reranker, ranking, question.sentence, corpus)
        except CodewhereError as error:
            remarks.append(notices.NOT_RERANKED(cause=str(error)))
    chunks, why_weak = ranking.chunks, []
    if retrieval.is_weak(evidence, ranker, is_default_model=embeddings.is_default):
        why_weak = [notices.ONLY_SIMILAR_NAMES() if question.is_name else notices.PROBABLY_NO_ANSWER()]
    if len(question.names) > 1 or (question.names and "." in request.query):
        from codewhere.search import owners

        member = owners.find_member(corpus, request.query, chunks)
        chunks = list(dict.fromkeys([*member.chunks, *chunks]))
        why_weak = [] if member.chunks else [*member.why_weak] or why_weak
    return RankedChunks(
        chunks[: request.limit],
        ranking.probabilities[: request.limit],
        question.names,
        words_to_show(evidence),
        evidence.coverage,
        why_weak,
        remarks,
    )


def _reranked(
    reranker: Reranker, ranking: retrieval.Ranking, sentence: str, corpus: Corpus
) -> retrieval.Ranking:
    passages = [corpus.passage(chunk) for chunk in ranking.chunks[: retrieval.RERANKED_HITS]]
    return retrieval.reranked(ranking, reranker.score(sentence, passages).astype(float))
