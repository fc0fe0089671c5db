"""`codewhere ui` and the page's routes, with no browser."""

import random
import re
import signal
import sys

import pytest
from hosted import hosted
from product import eventually
from qdrant_team import team_on
from served_page import FILES, PASSWORD, Served

from codewhere.web.calls import CALLS
from codewhere.web.highlighting import highlight
from codewhere.web.page import STATIC


def test_the_page_is_public_and_every_call_needs_the_key(shop):
    page = shop.http.get("/")
    policy = page.headers["content-security-policy"]
    assert page.status_code == 200 and "default-src 'none'" in policy and "unsafe" not in policy
    assert shop.key not in page.text + shop.said
    assert shop.http.get("/static/main.js").headers["content-type"].startswith("text/javascript")
    assert shop.http.get("/static/%2e%2e/page.py").status_code == 401
    assert {shop.http.post(f"/api/{name}", json={}).status_code for name in CALLS} == {401}
    foreign = shop.authorization | {"Origin": "https://example.com"}
    assert shop.http.post("/api/status", json={}, headers=foreign).status_code == 403
    assert shop.http.get("/", headers={"Host": "example.com"}).status_code == 403


def test_the_scripts_ask_only_for_files_that_are_served(shop):
    imports = {
        (script.parent / target).resolve().relative_to(STATIC).as_posix()
        for script in STATIC.rglob("*.js")
        for target in re.findall(r'(?:from |import\()"(\.[^"]+)"', script.read_text("utf-8"))
    }
    assert "vendor/cytoscape/cytoscape.esm.min.mjs" in imports
    assert {shop.http.get(f"/static/{path}").status_code for path in imports} == {200}


def test_a_file_comes_from_the_index_with_its_secrets_masked(shop):
    tax = shop.call("file", path="shop/tax.py")
    assert tax["text"] == FILES["shop/tax.py"]
    assert [(each["name"], each["parent"]) for each in tax["symbols"]][:2] == [("Rule", -1), ("rate", 0)]
    settings = shop.call("file", path="shop/settings.py")
    assert settings["masked"] and "DATABASE_PASSWORD" in settings["text"] and PASSWORD not in settings["text"]
    refusals = {
        ".env": "not_indexed",
        "private/notes.py": "not_indexed",
        "../data/http-key": "outside_root",
        "shop": "not_a_file",
    }
    assert {path: shop.call("file", path=path)["code"] for path in refusals} == refusals
    elsewhere = shop.call("file", path="tax.py")
    assert (elsewhere["text"], elsewhere["elsewhere"][0]["path"]) == ("", "shop/tax.py")


def test_every_reply_names_the_snapshot_that_it_was_read_from(shop):
    replies = [
        shop.call("search", query="levy"),
        shop.call("file", path=".env"),
        shop.call("surroundings", symbol="levy"),
        shop.call("skipped"),
    ]
    current = shop.call("status")["snapshots"]
    assert list(current) == ["shop"] and all(reply["snapshots"] == current for reply in replies)


def test_a_name_leads_to_its_definition(shop):
    def follow(line, name):
        reply = shop.call("definition", repo="shop", path="shop/till.py", line=line, name=name)
        return reply["certainty"], [each["symbol"] for each in reply["definitions"]]

    assert follow(5, "levy") == follow(1, "levy") == ("resolved", ["shop/tax.py:levy"])
    assert follow(13, "levy") == ("possible", ["shop/tax.py:levy"])
    assert follow(9, "basket") == ("possible", [])


def test_skipped_paths_are_filtered_and_paged(shop):
    whole = shop.call("skipped")
    reasons = {row["path"]: row["reason"] for row in whole["paths"]}
    assert {".env": "secret", "logo.png": "binary", "private/": "ignored"}.items() <= reasons.items()
    assert set(whole["meanings"]) == {row["deciding_reason"] for row in whole["paths"]}
    pages = [shop.call("skipped", offset=offset, limit=2)["paths"] for offset in range(0, len(reasons), 2)]
    assert [row for page in pages for row in page] == whole["paths"]
    assert [row["path"] for row in shop.call("skipped", containing="LOGO")["paths"]] == ["logo.png"]
    assert shop.call("skipped", reason="secret", containing="logo")["status"] == "empty"


def test_each_neighbour_is_listed_once_and_can_be_asked_about(shop):
    def side(symbol, name):
        ties = shop.call("surroundings", symbol=symbol)[name]["ties"]
        return [(tie["other"]["symbol"], tie["certainty"]) for tie in ties]

    assert side("levy", "callers") == [
        ("shop/till.py:ring_up", "resolved"),
        ("shop/till.py:estimate", "possible"),
    ]
    assert side("shop/till.py:ring_up", "callers") == [("shop/till.py:checkout", "resolved")]
    assert side("Rule", "subclasses") == [("shop/tax.py:ReducedRule", "resolved")]
    assert ("shop/tax.py:ReducedRule.rate", "possible") in side("levy", "callees")
    assert side("levy", "callees")[-1][1] == "external"
    several = shop.call("surroundings", symbol="rate")
    assert len(several["definitions"]) == 2 and not several["callers"]["total"]
    assert "levy" in shop.call("surroundings", symbol="levvy")["hint"]


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("search", b""),
        ("search", b'{"query": 7}'),
        ("search", b'{"query": "\xff"}'),
        ("search", b'{"query": "\\ud800"}'),
        ("search", b'{"query": "a", "colour": "red"}'),
        ("skipped", b'{"offset": -1}'),
        ("skipped", b'{"limit": 1000000}'),
        ("surroundings", b'{"symbol": ""}'),
    ],
)
def test_a_bad_request_is_told_what_is_wrong(shop, name, body):
    reply = shop.http.post(f"/api/{name}", content=body, headers=shop.authorization)
    assert (reply.status_code, reply.json()["code"]) == (400, "bad_argument")


def test_colouring_never_changes_the_text():
    generator = random.Random(8)
    bits = [
        "\n",
        "\r",
        "\t",
        " ",
        "\f",
        '"""',
        "'",
        "/*",
        "#",
        "<b>",
        "</script>",
        "def f(",
        "在",
        "😀",
        "\\",
    ]
    texts = ["".join(generator.choices(bits, k=25)) for _ in range(30)]
    pieces = [(language, text) for language in ("python", "c", "html", "markdown") for text in texts]
    coloured = [(text, lines) for (_, text), lines in zip(pieces, highlight(pieces), strict=True) if lines]
    assert len(coloured) > len(pieces) * 0.9
    for text, lines in coloured:
        assert "\n".join("".join(part for _, part in line) for line in lines) == text
    assert highlight([("python", "def f"), ("no such language", "x")]) == [
        [[("keyword", "def"), ("", " "), ("function", "f")]],
        [],
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="The stand-in browser is a shell script.")
def test_the_browser_gets_the_key_through_a_private_file_and_ctrl_c_ends_the_server(machine):
    opener, opened = machine.folder / "browser", machine.folder / "opened"
    opener.write_text(f'#!/bin/sh\nprintf %s "$1" > "{opened}"\n')
    opener.chmod(0o755)
    served = Served(machine, machine.project(), env={"BROWSER": str(opener)})
    forwarder = machine.data / "ui" / "open.html"
    assert eventually(lambda: opened.exists() and opened.read_text()) == forwarder.as_uri()
    assert f'url={served.url}/#key={served.key}"' in forwarder.read_text()
    assert forwarder.parent.stat().st_mode & 0o077 == 0
    taken = machine.run("ui", "--no-open", "--port", served.url.rpartition(":")[2])
    assert taken.status == 2 and "Choose another port" in taken.err
    assert served.call("status")["root"] == served.project.root
    served.process.send_signal(signal.SIGINT)
    assert served.process.wait(30) == 0


def test_the_team_server_has_the_page_within_its_fence(machine):
    outside = machine.project({"plan.py": "plan = 1\n"}, "outside")
    server = hosted(machine, "--root", machine.project({"till.py": "def ring_up(): ...\n"}))

    def call(name, **body):
        return server.http.post(f"/api/{name}", json=body, headers=server.authorization).json()

    assert "<title>codewhere</title>" in server.http.get("/").text
    assert server.http.post("/api/search", json={"query": "ring_up"}).status_code == 401
    assert call("search", query="ring_up")["results"][0]["path"] == "till.py"
    assert {call(name, path=outside.root)["code"] for name in ("index", "dependencies")} == {"not_allowed"}
    assert call("file", path="plan.py", repo=outside.root)["code"] == "unknown_repository"
    assert call("file", path=f"{outside.root}/plan.py")["code"] == "outside_root"


def test_a_published_file_is_read_with_no_checkout(tmp_path):
    with team_on("local mode", tmp_path) as team:
        team.publish(team.indexer.project(FILES))
        reply = CALLS["file"](repo="shop", path="shop/tax.py").answer(team.reader())
    assert (reply.text, reply.symbols[0].name) == (FILES["shop/tax.py"], "Rule")
