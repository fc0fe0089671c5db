"""The same fault, as each interface reports it."""

import json

import msgspec
import pytest
from hosted import hosted

from codewhere.errors import CodewhereError


def test_one_server_words_each_reply_for_the_agent_or_the_page_that_asked(machine):
    server = hosted(machine, "--format", "json")

    def page(name, **body):
        return server.http.post(f"/api/{name}", json=body, headers=server.authorization).json()

    for _ in range(2):  # Both use the same threads, and neither leaves its wording behind.
        assert "index_repository" in server.json("search_code", query="tally")["hint"]
        assert "under Repositories" in page("search", query="tally")["hint"]
        assert "index_repository" in server.json("get_indexing_status")["hint"]
        assert "under Repositories" in page("status")["state"]["hint"]
        assert "list_indexing_jobs" in server.json("get_job_status", job_id="none")["hint"]
        assert "under Repositories" in page("cancel", job_id="none")["hint"]


def test_an_agent_without_the_tool_is_told_the_command(machine):
    with machine.serve("--tools", "compact") as server:
        refusal = server.text("code_search", query="tally")
        assert "code_index" in refusal and "index_repository" not in refusal
        assert "`codewhere jobs`" in server.text("index_status", task_id="none")


def test_the_command_line_and_python_each_get_their_own_way_to_go_on(machine):
    shop = machine.project({"cart.py": "def tally(): ...\n" + "tally()\n" * 3})
    run = machine.run("usages", "tally", "--limit", "1", cwd=shop)
    assert "--offset 1" in run.err and "next_rows" not in run.out + run.err
    engine = machine.engine(shop)
    reply = engine.usages("tally", limit=1)
    assert "offset=1" in reply.hint
    assert [notice.arguments["offset"] for notice in reply.notices if "offset" in notice.arguments] == [1]
    with pytest.raises(CodewhereError) as raised:
        engine.job("none")
    assert raised.value.hint == "Run `codewhere jobs` to see them."


def test_notices_hide_the_paths_that_the_hint_hides(machine):
    shop = machine.project({"cart.py": "def tally(): ...\n"}, "private plans/shop")
    machine.engine(shop.path.parent).index(excludes=["shop/"])
    assert "private plans" in machine.engine(shop).search("tally").hint
    reply = machine.engine(shop, allowed=[]).search("tally")
    assert reply.notices and "outside the allowed folders" in reply.hint
    assert "plans" not in json.dumps(msgspec.to_builtins(reply.notices)).replace(json.dumps(shop.root), "")
