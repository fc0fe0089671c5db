"""The settings choose the embedding model."""

from codewhere.embedding.base import Model
from codewhere.embedding.local import LocalModel
from codewhere.embedding.sources import DEFAULT_MODEL, open_source
from codewhere.settings import Settings

__all__ = ["Model", "open_model"]


def open_model(settings: Settings) -> Model | None:
    """This loads nothing and connects to nothing. It returns None if embeddings are off."""
    provider, _, name = settings.embeddings.partition(":")
    if provider == "off":
        return None
    if provider == "ollama":
        from codewhere.embedding.ollama import OllamaModel

        return OllamaModel(name, settings)
    if provider == "openai":
        from codewhere.embedding.openai import OpenAIModel

        return OpenAIModel(name, settings)
    return LocalModel(open_source(name or DEFAULT_MODEL, settings.data, scoring=False))
