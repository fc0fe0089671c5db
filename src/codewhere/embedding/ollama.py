"""Ollama serves these models, and cuts an input to the model's context by default."""

import os
import re
from typing import TYPE_CHECKING, Any

from codewhere import network
from codewhere.embedding.service import ServiceModel
from codewhere.settings import Settings

if TYPE_CHECKING:
    import httpx2

# A server listens on these to be reached from anywhere; to a client they mean this machine.
THIS_MACHINE = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}


def ollama_address(value: str) -> str:
    """Read OLLAMA_HOST as Ollama does: the port is 11434, unless a scheme implies another."""
    scheme, _, rest = value.strip().strip("\"'").strip().rpartition("://")
    place, slash, path = rest.partition("/")
    with_port = re.fullmatch(r"(\[.*\]|[^:@]*):([^:@]*)", place)
    host, port = with_port.groups() if with_port else (place, "")
    if not (port.isdecimal() and len(port) <= 5 and int(port) <= 65535):
        port = {"http": "80", "https": "443"}.get(scheme, "11434")
    host = host.strip("[]")
    host = THIS_MACHINE.get(host, host)
    return f"{scheme or 'http'}://{f'[{host}]' if ':' in host else host}:{port}{slash}{path}"


class OllamaModel(ServiceModel):
    provider = "ollama"
    route = "api/embed"
    batch_size = 16

    def __init__(self, name: str, settings: Settings) -> None:
        super().__init__(name, ollama_address(os.environ.get("OLLAMA_HOST", "")), settings)

    def _connect(self) -> "httpx2.Client":
        if self.name.lower().endswith((":cloud", "-cloud")):
            network.require_consent(f"Ollama runs {self.name} in its cloud", self._settings)
        return network.http_client(self._address, "OLLAMA_HOST", self._settings)

    def _after_timeout(self) -> None:
        from codewhere.embedding import ollama_loader

        ollama_loader.start(self._address, self.name, self._settings)

    def _rows(self, reply: Any) -> Any:
        return reply["embeddings"]

    def _remedy(self, status: int | None) -> str:
        if status is None:
            return "Start it with `ollama serve`, or correct OLLAMA_HOST."
        if status == 404:
            return f"Run `ollama pull {self.name}`."
        return "Check OLLAMA_HOST, Ollama's log, and that the model is one for embeddings."
