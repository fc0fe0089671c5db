"""Searching and outlining repositories that only Qdrant has."""

from collections.abc import Sequence
from typing import NamedTuple

from codewhere.engine.replies.base import Answer
from codewhere.notices.base import worded
from codewhere.remote.qdrant.searching import QdrantSearch
from codewhere.remote.qdrant.snapshot import RemoteSnapshot
from codewhere.remote.team import PublishedRepository
from codewhere.search.corpus import Corpus
from codewhere.workspace.sources import say_source
from codewhere.workspace.workspace import Workspace


class PublishedView(NamedTuple):
    name: str
    snapshot: RemoteSnapshot


class PublishedSearch:
    """As one request sees them."""

    def __init__(self, workspace: Workspace, held: Sequence[PublishedRepository]) -> None:
        store = workspace.team.qdrant()
        self._store, self._meaning = store, workspace.embeddings
        self.views = [PublishedView(holding.name, store.edition(holding)) for holding in held]

    def search(self, local: Corpus) -> QdrantSearch:
        editions, meaning = [view.snapshot for view in self.views], self._meaning
        return QdrantSearch(self._store.records, local, editions, meaning.vectors(), meaning.question_vector)

    def advice(self, coverage: float) -> str:
        """What keeps a search from using meaning."""
        vectors = self._meaning.vectors()
        if vectors is None or self._meaning.failure:
            return worded(self._meaning.advice(coverage))
        heads = [view.snapshot.held for view in self.views]
        if coverage >= 0.5:
            return ""
        if others := [head for head in heads if head.vectors and head.space != vectors.space]:
            model = others[0].space.partition(" ")[0]
            return f"{others[0].name} was searched by words only: its vectors are of another model, {model}."
        return "Most of this code was published without vectors, so it was searched by words."

    def say_source(self, reply: Answer, names: set[str]) -> None:
        """Of the repositories that the reply shows."""
        say_source(
            reply, self._store.label, [view.snapshot.held for view in self.views if view.name in names]
        )
