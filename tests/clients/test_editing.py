"""Configuration files as people save them."""

import json
import os
import tomllib

import pyjson5
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codewhere.clients import jsonc
from codewhere.clients.catalogue import clients
from codewhere.clients.document import ConfigFile
from codewhere.clients.entries import ServerEntry
from codewhere.clients.launch import Launch
from codewhere.clients.target import EditRefused

pytestmark = pytest.mark.usefixtures("at_home")
posix = pytest.mark.skipif(os.name == "nt", reason="needs modes and links")

LAUNCH = Launch(['C:\\Users\\Zoë 王 "x"\\codewhere', "serve"], {"CODEWHERE_HOME": "/data/é"})
JSONC = """\
// Réglages, 设置
{
    "url": "http://example.com/*,]", /* not a comment above */
    "servers": {
        // the first
        "other": {"command": "x", "args": ["a",],} // stays
    },
}
"""
TOML = """\
# Réglages, 设置
model = 'o3'   # aligned

[mcp_servers.other]
command = "x"

# about the profile
[profiles.fast]
model = "mini"
"""
FORMS = {
    "plain": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 2).encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "no last line end": lambda text: text.rstrip().encode(),
    "ascii": lambda text: text.encode("ascii", "ignore"),
    "tabs": lambda text: text.replace("    ", "\t").encode(),
}


@pytest.fixture
def entry_in(machine):
    def make(client, content=None, project=None):
        entry = ServerEntry(clients()[client], project, machine.data)
        if content is not None:
            entry.path.parent.mkdir(parents=True, exist_ok=True)
            entry.path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return entry

    return make


def assert_comes_and_goes(entry):
    original = entry.path.read_bytes()
    assert entry.add(LAUNCH, dry_run=False) == "added"
    written = entry.path.read_bytes()
    assert entry.launch() == LAUNCH.with_options("--tools", "agent")
    assert entry.add(LAUNCH, dry_run=False) == "unchanged"
    assert entry.remove(dry_run=True) == "removed"
    assert entry.path.read_bytes() == written
    assert entry.remove(dry_run=False) == "removed"
    assert entry.path.read_bytes() == original
    return written


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("client", "text"), [("vscode", JSONC), ("codex", TOML)], ids=["jsonc", "toml"])
def test_a_file_keeps_its_form(entry_in, client, text, form):
    written = assert_comes_and_goes(entry_in(client, FORMS[form](text)))
    assert written[:20] == FORMS[form](text)[:20]
    if form == "crlf":
        assert b"\n" not in written.replace(b"\r\n", b"")
    if form == "tabs":
        assert b"\n " not in written
    if form == "ascii":
        assert "Zo" in written.decode("utf-8")


@pytest.mark.parametrize(
    ("client", "text"),
    [
        ("cursor", "{}"),
        ("cursor", '{"mcpServers": {}}\n'),
        ("cursor", '{"a":1,"mcpServers":{"x":{"command":"y"}}}'),
        ("cursor", '{\n  "projects": {"/p": {"mcpServers": {"codewhere": {}}}},\n  "big": 1e999\n}'),
        ("cursor", '{\n  "mcp\\u0053ervers": {\n    // none yet\n  }\n}'),
        ("cursor", '{\n  "a": 1 // last\n  // and more\n} // end'),
        ("codex", ""),
        ("codex", "[mcp_servers]\n"),
        ("codex", 'mcp_servers.x.command = "y"\n'),
        ("codex", 'mcp_servers = {x = {command = "y"}}\n'),
        ("codex", 'a = """\n[mcp_servers.codewhere]\n"""\n\n# the end\n'),
    ],
)
def test_odd_layouts_are_restored(entry_in, client, text):
    assert_comes_and_goes(entry_in(client, text))


@pytest.mark.parametrize("text", ["", " \n", "// only a comment", "\ufeff"])
def test_a_file_with_no_value_is_filled(entry_in, text):
    entry = entry_in("zed", text)
    entry.add(LAUNCH, dry_run=False)
    written = entry.path.read_text("utf-8")
    assert written.startswith(text)
    assert pyjson5.decode(written)["context_servers"]["codewhere"]["command"] == LAUNCH.words[0]


@pytest.mark.parametrize("client", clients())
def test_what_install_made_from_nothing_goes_again(machine, entry_in, client):
    entry = entry_in(client)
    assert entry.add(LAUNCH, dry_run=True) == "added"
    assert not any(machine.home.iterdir())
    entry.add(LAUNCH, dry_run=False)
    text = entry.path.read_text("utf-8")
    (servers,) = (tomllib.loads(text) if client == "codex" else json.loads(text)).values()
    assert "serve" in str(servers["codewhere"]) and "--root" not in text
    assert entry.snippet(LAUNCH) == text
    entry.remove(dry_run=False)
    assert not any(machine.home.iterdir())
    assert entry.remove(dry_run=False) == "absent"


@pytest.mark.parametrize(
    ("client", "text"),
    [
        (
            "zed",
            '{"context_servers": {"codewhere": {\n  "command": "/old/python", // mine\n'
            '  "args": ["-P", "-m", "codewhere", "serve", "--tools", "compact"],\n  "env": {"A": "b"}\n}}}',
        ),
        (
            "opencode",
            '{"mcp": {"codewhere": {"command": ["/old/codewhere", "serve", "--tools", "compact"], // mine\n'
            '"environment": {"A": "b"}}}}',
        ),
        (
            "codex",
            '[mcp_servers.codewhere]\ncommand = "/old/codewhere" # mine\n'
            'args = ["serve", "--tools", "compact"]\n[mcp_servers.codewhere.env]\nA = "b"\n',
        ),
    ],
)
def test_a_users_additions_survive_an_update(entry_in, client, text):
    entry = entry_in(client, text)
    assert entry.add(LAUNCH, dry_run=False) == "updated"
    assert entry.launch() == Launch([*LAUNCH.words, "--tools", "compact"], {"A": "b"} | LAUNCH.env)
    assert " mine\n" in entry.path.read_text("utf-8")


def test_what_was_added_after_the_entry_survives_its_removal(entry_in):
    entry = entry_in("codex", TOML)
    entry.add(LAUNCH, dry_run=False)
    later = '\n# about the next one\n[mcp_servers.next]\ncommand = "z"\n'
    with entry.path.open("a", newline="\n") as stream:
        stream.write(later)
    entry.remove(dry_run=False)
    assert entry.path.read_text("utf-8") == TOML + later


@pytest.mark.parametrize(
    ("client", "content"),
    [
        ("cursor", '{"mcpServers": {'),
        ("cursor", "{mcpServers: {}}"),
        ("cursor", "[]"),
        ("cursor", '{"a": 1} {"b": 2}'),
        ("cursor", '{"mcpServers": []}'),
        ("cursor", '{"mcpServers": {"codewhere": {"url": "https://example.com/mcp"}}}'),
        ("cursor", "[" * 100_000),
        ("cursor", bytes(range(256))),
        ("codex", "[mcp_servers\n"),
        ("codex", "[[mcp_servers]]\n"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_file_that_is_not_understood_is_left_alone(entry_in, client, content):
    entry = entry_in(client, content)
    original = entry.path.read_bytes()
    with pytest.raises(EditRefused) as refusal:
        entry.add(LAUNCH, dry_run=False)
    assert "serve" in refusal.value.snippet
    assert entry.path.read_bytes() == original


@posix
def test_links_and_modes_stay(machine, entry_in):
    entry = entry_in("vscode", JSONC)
    real = entry.path.rename(machine.folder / "dotfile")
    entry.path.symlink_to(real)
    real.chmod(0o640)
    assert_comes_and_goes(entry)
    assert entry.path.is_symlink() and real.stat().st_mode & 0o777 == 0o640
    real.chmod(0o444)
    with pytest.raises(EditRefused, match="read-only"):
        entry.add(LAUNCH, dry_run=False)

    new = entry_in("claude-code")
    new.add(LAUNCH, dry_run=False)
    assert new.path.stat().st_mode & 0o777 == 0o600


@posix
def test_a_projects_link_cannot_send_the_write_elsewhere(machine, entry_in):
    shop = machine.project()
    (shop.path / ".cursor").symlink_to(machine.home)
    with pytest.raises(EditRefused, match="out of the project"):
        entry_in("cursor", project=shop.path).add(LAUNCH, dry_run=False)
    assert not any(machine.home.iterdir())


def test_a_change_by_the_client_meanwhile_is_not_overwritten(entry_in):
    path = entry_in("claude-code", "{}").path
    document = ConfigFile(path)
    document.put(["a"], 1)
    path.write_text('{"theirs": 1}')
    with pytest.raises(ValueError, match="another program"):
        document.save(private=True)
    assert path.read_text() == '{"theirs": 1}' and list(path.parent.iterdir()) == [path]


GAPS = st.sampled_from(["", " ", "\n\t", " // a, }\n", '/* "b", ] */'])


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(st.data(), st.dictionaries(st.text('ab/*,}"é\\', max_size=3), st.text("/*,]\u2028", max_size=3)))
def test_comments_anywhere_survive_any_edit(data, members):
    tokens = ["{"]
    for key, value in members.items():
        tokens += [json.dumps(key), ":", json.dumps(value, ensure_ascii=False), ","]
    if members and data.draw(st.booleans()):
        tokens.pop()
    text = "".join(data.draw(GAPS) + token for token in [*tokens, "}"])
    added = jsonc.put(text, ["new", "inner"], [1])
    assert jsonc.parse(added) == members | {"new": {"inner": [1]}}
    removed = jsonc.remove(added, ["new"])
    for comment in ("// a, }", '/* "b", ] */'):
        assert added.count(comment) == removed.count(comment) == text.count(comment)
    for key in members:
        assert jsonc.parse(jsonc.remove(text, [key])) == {k: v for k, v in members.items() if k != key}
