"""Text becomes token ids, cut to the model's budget."""

import itertools
import threading
from contextlib import suppress
from pathlib import Path

import tokenizers

from codewhere.embedding import layout, shortlist
from codewhere.embedding.base import condensed
from codewhere.errors import CodewhereError

# This is more than the budget spans in practice, so that a huge text is never tokenised whole.
MAX_CHARACTERS = 16 * layout.MAX_TOKENS
# A process that asks more than this is a server, for which the whole vocabulary pays off.
ONE_SHOT_QUERIES = 4


class Tokenizer:
    """It is thread-safe. The whole vocabulary is loaded only when it is needed."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._queries = itertools.count()
        self._loading = threading.Lock()
        self._loaded: tokenizers.CompiledTokenizer | None = None
        if not shortlist.exists(folder):
            self._whole()

    def encode(self, *texts: str) -> tokenizers.Encoding:
        """Return the tokens of a text or of a pair."""
        cut = [condensed(text, MAX_CHARACTERS) for text in texts]
        return self._whole().encode(cut if len(cut) > 1 else cut[0])

    def encode_query(self, text: str) -> tokenizers.Encoding:
        """Return the same tokens as `encode`, without waiting for the whole vocabulary."""
        cut = condensed(text, MAX_CHARACTERS)
        if self._loaded or not (small := shortlist.tokenizer_for(self._folder, cut)):
            return self.encode(text)
        if next(self._queries) == ONE_SHOT_QUERIES:
            threading.Thread(target=self._preload).start()
        return _compiled(tokenizers.Tokenizer.from_str(small)).encode(cut)

    def _preload(self) -> None:
        with suppress(CodewhereError):  # Whoever needs the whole vocabulary meets the error again.
            self._whole()

    def _whole(self) -> tokenizers.CompiledTokenizer:
        with self._loading:
            try:
                if self._loaded is None:
                    self._loaded = _compiled(tokenizers.Tokenizer.from_file(self._folder / layout.TOKENIZER))
            except (OSError, ValueError) as error:
                raise layout.unusable(self._folder, error) from None
            return self._loaded


def _compiled(tokenizer: tokenizers.Tokenizer) -> tokenizers.CompiledTokenizer:
    tokenizers.set_max_threads(1)
    tokenizer.padding = None
    tokenizer.truncation = tokenizers.Truncation(layout.MAX_TOKENS)
    return tokenizer.compile()
