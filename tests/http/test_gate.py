import os
import signal
import socket
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from hosted import MCP_HEADERS, hosted
from product import eventually
from prometheus_client.parser import text_string_to_metric_families
from shop import FILES, QUESTION
from stand_in import StandIn


@pytest.fixture(scope="module")
def server(shared_machine):
    names = {"CODEWHERE_HTTP_HOSTS": "Code.Example.com, search.internal"}
    return hosted(shared_machine, "--format", "json", cwd=shared_machine.project(FILES), env=names)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_official_client_searches(server, mode):
    with server.client(mode=mode) as client:
        assert "search_code" in [tool.name for tool in client.tools()]
        assert client.json("search_code", query=QUESTION)["results"][0]["symbol"] == "sign_cookie"


def test_it_listens_on_loopback_with_a_private_key_that_it_never_prints(server, shared_machine):
    assert "http://127.0.0.1:" in server.said
    assert len(server.key) >= 40 and server.key not in server.said
    if os.name == "posix":
        assert stat.S_IMODE((shared_machine.data / "http-key").stat().st_mode) == 0o600


@pytest.mark.parametrize("path", ["/mcp", "/mcp/", "/metrics", "/nowhere", "/healthz/x"])
def test_every_path_needs_the_key(server, path):
    key = server.key
    wrong = ["Bearer", f"Bearer {key[:-1]}", f"Bearer {key}x", f"Basic {key}", key, "Bearer ключ"]
    for headers in [{}, *({"Authorization": value.encode()} for value in wrong)]:
        for method in ("GET", "POST", "OPTIONS"):
            reply = server.http.request(method, path, params={"key": key}, headers=headers)
            assert reply.status_code == 401 and reply.headers["WWW-Authenticate"].startswith("Bearer")


def test_the_health_page_is_public_and_says_nothing_else(server):
    assert server.http.get("/healthz").json() == {"status": "ok"}


@pytest.mark.parametrize(
    "name", ["other.example", "localhost.other.example", "localhost@other.example", "0.0.0.0", "[::1", ""]
)
def test_other_hosts_and_origins_are_refused_even_with_the_key(server, name):
    for headers in ({"Host": name}, {"Origin": f"http://{name}"}, {"Origin": "null"}):
        assert server.post("ping", headers=headers).status_code == 403
        assert server.http.get("/healthz", headers=headers).status_code == 403


@pytest.mark.parametrize("name", ["localhost:80", "[::1]:8765", "code.example.com", "SEARCH.internal:443"])
def test_loopback_and_listed_names_are_let_in(server, name):
    reply = server.post("ping", headers={"Host": name, "Origin": f"https://{name}"})
    assert reply.json()["result"] == {}
    assert "access-control-allow-origin" not in reply.headers


def test_large_and_broken_requests_are_refused(server):
    headers = MCP_HEADERS | server.authorization | {"Content-Type": "application/json"}
    large = b" " * ((1 << 20) + 1)
    for body, status in ((large, 413), (iter([large]), 413), (b"{", 400), (b"\xff", 400), (b"[" * 9999, 400)):
        assert server.http.post("/mcp", content=body, headers=headers).status_code == status
    assert server.json("search_code", query="tally")["status"] == "ready"


def test_metrics_count_calls_and_hold_nothing_that_a_client_said(server):
    server.json("get_watcher_status")
    server.json("get_job_status", job_id="zebrafish")
    refusal = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "zebrafish"}}
    headers = server.authorization | {"accept": "application/json, text/event-stream"}
    assert server.http.post("/mcp", json=refusal, headers=headers).json()["error"]["code"] == -32602
    page = server.http.get("/metrics", headers=server.authorization).text
    samples = [sample for family in text_string_to_metric_families(page) for sample in family.samples]
    calls = {
        (s.labels["tool"], s.labels["outcome"]): s.value for s in samples if s.name.endswith("calls_total")
    }
    assert calls["get_watcher_status", "ok"] == calls["get_job_status", "error"] == 1
    assert calls["unknown", "error"] == 1 and "zebrafish" not in page


def test_32_clients_each_get_their_own_answer(server):
    names = ["tally", "sign_cookie", "tallyBasket", "expire"] * 40
    with ThreadPoolExecutor(32) as pool:
        replies = pool.map(lambda name: server.json("search_code", query=name), names)
    assert [reply["results"][0]["symbol"] for reply in replies] == names


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
def test_a_signal_lets_open_requests_finish_and_the_key_outlives_the_server(server, shared_machine):
    shop = shared_machine.project(FILES, "bakery")
    with StandIn() as model, ThreadPoolExecutor(6) as pool:
        shared_machine.engine(shop, env=model.settings).index()
        second = hosted(shared_machine, "--format", "json", cwd=shop, env=model.settings)
        assert second.key == server.key
        model.answering.clear()
        held = [pool.submit(second.json, "search_code", query=f"{QUESTION} {n}") for n in range(6)]
        eventually(lambda: sum("cookie signed" in text for text in model.texts) == len(held))
        assert second.json("search_code", query="tally")["status"] == "ready"  # slow calls block no other
        second.process.send_signal(signal.SIGTERM)
        eventually(lambda: not _listens(second.port))
        model.answering.set()
        assert all(call.result()["results"] for call in held)
    out, err = second.process.communicate(timeout=20)
    assert (second.process.returncode, out) == (0, "") and "Traceback" not in err


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_a_server_that_cannot_start_says_why_in_one_line(server, shared_machine):
    for arguments, env, code in [
        ([str(server.port)], {}, "cannot_listen"),
        (["localhost:http"], {}, "bad_argument"),
        (["0", "--allow", "nowhere"], {}, "not_found"),
        (["0"], {"CODEWHERE_HTTP_HOSTS": "*"}, "bad_setting"),
    ]:
        run = shared_machine.run("serve", "--http", *arguments, env=env)
        assert run.status == 2 and run.err.startswith(f"error ({code})") and run.err.count("\n") == 1
