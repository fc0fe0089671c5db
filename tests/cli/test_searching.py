import os
import re
import sys
from pathlib import Path

import pytest
from shop import FILES, QUESTION, many_files

from codewhere import __version__


def paths(run):
    return {hit["path"] for hit in run.json["results"]}


def test_the_first_search_indexes_the_checkout_and_prints_the_code(machine):
    hostile = "open(__file__ + '.ran', 'w')\n"
    traps = dict.fromkeys(["numpy.py", "codewhere/__init__.py", "sitecustomize.py", "pickle.py"], hostile)
    shop = machine.project(FILES | traps | {"config.toml": "budget = -1", ".env": "CODEWHERE_BUDGET=-1"})
    shop.commit()
    run = machine.run("search", QUESTION, cwd=shop)
    assert (run.status, run.err) == (0, "")
    assert run.out.startswith("shop/sessions.py:")
    assert "sessions.py:9-11 method SessionStore.sign_cookie\n9     def sign_cookie(" in run.out
    assert "\x1b" not in run.out
    assert shop.git("status", "--porcelain") == "", "nothing was written there, and no trap was imported"
    assert os.name == "nt" or machine.data.stat().st_mode & 0o777 == 0o700
    assert machine.run("search", QUESTION, cwd=shop.path / "ui").out == run.out
    assert machine.run("search", "zebrafish", cwd=shop).status == 1
    assert machine.run("--version").out == f"codewhere {__version__}\n"


def test_the_fields_of_a_hit(command, shop):
    reply = command("search", "sign_cookie", "--json").json
    assert reply.items() >= {"success": True, "query": "sign_cookie", "status": "ready", "omitted": 0}.items()
    assert reply["skipped"] == {"count": 1, "reasons": {"ignored": 1}}
    assert [hit["rank"] for hit in reply["results"]] == list(range(1, reply["total_results"] + 1))
    expected = {
        "repo_name": "shop",
        "file": str(shop.path / "shop" / "sessions.py"),
        "path": "shop/sessions.py",
        "lines": "9-11",
        "language": "python",
        "type": "method",
        "symbol": "sign_cookie",
        "context": "class:SessionStore",
        "code": "\n".join(FILES["shop/sessions.py"].split("\n")[8:11]),
    }
    assert reply["results"][0].items() > expected.items()


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", "shop/cart.py ui/basket.ts"),
        ("--language TS", "ui/basket.ts"),
        ("--language Python", "shop/cart.py"),
        ("--path SHOP/", "shop/cart.py"),
        ("--path aske", "ui/basket.ts"),
        ("--path **/*.py", "shop/cart.py"),
        ("--path !shop", "ui/basket.ts"),
        ("--kind FUNCTION --path ui --path native", "ui/basket.ts"),
        ("--kind class", ""),
    ],
)
def test_filters(command, options, expected):
    assert paths(command("search", "tally", "--json", *options.split())) == set(expected.split())


@pytest.mark.parametrize("place", ["shop/sessions.py:SessionStore.sign_cookie", "sessions.py:10"])
def test_a_place_gives_one_whole_definition(command, place):
    assert [hit["lines"] for hit in command("search", place, "--json").json["results"]] == ["9-11"]


@pytest.mark.parametrize(
    ("query", "path"),
    [("re-try", "shop/cart.py"), ("Oven::heat(", "native/oven.cpp"), ("在庫", "shop/cart.py")],
)
def test_a_query_has_no_syntax(command, query, path):
    assert command("search", query, "--json").json["results"][0]["path"] == path


@pytest.mark.parametrize("query", ['"', "=>", "NOT", "zebrafish"])
def test_what_is_absent_comes_with_a_hint(command, query):
    run = command("search", query, "--json")
    assert (run.status, run.json["status"]) in [(1, "empty"), (0, "weak")]
    assert run.json["hint"] and (query.isalpha() or "--match text" in run.json["hint"])


def test_the_budget_keeps_the_best_code_and_counts_the_rest(command, shared_machine):
    big = shared_machine.project(many_files(8), "big")
    assert 4000 < len(command("search", "order total", "-k", "200", cwd=big).out.encode()) < 8000
    tight = command("search", "order total", "--max-tokens", "200", "--json", cwd=big).json
    assert tight["results"][0]["code"]
    assert tight["omitted"] == 10 - sum(bool(hit["code"]) for hit in tight["results"]) > 0
    assert command("search", "order total", "--json", env={"CODEWHERE_BUDGET": "200"}, cwd=big).json == tight


def test_outline_and_why(command, shop):
    assert (
        "\n6-14 class SessionStore\n  9-11 method def sign_cookie"
        in command("outline", "shop/sessions.py").out
    )
    top = command("outline", "sessions.py", "--depth", "1", "--json", "--root", "..", cwd=shop.path / "shop")
    assert [symbol["name"] for symbol in top.json["symbols"]] == ["COOKIE_NAME", "SessionStore"]
    assert command("outline", ".gitignore").status == 1
    assert ".gitignore:1: private/" in command("status", "--why", "private/notes.py").out
    assert command("status", "--why", "ui/basket.ts", "--json").json["indexed"]


def test_files_are_chosen_by_rules_and_not_by_their_folders_name(command, shared_machine):
    kept = ["ui/gen/keep.ts", "game/build/a.py", "shop/vendor/a.py", "größe/注文 一覧.py", "credentials.py"]
    kept += ['a"b.py'] * (os.name != "nt")
    left = ["ui/gen/drop.ts", "node_modules/a/a.js", "env/pyvenv.cfg", "env/a.py", "old/a.py", "older/a.py"]
    rules = {"ui/.gitignore": "gen/*\n!gen/keep.ts", ".codewhereignore": "old/", ".coderagignore": "older/"}
    project = shared_machine.project(dict.fromkeys(kept + left, "marmalade = 1\n") | rules, "rules")
    run = command("search", "marmalade", "--json", cwd=project)
    assert paths(run) == set(kept)
    assert all(Path(hit["file"]).is_file() for hit in run.json["results"])
    assert run.json["skipped"]["reasons"] == {"ignored": 3, "installed_package": 2}


def test_without_the_model_a_search_says_how_to_get_it(command, shared_machine):
    run = command("search", QUESTION, env={"CODEWHERE_EMBEDDINGS": "local"})
    assert run.status == 0 and "sign_cookie" in run.out and "`codewhere index`" in run.err
    assert not list(shared_machine.data.glob("models/*/*"))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_colours_and_links_but_no_escapes_from_a_file(machine):
    shop = machine.project({"a.py": "def tally():\n    return '\x1b]0;title\x07'\n" + "# padding\n" * 40})
    ours, theirs = os.openpty()
    machine.run("search", "tally", cwd=shop, stdout=theirs, env={"TERM": "xterm-256color", "NO_COLOR": ""})
    shown = os.read(ours, 1 << 16).decode()
    os.close(ours), os.close(theirs)
    assert (shop.path / "a.py").as_uri() in shown and "a.py:1" in shown
    assert re.search(r"\x1b\[[\d;]+mdef\x1b", shown)
    assert "\x1b]0;" not in shown
