"""Under load, workers rank the searches. The answers must not show it."""

from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from hosted import hosted
from models import link_models
from product import eventually
from shop import FILES, QUESTION

QUERIES = [QUESTION, "tally", "会话 cookie 是在哪里签名的", "zebrafish", "=>", "send a fax to the moon"]


@pytest.fixture
def shop(machine):
    return machine.project(FILES)


@pytest.fixture
def server(machine, shop):
    link_models(machine.data)
    machine.env |= {"CODEWHERE_EMBEDDINGS": "local"}
    machine.engine(shop).index()
    return hosted(machine, "--format", "json", cwd=shop, env={"CODEWHERE_WORKERS": "2"})


def crowd(server, queries):
    with ThreadPoolExecutor(16) as pool:
        return list(pool.map(lambda query: server.json("search_code", query=query), queries * 10))


def workers_of(server):
    return psutil.Process(server.process.pid).children()


def test_a_crowd_gets_the_answers_of_one_client_also_when_workers_die(server):
    alone = [server.json("search_code", query=query) for query in QUERIES]
    assert not workers_of(server)
    eventually(lambda: crowd(server, QUERIES) and workers_of(server))
    assert crowd(server, QUERIES) == alone * 10
    with ThreadPoolExecutor(1) as background:
        replies = background.submit(crowd, server, QUERIES)
        for worker in workers_of(server):
            worker.kill()
        assert replies.result() == alone * 10


def test_lost_vectors_come_back_under_a_crowd(server, machine):
    expected = server.json("search_code", query=QUESTION)
    eventually(lambda: crowd(server, QUERIES) and workers_of(server))
    for path in machine.data.glob("vectors.db*"):
        path.unlink()
    eventually(lambda: crowd(server, [QUESTION]) == [expected] * 10)


def test_a_crowd_sees_an_edit_at_once(server, shop):
    eventually(lambda: crowd(server, QUERIES) and workers_of(server))
    for name in ("first_draft", "second_draft"):
        shop.write({"draft.py": f"def {name}(): pass"})
        assert {reply["results"][0]["symbol"] for reply in crowd(server, [name] * 3)} == {name}
