"""Ranking is the part of a search that takes the CPU. It leads from a source and a request to chunks."""

from collections.abc import Sequence
from typing import NamedTuple

from codewhere.embedding.reranker import Reranker
from codewhere.engine.search.hits import words_to_show
from codewhere.engine.search.request import Request
from codewhere.engine.search.scope import searched_chunks
from codewhere.errors import CodewhereError
from codewhere.notices import search as notices
from codewhere.notices.base import Notice
from codewhere.search import retrieval, verbatim
from codewhere.search.corpus import Corpus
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
    allowed = searched_chunks(workspace, corpus, request.filters)
    evidence = retrieval.gather_evidence(corpus, question, allowed, request.limit, source.similarities)
    if evidence is None:
        return RankedChunks()
    ranking, remarks = retrieval.rank(evidence, ranker), []
    if embeddings.reranker and not question.is_name:
        try:
            ranking = _reranked(embeddings.reranker, ranking, question.sentence, corpus)
        except CodewhereError as error:
            remarks.append(notices.NOT_RERANKED(cause=str(error)))
    words = words_to_show(evidence)
    holders = [] if question.is_name else verbatim.holders(corpus, request.query, allowed, ranking.chunks)
    if holders:
        ranking = retrieval.promoted(ranking, holders)
        words[request.query.lower()] = 3 * sum(words.values())
    chunks, why_weak = ranking.chunks, []
    if not holders and retrieval.is_weak(evidence, ranker, is_default_model=embeddings.is_default):
        why_weak = [notices.ONLY_SIMILAR_NAMES() if question.is_name else notices.PROBABLY_NO_ANSWER()]
    if len(question.names) > 1 or (question.names and "." in request.query):
        from codewhere.search import owners

        member = owners.find_member(corpus, request.query, chunks)
        chunks = list(dict.fromkeys([*holders, *member.chunks, *chunks]))
        why_weak = [] if holders or member.chunks else [*member.why_weak] or why_weak
    return RankedChunks(
        chunks[: request.limit],
        ranking.probabilities[: request.limit],
        question.names,
        words,
        evidence.coverage,
        why_weak,
        remarks,
    )


def _reranked(
    reranker: Reranker, ranking: retrieval.Ranking, sentence: str, corpus: Corpus
) -> retrieval.Ranking:
    passages = [corpus.passage(chunk) for chunk in ranking.chunks[: retrieval.RERANKED_HITS]]
    return retrieval.reranked(ranking, reranker.score(sentence, passages).astype(float))
