"""Search by meaning, with the real model, through the command and the server."""

import os
import shutil
import sys

import pytest
from models import link_models
from product import eventually

FILES = {
    "kitchen/oven.py": "def preheat(oven, celsius):\n    while oven.temperature < celsius:\n"
    "        oven.burner.ignite()\n",
    "bank/ledger.py": "def withdraw(account, amount):\n    if account.balance < amount:\n"
    "        raise InsufficientFunds(account)\n    account.balance -= amount\n",
    "garden/pump.py": "def irrigate(bed):\n    if bed.soil.moisture < DRY:\n        bed.sprinkler.open()\n",
    "road/lights.py": "def switch_signal(crossing):\n"
    "    crossing.lamp = RED if crossing.pedestrians else GREEN\n",
}
QUESTION = "what keeps thirsty flowers alive in a drought"
LOCAL = {"CODEWHERE_EMBEDDINGS": "local"}


@pytest.fixture
def project(machine):
    link_models(machine.data)
    machine.env |= LOCAL
    return machine.project(FILES)


def status(machine, project, **options):
    return machine.run("status", "--json", cwd=project, **options).json


def test_vectors_find_code_that_shares_no_word_with_the_question(machine, project):
    before = machine.run("search", QUESTION, "--json", cwd=project).json
    assert (before["status"], "`codewhere index`" in before["hint"]) == ("empty", True)
    assert machine.run("index", cwd=project).status == 0
    assert machine.run("search", QUESTION, "--json", cwd=project).json["results"][0]["symbol"] == "irrigate"
    assert status(machine, project)["code_db"]["vector_coverage"] == 1


def test_chinese_finds_english_code_and_absent_features_are_doubted(machine, project):
    engine = machine.engine(project)
    engine.index()
    reply = engine.search("账户余额不足时在哪里拒绝取款")
    assert (reply.status, reply.results[0].symbol) == ("ready", "withdraw")
    for question in ("where are kafka consumer offsets committed", "GraphQL 订阅的 websocket 是在哪里握手的"):
        reply = engine.search(question)
        assert reply.status == "weak"
        assert "probably" in reply.hint


def test_a_server_embeds_in_the_background_and_follows_edits(machine, project):
    with machine.serve("--root", project, "--format", "json") as server:

        def best(query):
            return [hit["symbol"] for hit in server.json("search_code", query=query)["results"][:1]]

        eventually(lambda: best(QUESTION) == ["irrigate"])
        project.write({"sea/ship.py": "def drop_anchor(ship):\n    ship.chain.release(harbour.depth)\n"})
        eventually(lambda: best("how does a boat stay put near land") == ["drop_anchor"])


def test_a_copy_of_a_project_embeds_nothing_again(machine, project):
    first = machine.engine(project).index()
    second = machine.engine(machine.project(FILES, "copy")).index()
    assert (first.progress.cache_hit_rate, second.progress.cache_hit_rate) == (0, 1)


def test_exported_vectors_spare_another_machine_the_work(machine, project):
    file, other = machine.folder / "shop.vectors", {"CODEWHERE_HOME": str(machine.folder / "other")}
    machine.run("index", cwd=project)
    assert machine.run("vectors", "export", file, cwd=project).status == 0
    assert b"irrigate" not in file.read_bytes()
    assert machine.run("vectors", "import", file, cwd=project, env=other).status == 0
    link_models(machine.folder / "other")
    found = machine.run("search", QUESTION, "--json", cwd=project, env=other).json
    assert found["results"][0]["symbol"] == "irrigate"

    precious = project.path / "bank/ledger.py"
    for command in ("export", "import"):
        refused = machine.run("vectors", command, precious, cwd=project)
        assert (refused.status, refused.err.count("\n")) == (2, 1)
    assert precious.read_text() == FILES["bank/ledger.py"]


def test_a_reranker_reorders_hits_and_a_missing_one_is_named(machine, project):
    name = "cross-encoder/ms-marco-MiniLM-L6-v2"
    plain = machine.engine(project)
    plain.index()
    missing = machine.engine(project, {"CODEWHERE_RERANKER": "nobody/nothing"}).search(QUESTION)
    assert missing.results == plain.search(QUESTION).results
    assert "Not reranked" in missing.hint

    engine = machine.engine(project, {"CODEWHERE_RERANKER": name})
    engine.index(download=print)
    reranked = engine.search("is the account balance too low")
    assert (reranked.results[0].symbol, reranked.hint) == ("withdraw", "")
    assert reranked.results != plain.search("is the account balance too low").results


def test_without_the_model_the_first_reply_says_how_to_get_it(machine):
    with machine.serve("--root", machine.project(FILES), "--format", "json", env=LOCAL) as server:
        first, second = (server.json("search_code", query="account balance") for _ in range(2))
    assert (first["status"], first["results"][0]["symbol"]) == ("ready", "withdraw")
    assert "`codewhere index`" in first["hint"]
    assert not second["hint"]
    assert not (machine.data / "models").exists()


def test_indexing_with_no_network_keeps_search_by_words(machine):
    project = machine.project(FILES)
    offline = LOCAL | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(machine.folder / "hub")}
    run = machine.run("index", cwd=project, env=offline)
    assert run.status == 0
    assert "search goes by words" in run.out
    assert "withdraw" in machine.run("search", "account balance", cwd=project, env=offline).out


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("strace"), reason="needs strace")
@pytest.mark.parametrize("has_model", [True, False])
def test_a_default_search_and_server_open_no_connection(machine, has_model):
    """strace sees native libraries and worker processes too."""
    project, log = machine.project(FILES), machine.folder / "calls.log"
    del machine.env["CODEWHERE_EMBEDDINGS"]
    if has_model:
        link_models(machine.data)
    traced = machine.folder / "traced"
    tracer = f"strace -f -A -qq --seccomp-bpf -e trace=socket,connect,execve -o {log}"
    traced.write_text(f'#!/bin/sh\nexec {tracer} {machine.program} "$@"\n')
    traced.chmod(0o755)
    machine.program = os.fspath(traced)
    with machine.serve("--root", project, "--format", "json") as server:
        eventually(lambda: server.json("search_code", query=QUESTION)["results"] or not has_model)
    assert "withdraw" in machine.run("search", "account balance", cwd=project).out
    calls = log.read_text()
    assert calls.count("execve(") > 2  # workers were traced
    assert "AF_INET" not in calls
