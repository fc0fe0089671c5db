"""`install` and `uninstall` change or remove only what `install` wrote."""

import json
import os

import pytest
from product import Project

from codewhere import CodewhereError
from codewhere.clients.catalogue import clients
from codewhere.clients.document import ConfigFile
from codewhere.clients.dsh import PACKAGE, PATCH, Harness
from codewhere.clients.entries import ServerEntry
from codewhere.clients.launch import Launch

pytestmark = pytest.mark.usefixtures("at_home")
posix = pytest.mark.skipif(os.name == "nt", reason="needs modes and links")

LAUNCH = Launch(["/new/codewhere", "serve"], {})
FOREIGN = [
    "docker exec -i dev codewhere serve --root /src",
    "/usr/bin/env X=off nice codewhere serve",
    "/usr/bin/nice /old/codewhere serve",
    "/usr/bin/ssh box python -P -m codewhere serve",
    "/opt/codewhere.sh serve",
    "uvx codewhere serve",
    "codewhere serve",
    "${HOME}/bin/codewhere serve",
    "/old/codewhere watch",
]


def installed(machine, name):
    entry = ServerEntry(clients()[name], None, machine.data)
    entry.add(LAUNCH, dry_run=False)
    return entry


def put(entry, keys, value):
    document = ConfigFile(entry.path)
    document.put([clients()[entry.name].section, "codewhere", *keys], value)
    document.save(private=False)


def assert_refused(path, action, said):
    before = path.read_bytes()
    with pytest.raises(CodewhereError, match=said) as refusal:
        action()
    assert path.read_bytes() == before and "hush" not in str(refusal.value)


@pytest.mark.parametrize("name", ["cursor", "codex", "opencode"])
def test_a_command_of_the_users_is_left_alone(machine, name):
    entry = installed(machine, name)
    for command in FOREIGN:
        for key, value in clients()[name].command_fields(command.split()).items():
            put(entry, [key], value)
        assert_refused(entry.path, lambda: entry.add(LAUNCH, dry_run=False), "--force")
        assert_refused(entry.path, lambda: entry.remove(dry_run=False), "--force")


def test_a_teams_entry_goes_only_by_force(machine):
    team = {"url": "https://example.com/mcp", "headers": {"Authorization": "Bearer hush"}}
    text, file = json.dumps({"mcpServers": {"codewhere": team}}), machine.home / ".cursor/mcp.json"
    Project(machine.home).write({".cursor/mcp.json": text})
    run = machine.run("uninstall", "cursor")
    assert run.status == 2 and "hush" not in run.err and file.read_text() == text
    assert machine.run("uninstall", "cursor", "--force").status == 0
    assert json.loads(file.read_text()) == {"mcpServers": {}}


@pytest.mark.parametrize("name", ["cline", "codex"])
@pytest.mark.parametrize(
    ("keys", "value", "said"),
    [
        (["env", "CODEWHERE_QDRANT_KEY"], "hush", "CODEWHERE_QDRANT_KEY"),
        (["args"], ["serve", "--tools", "compact"], "arguments"),
        (["timeout"], 5, "timeout"),
    ],
)
def test_additions_stop_a_removal(machine, name, keys, value, said):
    entry = installed(machine, name)
    put(entry, keys, value)
    assert_refused(entry.path, lambda: entry.remove(dry_run=False), said)
    assert entry.remove(dry_run=False, force=True) == "removed"


def test_what_a_client_adds_by_itself_does_not(machine):
    entry = installed(machine, "cline")
    for key, value in {"type": "stdio", "disabled": True, "autoApprove": [], "env": {}}.items():
        put(entry, [key], value)
    assert entry.remove(dry_run=False) == "removed"


@pytest.mark.parametrize(("name", "comment"), [("opencode", "/* mine */"), ("codex", "# mine\n")])
def test_a_comment_in_the_entry_is_never_lost(machine, name, comment):
    entry = installed(machine, name)
    entry.path.write_text(entry.path.read_text().replace('"serve"', f'"serve" {comment}'))
    as_module = Launch(["/new/python", "-P", "-m", "codewhere", "serve"], {})
    assert_refused(entry.path, lambda: entry.add(as_module, dry_run=False), "comment")
    assert_refused(entry.path, lambda: entry.remove(dry_run=False), "comment")


def test_a_comment_beside_the_entry_keeps_its_section(machine):
    entry = installed(machine, "zed")
    entry.path.write_text(entry.path.read_text().replace('"codewhere":', '// mine\n"codewhere":'))
    entry.remove(dry_run=False)
    assert "// mine" in entry.path.read_text()


@posix
def test_hard_links_stay_one_file(machine):
    twin = machine.folder / "dotfile"
    twin.write_text("{}")
    twin.chmod(0o640)
    (machine.home / ".claude.json").hardlink_to(twin)
    entry = installed(machine, "claude-code")
    assert "codewhere" in twin.read_text()
    entry.remove(dry_run=False)
    assert twin.samefile(entry.path) and twin.read_text() == "{}" and twin.stat().st_mode & 0o777 == 0o640


@posix
def test_a_file_that_was_since_moved_and_linked_stays(machine):
    entry = installed(machine, "cursor")
    real = entry.path.rename(machine.project(name="dotfiles").path / "mcp.json")
    entry.path.symlink_to(real)
    entry.remove(dry_run=False)
    assert json.loads(entry.path.read_text()) == {}


def test_the_harness_keeps_a_plug_in_from_elsewhere_and_an_edited_one(machine):
    harness, home = Harness(), Project(machine.home / ".dsh")
    home.write({f"{PACKAGE}/{PATCH}": harness.snippet(Launch(["/bin/nice", *LAUNCH.words], {}))})
    assert_refused(harness.path / PATCH, lambda: harness.add(LAUNCH, dry_run=False), "edited")

    home.write({f"{PACKAGE}/{PATCH}": harness.snippet(LAUNCH), f"{PACKAGE}/notes.txt": ""})
    harness.remove(dry_run=False)
    assert [path.name for path in harness.path.iterdir()] == ["notes.txt"]

    manifest = json.dumps({"dsh": {"profile": {"bundles": [PACKAGE]}}})
    home.write({"profiles/web/package.json": manifest, f"profiles/web/node_modules/{PACKAGE}/{PATCH}": ""})
    for action in (lambda: harness.add(LAUNCH, dry_run=False), lambda: harness.remove(dry_run=False)):
        assert_refused(home.path / "profiles/web/package.json", action, "--profile web --force")
