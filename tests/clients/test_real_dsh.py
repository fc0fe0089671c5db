"""The real DeepSeek Harness, with a mock model."""

import json
import os
import shutil
from pathlib import Path

import pytest
from product import Project
from shop import FILES, QUESTION

pytestmark = pytest.mark.service

PROJECT = Path(__file__).parents[2]
ONLINE_ROWS = (
    "session-telemetry-otel session-log-deepseek plugin-package-inventory-deepseek session-title-llm "
    "web-search-deepseek web-deepseek-api web-fetch-http tool-web llm-deepseek-account"
)
TOOLS = {f"mcp__codewhere__{name}" for name in ("code_search", "code_outline", "code_index", "index_status")}


@pytest.fixture
def shop(machine):
    rows = "".join(f"- id: {row}\n  disabled: true\n" for row in ONLINE_ROWS.split())
    Project(machine.home).write({".dsh/cordis.patch.yml": rows})
    return machine.project(FILES, name="the shop")


def found_by_the_model(offline, shop, env=None):
    run = offline("dsh", "--profile", "headless", QUESTION, cwd=shop, env=env)
    assert (run.status, run.out.strip()) == (0, "Found it."), run
    first, second = offline.requests
    assert {tool["name"] for tool in first["tools"] if "codewhere" in tool["name"]} == TOOLS
    assert "shop/sessions.py" not in json.dumps(first)
    blocks = [block for message in second["messages"] for block in message["content"]]
    (result,) = (block for block in blocks if isinstance(block, dict) and block["type"] == "tool_result")
    assert not result.get("is_error"), result
    return json.dumps(result["content"])


def test_install_registers_the_plug_in_and_the_model_gets_the_path(machine, offline, shop):
    def codewhere(*arguments):
        return offline(machine.program, *arguments, "--json", cwd=shop)

    assert codewhere("install", "dsh").json["change"] == "added"
    assert codewhere("install", "dsh").json["change"] == "unchanged"
    # With no help from PATH or from the environment.
    folders = [
        folder for folder in offline.env["PATH"].split(":") if not shutil.which("codewhere", path=folder)
    ]
    found = found_by_the_model(offline, shop, {"PATH": ":".join(folders), "CODEWHERE_HOME": ""})
    assert "shop/sessions.py" in found and "sign_cookie" in found
    assert b"sign_cookie" in machine.stored_bytes()

    assert codewhere("doctor").json["components"]["client dsh"]["healthy"]
    shutil.rmtree(machine.home / ".dsh/dsh-codewhere")
    assert not codewhere("doctor").json["components"]["client dsh"]["healthy"]
    assert codewhere("install", "dsh").json["change"] == "updated"

    assert codewhere("uninstall", "dsh", "--profile", "web").json["change"] == "removed"
    assert "id: codewhere" in offline("dsh", "--profile", "headless", "--dump-config", cwd=shop).out
    assert codewhere("uninstall", "dsh").json["change"] == "removed"
    for profile in ("web", "headless"):
        dump = offline("dsh", "--profile", profile, "--dump-config", cwd=shop)
        assert dump.status == 0 and "id: codewhere" not in dump.out
    assert not (machine.home / ".dsh/dsh-codewhere").exists()


def test_the_repository_is_a_plug_in_and_a_projects_env_file_changes_no_setting(machine, offline, shop):
    checkout = machine.project(name="checkout")
    for name in ("package.json", "cordis.patch.yml"):
        shutil.copy(PROJECT / name, checkout)
    added = offline("dsh", "plugin", "--profile", "headless", "add", f"file:{checkout.root}", cwd=shop)
    assert added.status == 0, added
    path = {"PATH": f"{os.path.dirname(machine.program)}:{offline.env['PATH']}"}

    shop.write({".env": "CODEWHERE_MAX_FILE_BYTES=1\nPYTHONHASHSEED=fatal-to-python\n"})
    assert "shop/sessions.py" in found_by_the_model(offline, shop, path)
    # The user's own environment does count.
    assert "sign_cookie" not in found_by_the_model(offline, shop, path | {"CODEWHERE_MAX_FILE_BYTES": "1"})


def test_a_failure_of_pnpm_is_not_taken_for_success(machine, offline, shop):
    only_dsh = machine.folder / "bin"
    only_dsh.mkdir()
    (only_dsh / "dsh").symlink_to(shutil.which("dsh"))
    run = offline("env", f"PATH={only_dsh}", machine.program, "install", "dsh", cwd=shop)
    assert run.status == 2 and "pnpm" in run.err
