"""The server shares its data folder with a user who has indexed and named a private repository."""

import json
import os
from pathlib import Path

import mcp_types as types
import pytest
from hosted import hosted
from product import eventually

from codewhere.errors import CodewhereError

PRIVATE = {
    "plan.py": "def zebrafish():\n    return zebrafish()\n",
    "package.json": '{"dependencies": {"zebrafish": "1"}}',
}
# Parameters that name a place, and what to give for those that are required beside them.
PLACES = {"host_path", "file_path", "repo_name", "workspace_path", "path"}
OTHERS = {"cypher_query": "MATCH (n) RETURN n.name", "dependency_names": "zebra", "query": "plan"}


@pytest.fixture(scope="module")
def top(shared_machine):
    shop = shared_machine.project({"cart.py": "def tally(): ..."}, "team/shop").commit()
    shop.git("worktree", "add", "-q", "../../elsewhere")
    shop.git("worktree", "add", "-q", "../fix")
    shared_machine.project(PRIVATE, "elsewhere")
    private = shared_machine.project(PRIVATE, "team-private")  # begins as the allowed folder's path does
    (shop.path / "link").symlink_to(private.path)
    shared_machine.engine(private).index(name="private")
    return shared_machine.folder


@pytest.fixture(scope="module")
def server(shared_machine, top):
    server = hosted(shared_machine, "--format", "json", "--allow", top / "team")
    job = server.json("index_repository", host_path=str(top / "team/shop"))["job_id"]
    eventually(lambda: server.json("get_job_status", job_id=job)["status"] == "completed")
    return server


def test_allowed_folders_and_their_worktrees_are_served(server, top):
    for repo_name in ("", "shop", "*", str(top / "team/fix")):
        assert (
            server.json("search_code", query="tally", repo_name=repo_name)["results"][0]["path"] == "cart.py"
        )


def outside(top):
    return [f"{top}/{end}" for end in ("team-private", "team/../team-private", "team/shop/link", "elsewhere")]


def test_no_other_folder_is_indexed_and_the_refusal_does_not_tell_what_exists(server, top):
    for path in [*outside(top), f"{top}/missing", f"{top}/team/shop/link/missing", str(top), "~", ".", "a\0"]:
        assert server.json("index_repository", host_path=path)["code"] == "not_allowed"


def test_no_tool_shows_or_clears_anything_outside(server, top, shared_machine):
    folders = [*outside(top), "private", "link", "../../team-private"]
    places = [*folders, *(f"{folder}/plan.py" for folder in folders)]
    tried = set()
    for tool in server.post("tools/list").json()["result"]["tools"]:
        schema = tool["inputSchema"]
        required = {name: OTHERS.get(name, "plan.py:1") for name in schema.get("required", ())}
        for parameter in PLACES & schema["properties"].keys():
            tried.add(parameter)
            for place in places:
                reply = server.json(tool["name"], **required | {parameter: place})
                assert "zebrafish" not in json.dumps(reply), (tool["name"], parameter, place)
                assert parameter == "path" or not reply["success"], (tool["name"], parameter, place)
    assert tried >= {"host_path", "file_path", "repo_name"}
    assert shared_machine.engine(top / "team-private").status().index.indexed_files == 2


def test_a_link_does_not_tell_what_exists_behind_it(server):
    codes = {
        server.json("get_symbols", file_path=f"link/{name}")["code"] for name in ("plan.py", "missing.py")
    }
    assert len(codes) == 1


def test_repositories_and_jobs_outside_are_not_listed(server, top, shared_machine):
    replies = [server.json(tool) for tool in ("get_indexing_status", "list_indexing_jobs", "health_check")]
    replies.append(server.json("search_code", query="zebrafish", repo_name="*")["results"])
    replies.append(server.json("search_code", query="plan", repo_name="privat")["hint"])
    assert "private" not in json.dumps(replies).replace(json.dumps(str(top))[1:-1], "")
    (job,) = [
        job for job in shared_machine.engine(top / "team/shop").jobs().jobs if job.repo_name == "private"
    ]
    for tool in ("get_job_status", "cancel_indexing_job"):
        assert server.json(tool, job_id=job.job_id)["code"] == "unknown_job"


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_clients_roots_mean_nothing(server, top, mode):
    async def list_roots(context):
        return types.ListRootsResult(roots=[types.Root(uri=Path(top, "team-private").as_uri())])

    with server.client(mode=mode, list_roots_callback=list_roots) as client:
        assert client.json("search_code", query="zebrafish")["results"] == []


def test_a_repository_that_becomes_a_link_to_the_outside_drops_out(machine):
    shop, other = (
        machine.project({"cart.py": "def tally(): ..."}),
        machine.project({"a.py": "x = 1"}, "team/a"),
    )
    private = machine.project(PRIVATE, "private")
    engine = machine.engine(shop, allowed=[str(machine.folder / "team")])
    engine.index(other.root, name="other")
    os.rename(other, machine.folder / "moved")
    other.path.symlink_to(private.path)
    assert engine.search("zebrafish", repo_name="*").results == []
    with pytest.raises(CodewhereError, match="No repository is called"):
        engine.search("zebrafish", repo_name="other")


def test_without_allow_only_the_root_is_read(machine):
    shop, private = machine.project({"lib/cart.py": "def tally(): ..."}), machine.project(PRIVATE, "private")
    server = hosted(
        machine, "--tools", "compact", "--format", "json", cwd=shop, env={"CODEWHERE_HTTP_KEY": "k"}
    )
    server.key = "k"
    assert server.json("code_index", path="lib")["success"]
    for path in (private.root, "../private", ".."):
        assert server.json("code_index", path=path)["code"] == "not_allowed"
    assert server.json("code_outline", path="../private/plan.py")["code"] == "outside_root"
    assert not (machine.data / "http-key").exists()
