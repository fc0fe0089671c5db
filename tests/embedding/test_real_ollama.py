import json
import os
import shutil
import socket
import subprocess
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from product import eventually

from codewhere.embedding import ollama_loader
from codewhere.embedding.base import unit
from codewhere.embedding.models import open_model
from codewhere.errors import CodewhereError
from codewhere.settings import Settings

pytestmark = pytest.mark.service

REFERENCE = json.loads(Path(__file__).with_name("reference.json").read_text())
MINILM = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture(scope="module")
def ollama(tmp_path_factory):
    """The address of a real Ollama that has `all-minilm`."""
    from huggingface_hub import snapshot_download

    assert shutil.which("ollama"), "Run .ci/install-ollama DIR and put DIR/bin on PATH."
    home = tmp_path_factory.mktemp("ollama")
    files = snapshot_download(MINILM, allow_patterns=["*.json", "vocab.txt", "model.safetensors"])
    flat = shutil.copytree(files, home / "flat", ignore=shutil.ignore_patterns("1_Pooling"))
    # Ollama takes no subfolders, so the pooling moves into the main configuration.
    config = json.loads((flat / "config.json").read_text())
    (flat / "config.json").write_text(json.dumps({**config, "pooling_mode_mean_tokens": True}))
    (flat / "modules.json").write_text((flat / "modules.json").read_text().replace("1_Pooling", "."))
    (flat / "Modelfile").write_text("FROM .\n")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    host = f"127.0.0.1:{port}"
    private = {"HOME": str(home), "OLLAMA_MODELS": str(home / "models"), "OLLAMA_HOST": host}
    environment = {**os.environ, **private, "OLLAMA_NO_CLOUD": "1"}
    with subprocess.Popen(["ollama", "serve"], env=environment) as server:
        try:
            listing = partial(subprocess.run, ["ollama", "list"], env=environment, capture_output=True)
            eventually(lambda: server.poll() is not None or listing().returncode == 0, pause=0.1)
            assert server.poll() is None
            subprocess.run(["ollama", "create", "all-minilm"], env=environment, cwd=flat, check=True)
            yield host
        finally:
            server.terminate()


@pytest.fixture
def connect(ollama, tmp_path, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", ollama)
    url = f"http://{ollama}/v1"
    return lambda name: open_model(Settings(home=str(tmp_path), embeddings=name, openai_url=url))


@pytest.mark.parametrize("provider", ["ollama", "openai"])
def test_vectors_are_right_beside_over_long_texts(connect, provider):
    model = connect(f"{provider}:all-minilm:latest")
    query, code = REFERENCE["texts"][:2]
    vectors = model.embed_documents([query, "读取配置文件 é 🙂" * 900, code, "a.b(" * 9000, ""])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1] * 5, abs=1e-5)
    assert unit(vectors[0, :48]) @ unit(np.array(REFERENCE[MINILM][0], np.float32)) > 0.999
    # On code, Ollama's own vectors stray from the reference.
    assert model.embed_query(code) @ vectors[2] > 0.999


def test_an_unknown_model_names_the_remedy(connect):
    with pytest.raises(CodewhereError, match="ollama pull absent"):
        connect("ollama:absent").embed_query("anything")


def test_the_loader_has_a_model_loaded(ollama, tmp_path):
    def run(*arguments):
        environment = os.environ | {"OLLAMA_HOST": ollama, "HOME": str(tmp_path)}
        return subprocess.run(["ollama", *arguments], env=environment, capture_output=True, text=True).stdout

    run("stop", "all-minilm")
    eventually(lambda: "all-minilm" not in run("ps"), pause=0.1)
    ollama_loader.start(f"http://{ollama}", "all-minilm", Settings(home=str(tmp_path)))
    eventually(lambda: "all-minilm" in run("ps"), pause=0.1)
