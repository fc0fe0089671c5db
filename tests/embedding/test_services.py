import socket
import threading
import time
from email.utils import formatdate
from types import SimpleNamespace

import pytest
from product import eventually

from codewhere.embedding.models import open_model
from codewhere.embedding.ollama import ollama_address
from codewhere.embedding.service import RetryPolicy
from codewhere.errors import CodewhereError
from codewhere.network import check_address
from codewhere.settings import Settings

KEY = "made-up-key-0123456789"


@pytest.fixture
def connect(service, tmp_path, monkeypatch):
    def connect(embeddings, url=service.url, key=KEY):
        monkeypatch.setenv("OLLAMA_HOST", url)
        return open_model(
            Settings(home=str(tmp_path), embeddings=embeddings, openai_url=f"{url}/v1", openai_key=key)
        )

    return connect


@pytest.fixture(params=["ollama:m", "openai:m"])
def model(request, connect):
    return connect(request.param)


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    pauses = []
    monkeypatch.setattr(
        "codewhere.embedding.service.time", SimpleNamespace(sleep=pauses.append, time=time.time)
    )
    return pauses


@pytest.fixture
def no_sockets(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("looked up a name"))
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("opened a connection"))


def lengths(vectors):
    return [round(x / y) for x, y in vectors.tolist()]


def test_batches_keep_their_order(model, service):
    assert lengths(model.embed_documents(["x" * n for n in range(1, 101)])) == list(range(1, 101))
    assert max(len(request["input"]) for request in service.requests) == model.batch_size
    assert model.embed_query("xxx") == pytest.approx([3 / 10**0.5, 1 / 10**0.5])


def test_only_the_openai_route_gets_the_key(connect, service):
    connect("openai:m").embed_query("a")
    connect("ollama:m").embed_query("a")
    sent = [(request["path"], request["key"]) for request in service.requests]
    assert sent == [("/v1/embeddings", f"Bearer {KEY}"), ("/api/embed", None)]


@pytest.mark.parametrize(
    ("name", "query", "document"),
    [
        ("embeddinggemma:300m", "task: code retrieval | query: a", "title: none | text: b"),
        ("nomic-embed-text:latest", "search_query: a", "search_document: b"),
        ("mxbai-embed-large", "Represent this sentence for searching relevant passages: a", "b"),
        ("all-minilm:l6-v2", "a", "b"),
    ],
)
def test_prefixes(connect, service, name, query, document):
    model = connect(f"ollama:{name}")
    model.embed_query("a")
    model.embed_documents(["b"])
    assert [(r["model"], r["input"]) for r in service.requests] == [(name, [query]), (name, [document])]


def test_identity(connect, bystander, no_sockets):
    models = [
        connect("ollama:a"),
        connect("ollama:a:v2"),
        connect("openai:a"),
        connect("ollama:a", bystander.url),
    ]
    assert len({model.id for model in models}) == 4
    assert connect("ollama:a:latest").id == models[0].id
    assert connect("openai:a", key="another").id == models[2].id


def test_an_over_long_text_is_cut_and_its_batch_survives(model, service):
    service.longest = 300
    assert lengths(model.embed_documents(["x" * 200, "x" * 50_000, " ", "xx"])) == [200, 250, 1, 2]


def test_a_service_that_refuses_everything_is_soon_left(model, service):
    service.longest = 0
    with pytest.raises(CodewhereError, match="400 Bad Request"):
        model.embed_documents(["x" * 2000] * 64)
    assert len(service.requests) <= 13


def test_retries_wait_as_asked(model, service, pauses):
    date = formatdate(time.time() + 30, usegmt=True)
    service.script = [(429, {"Retry-After": "7"}, ""), (503, {"Retry-After": date}, ""), (502, {}, "")]
    assert lengths(model.embed_documents(["xx"])) == [2]
    assert pauses == [7, pytest.approx(27, abs=3), 2]


@pytest.mark.parametrize(
    ("reply", "requests"),
    [
        ((429, {}, "slow down"), 5),
        ((429, {"Retry-After": "3600"}, ""), 1),
        ((429, {}, {"error": {"code": "insufficient_quota"}}), 1),
        ((404, {}, f"no model for {KEY}"), 1),
        ((401, {}, f"wrong key {KEY[:12]}***"), 1),
    ],
)
def test_retries_are_bounded_and_the_cause_is_named_without_the_key(model, service, reply, requests):
    service.script = [reply] * 9
    with pytest.raises(CodewhereError, match=f"answered {reply[0]}") as failure:
        model.embed_documents(["a"])
    assert len(service.requests) == requests
    assert KEY[:12] not in str(failure.value)


def test_a_query_does_not_wait_for_a_service_that_is_down(connect, service, pauses):
    service.stop()
    with pytest.raises(CodewhereError, match="ollama serve"):
        connect("ollama:m").embed_query("a")
    assert not pauses


@pytest.mark.parametrize("rows", [[], [[1], [1, 2]], [[1]], [[], []], [[None], [1]], [["a"], ["b"]], None])
def test_a_malformed_reply_is_a_clear_error(model, service, rows):
    service.script = [(200, {}, rows and {"embeddings": rows, "data": [{"embedding": row} for row in rows]})]
    with pytest.raises(CodewhereError, match="a vector for each text"):
        model.embed_documents(["a", "b"])


def test_a_malformed_key_is_not_quoted(connect):
    with pytest.raises(CodewhereError, match="CODEWHERE_OPENAI_KEY") as failure:
        connect("openai:m", key=f"{KEY}\nmore").embed_query("a")
    assert KEY not in str(failure.value)


def test_a_redirect_is_not_followed(model, service, bystander):
    service.script = [(307, {"Location": f"{bystander.url}/api/embed"}, "")]
    with pytest.raises(CodewhereError, match="redirects are not followed"):
        model.embed_documents(["private"])
    assert not bystander.requests


def test_a_proxy_variable_is_not_used(model, service, bystander, monkeypatch):
    for name in ("http_proxy", "all_proxy", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, bystander.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    model.embed_documents(["private"])
    assert service.requests and not bystander.requests


@pytest.mark.parametrize("embeddings", ["ollama:m", "openai:m"])
def test_a_remote_service_is_refused_before_any_connection(connect, no_sockets, embeddings):
    with pytest.raises(CodewhereError, match="CODEWHERE_ALLOW_REMOTE"):
        connect(embeddings, "https://models.invalid").embed_documents(["private"])


def test_ollamas_cloud_models_count_as_remote(connect, no_sockets):
    with pytest.raises(CodewhereError, match="CODEWHERE_ALLOW_REMOTE"):
        connect("ollama:m:8b-cloud").embed_query("private")


@pytest.mark.parametrize(
    ("url", "by_default", "when_allowed"),
    [
        ("http://localhost:1/v1", "loopback", "loopback"),
        ("bolt://127.0.0.2", "loopback", "loopback"),
        ("http://[::1]:1", "loopback", "loopback"),
        ("http://192.168.1.5:11434", "remote_not_allowed", "private"),
        ("http://workstation", "remote_not_allowed", "private"),
        ("http://gpu.internal", "remote_not_allowed", "private"),
        ("https://models.invalid", "remote_not_allowed", "public"),
        ("neo4j+s://graph.invalid", "remote_not_allowed", "public"),
        ("http://localhost.invalid", "remote_not_allowed", "insecure_address"),
        ("http://127.0.0.1.invalid", "remote_not_allowed", "insecure_address"),
        ("http://192.0.2.1", "remote_not_allowed", "insecure_address"),
        ("http://3221225985", "remote_not_allowed", "insecure_address"),
        ("http://localhost:password@models.invalid", "bad_setting", "bad_setting"),
        ("http://models.invalid\\@localhost", "bad_setting", "bad_setting"),
        ("http://localhost:99999", "bad_setting", "bad_setting"),
        ("", "bad_setting", "bad_setting"),
    ],
)
def test_the_guard(no_sockets, url, by_default, when_allowed):
    def verdict(allow_remote):
        try:
            return check_address(url, "SETTING", Settings(home="", allow_remote=allow_remote))
        except CodewhereError as error:
            assert url not in str(error) or not url
            return error.code

    assert (verdict(False), verdict(True)) == (by_default, when_allowed)


@pytest.mark.parametrize(
    ("value", "address"),
    [
        ("", "http://127.0.0.1:11434"),
        (":1234", "http://127.0.0.1:1234"),
        (' "0.0.0.0" ', "http://127.0.0.1:11434"),
        ("::1", "http://[::1]:11434"),
        ("[::]:1234", "http://[::1]:1234"),
        ("localhost:66000", "http://localhost:11434"),
        ("http://localhost", "http://localhost:80"),
        ("https://models.invalid/ollama", "https://models.invalid:443/ollama"),
    ],
)
def test_ollama_host(value, address):
    assert ollama_address(value) == address


def test_somebody_keeps_waiting_for_a_model_that_ollama_loads_slowly(connect, service, monkeypatch):
    loaded, reply = threading.Event(), service.reply
    service.reply = lambda path, texts: (loaded.wait(60), reply(path, texts))[1]
    service.handle_error = lambda *_: None  # The first caller has hung up by then.
    monkeypatch.setattr("codewhere.embedding.service.FOR_QUERIES", RetryPolicy(attempts=1, seconds=0.1))
    try:
        with pytest.raises(CodewhereError, match="ReadTimeout"):
            connect("ollama:m").embed_query("tally")
        eventually(
            lambda: ("m", []) in [(request["model"], request["input"]) for request in service.requests]
        )
    finally:
        loaded.set()
