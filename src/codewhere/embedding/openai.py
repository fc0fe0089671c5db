"""These models lie behind an OpenAI-compatible `/embeddings` route."""

from typing import TYPE_CHECKING, Any

from codewhere import network
from codewhere.embedding.service import ServiceModel
from codewhere.errors import CodewhereError
from codewhere.settings import Settings

if TYPE_CHECKING:
    import httpx2


class OpenAIModel(ServiceModel):
    provider = "openai"
    route = "embeddings"
    batch_size = 64  # OpenAI takes up to 2,048 inputs and 300,000 tokens a request.

    def __init__(self, name: str, settings: Settings) -> None:
        super().__init__(name, settings.openai_url.rstrip("/").removesuffix("/embeddings"), settings)

    def _connect(self) -> "httpx2.Client":
        key = self._settings.openai_key
        if not (key.isascii() and key.isprintable()):  # The HTTP library's own error would quote it.
            problem = "CODEWHERE_OPENAI_KEY has a character that no key has."
            raise CodewhereError("bad_setting", problem, "Copy the key again.")
        client = network.http_client(self._address, "CODEWHERE_OPENAI_URL", self._settings)
        if key:
            client.headers["Authorization"] = f"Bearer {key}"
        return client

    def _rows(self, reply: Any) -> Any:
        # Some services leave out an index that is zero, or all of them.
        items = sorted(map(dict, reply["data"]), key=lambda item: item.get("index", 0))
        return [item["embedding"] for item in items]

    def _remedy(self, status: int | None) -> str:
        if status in (401, 403):
            return "Check CODEWHERE_OPENAI_KEY."
        return "Check the service, the model's name and CODEWHERE_OPENAI_URL, which usually ends in /v1."
