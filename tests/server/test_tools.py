import json
import random
import string

import pytest
from product import eventually
from shop import FILES, QUESTION, many_files

_random = random.Random(1)
SECRETS = ["".join(_random.choices(string.ascii_letters + string.digits, k=36)) for _ in range(6)]
WITH_SECRETS = {
    ".env": f"KEY={SECRETS[0]}\n",
    "tls.pem": f"-----BEGIN PRIVATE KEY-----\n{SECRETS[1]}\n-----END PRIVATE KEY-----\n",
    "deploy.yaml": f"pantry:\n  api_key: {SECRETS[2]}\n",
    "credentials.py": f'PANTRY_TOKEN = "ghp_{SECRETS[3]}"\n\n\n'
    f'def pantry(url="postgres://app:{SECRETS[4]}@db/app"):\n    return url\n',
    "private/key.py": f"pantry = '{SECRETS[5]}'\n",
}


@pytest.fixture(scope="module")
def shop(shared_machine):
    shop = shared_machine.project(FILES | WITH_SECRETS | many_files(2, functions=400))
    shared_machine.project({"plan.py": "def outsider(): ..."}, "outside")
    (shop.path / "link.py").symlink_to("../outside/plan.py")
    (shop.path / "linked").symlink_to("../outside")
    return shop


def serving(*options):
    def serve(shared_machine, shop):
        with shared_machine.serve(*options, cwd=shop) as server:
            yield server

    return pytest.fixture(serve, scope="module")


full_text, full_json = serving(), serving("--format", "json")
compact_text, compact_json = serving("--tools", "compact"), serving("--tools", "compact", "--format", "json")


def test_the_tool_lists(full_text, compact_text):
    names = [tool.name for tool in compact_text.tools()]
    assert names == ["code_search", "code_outline", "code_index", "index_status"]
    listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in full_text.tools()]
    assert len(json.dumps(listed, separators=(",", ":"))) < 10_000
    tools = {tool.name: tool for tool in full_text.tools() + compact_text.tools()}
    for tool in tools.values():
        assert tool.description and tool.output_schema is None
        assert tool.input_schema.keys() <= {"type", "properties", "required"}
        for parameter in tool.input_schema["properties"].values():
            assert parameter.keys() <= {"type", "description", "default", "items"}
            plain = parameter["items"] if parameter["type"] == "array" else parameter
            assert plain["type"] in ("string", "integer", "boolean")
    assert [name for name, tool in tools.items() if tool.annotations.destructive_hint] == ["clear_index"]
    assert tools["search_code"].annotations.read_only_hint
    assert not tools["index_repository"].annotations.read_only_hint
    assert tools["code_search"].input_schema["properties"]["max_tokens"]["default"] == 4000
    for server in (full_text, compact_text):
        assert "grep" in server.client.instructions and len(server.client.instructions) < 2000


def test_text_is_one_block_that_leads_with_a_location(full_text, compact_text):
    for result in (
        full_text.call("search_code", query=QUESTION),
        compact_text.call("code_search", query=QUESTION),
    ):
        assert result.structured_content is None and not result.is_error
        assert [block.text[:17] for block in result.content] == ["shop/sessions.py:"]
    assert "9-11 method def sign_cookie" in full_text.text("get_symbols", file_path="shop/sessions.py")
    assert "sign_cookie" not in compact_text.text("code_outline", path="shop/sessions.py", max_depth=1)
    assert full_text.text("health_check").startswith("healthy")
    assert "shop (not named): ready" in full_text.text("get_indexing_status")
    assert compact_text.text("code_index").startswith("taskId: ")
    assert ", shop, " in full_text.text("list_indexing_jobs")
    assert compact_text.text("index_status").startswith("status: ready")


def test_text_stays_under_8000_bytes_unless_more_is_asked_for(full_text, compact_text):
    for server, tool in ((full_text, "search_code"), (compact_text, "code_search")):
        text = server.text(tool, query="order total", limit=200)
        assert len(text.encode()) < 8000 and "The budget left out" in text
        assert len(server.text(tool, query="order total", limit=200, max_tokens=9000)) > 16_000
    outline = full_text.text("get_symbols", file_path="part0/module_0.py")
    assert len(outline.encode()) < 8000 and "more symbols follow. Ask again with start_line=" in outline


def test_the_fields_of_the_full_set(full_json):
    result = full_json.call("search_code", query="tally", language="TS", chunk_type="function")
    assert json.loads(result.content[0].text) == result.structured_content
    assert [hit["path"] for hit in result.structured_content["results"]] == ["ui/basket.ts"]
    outline = full_json.json("get_symbols", file_path="shop/sessions.py", symbol_type="method")
    assert (outline["file_path"], outline["total_symbols"], outline["status"]) == (
        "shop/sessions.py",
        2,
        "ready",
    )
    first = {"name": "sign_cookie", "type": "method", "start_line": 9, "end_line": 11, "language": "python"}
    first |= {"context": "class:SessionStore", "signature": "def sign_cookie(self, payload, key)"}
    assert outline["symbols"][0].items() >= first.items()
    status = full_json.json("get_indexing_status")
    for part, fields in {
        "code_db": "total_chunks vectors_count status",
        "knowledge_db": "total_chunks indexed_dependencies",
        "graph_db": "enabled total_nodes total_relationships node_types",
        "index": "indexed_files total_chunks",
        "cache": "enabled cached_embeddings total_size_mb",
    }.items():
        assert status[part].keys() >= set(fields.split())
    assert status["skipped"]["reasons"] == {"link": 2, "secret": 2, "ignored": 1}
    assert [each["repo_name"] for each in status["repositories"]] == ["shop"]
    health = full_json.json("health_check")
    assert health["healthy"] and all(part["state"] for part in health["components"].values())


def test_the_fields_of_the_compact_set(compact_json):
    hits = compact_json.json("code_search", query=QUESTION, path="sessions")["results"]
    starts = [int(hit["lines"].split("-")[0]) for hit in hits]
    assert len(starts) > 1 and starts == sorted(starts)
    store = compact_json.json("code_outline", path="shop/sessions.py")["symbols"][1]
    assert [child["name"] for child in store["children"]] == ["sign_cookie", "expire"]
    task = compact_json.json("code_index", path="ui", force=True)["taskId"]
    eventually(lambda: compact_json.json("index_status", task_id=task)["status"] == "ready")
    assert compact_json.json("index_status", task_id=task)["progress"]["total_files"] == 10
    assert compact_json.json("index_status")["skipped"]["count"] == 5


@pytest.mark.parametrize(
    ("tool", "arguments", "code"),
    [
        ("search_code", {}, "bad_argument"),
        ("search_code", {"query": ["a"]}, "bad_argument"),
        ("search_code", {"query": "a", "limit": -1}, "bad_argument"),
        ("search_code", {"query": "a", "limt": 1}, "bad_argument"),
        ("search_code", {"query": "a", "repo_name": "../outside"}, "unknown_repository"),
        ("search_code", {"query": "a", "repo_name": "private"}, "unknown_repository"),
        ("search_code", {"query": "a", "repo_name": "a\0b"}, "unknown_repository"),
        ("get_symbols", {"file_path": "../outside/plan.py"}, "outside_root"),
        ("get_symbols", {"file_path": "link.py"}, "not_indexed"),
        ("get_symbols", {"file_path": "linked/plan.py"}, "not_indexed"),
        ("get_symbols", {"file_path": "private/notes.py"}, "not_indexed"),
        ("get_symbols", {"file_path": ".env"}, "not_indexed"),
        ("index_repository", {"host_path": "~"}, "bad_root"),
        ("index_repository", {"host_path": "no\0where"}, "not_found"),
        ("get_job_status", {"job_id": "1"}, "unknown_job"),
    ],
)
def test_a_refusal_is_one_line_with_a_remedy(full_text, full_json, tool, arguments, code):
    result = full_json.call(tool, **arguments)
    failure = result.structured_content
    assert result.is_error and failure["error"] and failure["hint"]
    assert (failure["success"], failure["status"], failure["code"]) == (False, "error", code)
    assert full_text.text(tool, **arguments) == f"error ({code}): {failure['error']} {failure['hint']}"


def test_null_and_numbers_as_text_are_taken_as_meant(full_json):
    assert full_json.json("search_code", query="tally", limit="1", language=None)["total_results"] == 1


def test_no_secret_or_hidden_file_reaches_a_reply_a_log_or_the_data_folder(full_json, shared_machine):
    queries = ["pantry", "zebrafish outsider", "private/key.py:1", ".env:1", "link.py:1", "credentials.py:4"]
    replies = [full_json.text("search_code", query=query) for query in queries]
    replies.append(full_json.text("search_code", query=f"who uses ghp_{SECRETS[3]}"))
    replies.append(full_json.text("get_symbols", file_path="credentials.py"))
    assert "credentials.py" in replies[0] and "deploy.yaml" in replies[0]
    everything = ("".join(replies) + full_json.log.read_text()).encode() + shared_machine.stored_bytes()
    assert b"def pantry(url=" in shared_machine.stored_bytes(), "what is stored can be seen this way"
    for hidden in [*SECRETS, "hidden_plan", "def outsider"]:
        assert hidden.lower().encode() not in everything.lower()
