import pytest
from product import eventually
from shop import FILES, QUESTION


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_clients_first_root_is_searched_and_the_command_agrees(machine, mode):
    shop, other = machine.project(FILES, "größe shop"), machine.project({"a.py": "cookie = 1"}, "other")
    with machine.serve("--format", "json", cwd=other, mode=mode, roots=[shop, other]) as server:
        reply = server.json("search_code", query=QUESTION)
    assert (reply["status"], reply["results"][0]["path"]) == ("ready", "shop/sessions.py")
    assert machine.run("search", QUESTION, "--json", cwd=shop).json == reply
    assert server.log.read_text() == ""


def test_a_client_indexes_a_repository_follows_the_job_and_searches_it(machine):
    shop = machine.project(FILES)
    with machine.serve("--format", "json") as server:
        refusal = server.json("search_code", query=QUESTION)
        assert (refusal["status"], refusal["code"]) == ("error", "no_repository")
        assert "index_repository" in refusal["hint"]
        assert not list(machine.data.glob("index-*/roots/*")), "the home folder is never scanned"

        started = server.json("index_repository", host_path=shop.root, exclude_patterns="ui/, *.md")
        assert started.keys() >= {"job_id", "repo_name", "status", "message"}
        eventually(lambda: server.json("get_job_status", job_id=started["job_id"])["status"] == "completed")
        job = server.json("get_job_status", job_id=started["job_id"])
        assert (job["repo_name"], job["repo_path"]) == ("shop", shop.root)
        assert job["created_at"] <= job["started_at"] and job["elapsed_seconds"] > 0
        assert job["progress"].items() >= {"current_file": 4, "total_files": 4, "progress_pct": 100}.items()
        assert job["progress"]["chunks_indexed"] > 4
        assert job["progress"].keys() >= {"current_file_path", "failed_files_count", "cache_hit_rate"}

        reply = server.json("search_code", query=QUESTION)
        assert "sign_cookie" in [hit["symbol"] for hit in reply["results"]]
        assert reply["skipped"] == {"count": 3, "reasons": {"excluded": 2, "ignored": 1}}

    with machine.serve("--format", "json", cwd=machine.folder.anchor) as server:
        (remembered,) = server.json("list_indexing_jobs")["jobs"]
        assert remembered.items() <= job.items()
        assert "already ended" in server.json("cancel_indexing_job", job_id=job["job_id"])["message"]
        assert server.json("search_code", query=QUESTION) == reply
        assert server.json("clear_index")["success"]
        assert server.json("get_indexing_status")["index"]["indexed_files"] == 0
        assert server.json("search_code", query=QUESTION) == reply, "the name and the excludes stay"


def test_a_server_sees_its_root_and_what_was_added_through_it(machine):
    here, added, named = (machine.project({"a.py": "def tally(): ..."}, name) for name in ("a", "b", "c"))
    machine.engine(named).index(name="c")

    def seen(**scope):
        return {hit["repo_name"] for hit in server.json("search_code", query="tally", **scope)["results"]}

    with machine.serve("--format", "json", "--root", here, roots=[named]) as server:
        assert seen() == {"a"}
        server.call("index_repository", host_path=added.root)
        assert (seen(), seen(repo_name="c"), seen(repo_name="*")) == ({"a", "b"}, {"c"}, {"a", "b", "c"})
        assert server.json("clear_index")["code"] == "ambiguous_repository"
        assert server.json("clear_index", repo_name="*")["success"]
        assert b"tally" not in machine.stored_bytes()
