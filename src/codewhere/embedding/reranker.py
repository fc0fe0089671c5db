"""A reranker is a cross-encoder, which reads a query and a text together and scores the match."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from codewhere.embedding import layout
from codewhere.embedding.local import PreparedModel
from codewhere.embedding.sources import open_source
from codewhere.settings import Settings


class Reranker(PreparedModel):
    def score(self, query: str, texts: Sequence[str]) -> NDArray[np.float32]:
        """Return a logit for each text. Higher is better."""
        runtime = self._runtime()
        outputs = [runtime.run(runtime.tokenizer.encode(query, text)) for text in texts]
        if any(output.size > 2 for output in outputs):
            raise layout.unusable(self.name, "it is not a cross-encoder")
        # A model with two labels has "not relevant" first.
        return np.array([output.flat[-1] - output.flat[:-1].sum() for output in outputs], np.float32)


def open_reranker(settings: Settings) -> Reranker | None:
    """This loads nothing and connects to nothing. It returns None if no reranker is set."""
    if not settings.reranker:
        return None
    return Reranker(open_source(settings.reranker, settings.data, scoring=True))
