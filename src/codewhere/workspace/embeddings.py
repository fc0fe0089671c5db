"""The model's part in the engine. Whatever is wrong with the model, search goes on by words."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from codewhere.embedding.models import Model, open_model
from codewhere.embedding.reranker import Reranker, open_reranker
from codewhere.embedding.sources import DEFAULT_MODEL
from codewhere.errors import CodewhereError
from codewhere.index.progress import Progress
from codewhere.index.snapshot import Snapshot
from codewhere.index.store import Store
from codewhere.index.vectors import Vectors
from codewhere.workspace.background import Task
from codewhere.workspace.repository import Repository

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from codewhere.index.embedder import Embedder
    from codewhere.search.corpus import Corpus
    from codewhere.search.semantic import Similarities

# After a failure the model is left alone for this long, so that each search does not wait for it.
REST_SECONDS = 20
GET_MODEL = "Searched by words only. Run `codewhere index` once to get the model that searches by meaning."
GET_VECTORS = "Most of this code has no vectors yet. `codewhere {}` adds them, to search it by meaning."
VECTORS_COMING = "Vectors are still being added, so for now the code's own words find more."


class EmbeddingService:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._ready: tuple[Model, Vectors] | None = None
        self._embedder: Embedder | None = None
        self._filling: dict[str, Task[None]] = {}
        self._filled: dict[str, object] = {}  # by root: the layout that has all its vectors
        self._trouble = ""
        self._troubled_at = 0.0
        self._said: set[str] = set()

    @cached_property
    def model(self) -> Model | None:
        return open_model(self._store.settings)

    @cached_property
    def reranker(self) -> Reranker | None:
        return open_reranker(self._store.settings)

    @property
    def is_default(self) -> bool:
        return self.model is not None and self.model.name == DEFAULT_MODEL

    @property
    def trouble(self) -> str:
        """What went wrong with the model a moment ago, if anything."""
        return self._trouble if time.monotonic() - self._troubled_at < REST_SECONDS else ""

    def vectors(self) -> Vectors | None:
        """None if there is no model to use."""
        if self._ready is None and self.model and self.model.available():
            self._ready = self.model, Vectors(self._store.vectors, self.model.id)
        return self._ready[1] if self._ready else None

    def warm_up(self, *, for_many: bool = False) -> None:
        """Load the model beside whatever the caller does next, for one question or for many."""

        def load() -> None:
            with suppress(CodewhereError):  # said when a search needs the model
                if self.model and self.vectors():
                    self.model.warm()
                    if for_many and self.model.is_local:
                        self.model.embed_documents(["warm"])  # loads the whole vocabulary

        threading.Thread(target=load, daemon=True).start()

    def question_vector(self, sentence: str) -> "NDArray[np.float32] | None":
        try:
            return self.model.embed_query(sentence) if self.model and not self.trouble else None
        except CodewhereError as error:
            self._note(error)
            return None

    def nearness(self, corpus: "Corpus", sentence: str) -> "Similarities | None":
        vectors = self.vectors()
        matrices = vectors.matrices(corpus.segments) if vectors else []
        if all(matrix is None for matrix in matrices):
            self.recount()  # the cache may have been deleted
            return None
        if (vector := self.question_vector(sentence)) is None:
            return None
        from codewhere.search.semantic import Similarities

        if vectors and any(matrix is not None and matrix.shape[1] != len(vector) for matrix in matrices):
            # The service now runs another model under the same name.
            vectors.cache.put(vectors.space, len(vector), [])
            self.recount()
        return Similarities(corpus, matrices, vector)

    def advice(self, coverage: float, command: str = "index") -> str:
        """What keeps a search from using meaning. A lack of model or vectors is said only once."""
        if not self.model:
            return ""
        if self.trouble:
            return f"Searched {'with the vectors so far' if coverage else 'by words only'}. {self.trouble}"
        lacking = VECTORS_COMING if self._filling else GET_VECTORS.format(command)
        advice = GET_MODEL if not self.vectors() else lacking if coverage < 0.5 else ""
        if advice in self._said:
            return ""
        self._said.add(advice)
        return advice

    def prepare(self, report: Callable[[str], None]) -> None:
        """Download the models that need it."""
        if self.model:
            self.model.prepare(report)
        if self.reranker:
            self.reranker.prepare(report)

    def fill(self, snapshot: Snapshot, progress: Progress) -> None:
        from codewhere.index.embedder import Embedder

        if not (vectors := self.vectors()) or not self.model:
            return
        with self._lock:
            self._embedder = self._embedder or Embedder(self._store.settings, self.model, vectors)
        try:
            self._embedder.fill(snapshot, progress)
        except CodewhereError as error:
            self._note(error)
            raise
        self._filled[snapshot.root] = snapshot.layout

    def fill_later(self, repository: Repository, snapshot: Snapshot) -> None:
        """Embed in the background until the repository's newest snapshot has all its vectors."""

        def catch_up(progress: Progress) -> None:
            while (newest := repository.index.snapshot()) and self._filled.get(newest.root) != newest.layout:
                self.fill(newest, progress)

        if self._filled.get(snapshot.root) == snapshot.layout or self.trouble or not self.vectors():
            return
        with self._lock:
            task = self._filling.get(snapshot.root)
            # One that a user cancelled stays so, until they ask for indexing again.
            if task is None or (task.finished.is_set() and not task.job.cancelled):
                self._filling[snapshot.root] = repository.start(catch_up)

    def filling(self, root: str) -> Task[None] | None:
        task = self._filling.get(root)
        return task if task and not task.finished.is_set() else None

    def recount(self) -> None:
        """Vectors seem to be missing, so the next request has them counted again."""
        self._filled.clear()

    def forget(self, root: str) -> None:
        self._filling.pop(root, None)
        self._filled.pop(root, None)

    def close(self) -> None:
        if self._embedder:
            self._embedder.workers.close()

    def _note(self, error: CodewhereError) -> None:
        self._trouble, self._troubled_at = str(error), time.monotonic()
