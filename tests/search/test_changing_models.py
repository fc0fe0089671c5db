"""Models that change, refuse and fail, behind a stand-in for an OpenAI-compatible service."""

import json
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

ANIMALS = ["walrus", "heron", "gecko", "bison"]
FILES = {f"{name}.py": f"def feed_{name}(trough):\n    return trough.fill('{name}')\n" for name in ANIMALS}
# The stand-in knows these for what the code says; nothing in the code holds them.
CLUES = dict(zip(["tusked swimmer", "wading flier", "sticky climber", "shaggy grazer"], ANIMALS, strict=True))


class Handler(BaseHTTPRequestHandler):
    """A model is called `NAME-DIMENSIONS`. Two models give one text unrelated vectors."""

    def do_POST(self):
        service = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, rows = 200, [self.vector(request["model"], text) for text in request["input"]]
        if service.allowance <= 0:
            status = 429
        else:
            service.allowance -= 1
            service.texts += request["input"]
        self.send_response(status)
        self.send_header("Retry-After", "3600")
        self.end_headers()
        self.wfile.write(
            json.dumps({"data": [{"index": at, "embedding": row} for at, row in enumerate(rows)]}).encode()
        )

    def vector(self, model, text):
        subject = next((name for clue, name in CLUES.items() if name in text or clue in text), text)
        rng = random.Random(model + subject)
        return [rng.gauss(0, 1) for _ in range(self.server.dimensions or int(model.partition("-")[2]))]

    def log_message(self, *_):
        pass


@pytest.fixture
def service():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.texts, server.allowance, server.dimensions = [], 1000, None
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def engine_with(machine, service):
    project = machine.project(FILES)
    shared = {
        "CODEWHERE_OPENAI_URL": f"http://127.0.0.1:{service.server_port}/v1",
        "CODEWHERE_BATCH_SIZE": "1",
    }
    return lambda model: machine.engine(project, shared | {"CODEWHERE_EMBEDDINGS": f"openai:{model}"})


def finds_by_meaning(engine):
    return all(engine.search(clue).results[0].path == f"{name}.py" for clue, name in CLUES.items())


def test_vectors_of_different_models_never_mix(engine_with):
    for model in ("small-256", "large-640", "other-640"):
        engine = engine_with(model)
        assert engine.search("feed the heron").results[0].symbol == "feed_heron"
        assert engine.status().code_db.vectors_count == 0
        assert engine.search("wading flier").status == "empty"
        engine.index()
        assert finds_by_meaning(engine)
    assert finds_by_meaning(engine_with("small-256"))


def test_a_service_that_swaps_its_model_under_one_name_gets_new_vectors(engine_with, service):
    engine_with("small-256").index()
    service.dimensions = 64
    engine = engine_with("small-256")
    assert engine.search("feed the heron").results[0].symbol == "feed_heron"
    engine.index()
    assert finds_by_meaning(engine)


def test_finished_work_outlives_a_refusal_and_the_hint_names_it(engine_with, service):
    service.allowance = 2
    engine = engine_with("small-256")
    job = engine.index()
    assert (job.status, "429" in job.message) == ("completed", True)
    assert engine.status().code_db.vectors_count == 2
    reply = engine.search("feed the heron")
    assert (reply.results[0].symbol, "429" in reply.hint) == ("feed_heron", True)

    service.allowance, done = 1000, set(service.texts)
    service.texts.clear()
    engine = engine_with("small-256")
    engine.index()
    assert len(service.texts) == 2
    assert done.isdisjoint(service.texts)
    assert finds_by_meaning(engine)


def test_search_goes_by_words_while_the_service_is_down(engine_with, service):
    engine_with("small-256").index()
    service.shutdown()
    service.server_close()
    reply = engine_with("small-256").search("feed the heron")
    assert reply.results[0].symbol == "feed_heron"
    assert str(service.server_port) in reply.hint
