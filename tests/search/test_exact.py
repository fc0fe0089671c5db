"""Exact search, lines that hold a query verbatim, and places."""

import random
import re

import pytest

from codewhere import CodewhereError

FILES = {
    "shop/cart.py": "TAX = 0.2\n\n\nclass Cart:\n    def total(self):\n        return self.net * (1 + TAX)\n",
    "shop/notes.go": "package shop\n\n// RemoveNote will really remove a note.\nfunc RemoveNote() {}\n",
    "locales/en.json": '{\n  "tag": "Really remove this tag?",\n  "note": "Really remove this note?"\n}\n',
    "locales/zh.json": '{\n  "note": "确定删除这条笔记吗？"\n}\n',
    "web/list.js": "const taxes = rows.map(row => row.tax);\r\nconst École = 'ÉCOLE';",
    "web/empty.json": "{}",
    "settings.py": 'DB_PASSWORD = "Xk29fjq81Lm0Zp7Qw"\n',
    "tests/test_notes.py": 'def test_remove_note():\n    assert ask() == "Really remove this note?"\n',
}


@pytest.fixture(scope="module")
def shop(shared_machine):
    return shared_machine.project(FILES)


@pytest.fixture(scope="module")
def engine(shared_machine, shop):
    return shared_machine.engine(shop.root)


def places(reply):
    return [f"{hit.path}:{hit.code_line}" for hit in reply.results]


@pytest.mark.parametrize(
    ("query", "options", "expected"),
    [
        ("=>", {}, ["web/list.js:1"]),
        ("tax", {}, ["shop/cart.py:1", "shop/cart.py:6", "web/list.js:1"]),
        ("TAX", {}, ["shop/cart.py:1", "shop/cart.py:6"]),
        ("(1 + ", {}, ["shop/cart.py:6"]),
        ("école", {}, ["web/list.js:2"]),
        ("{}", {}, ["shop/notes.go:4", "web/empty.json:1"]),
        ("tax", {"language": "js"}, ["web/list.js:1"]),
        ("tax", {"path": "!web", "kind": "method"}, ["shop/cart.py:6"]),
        (r"\Stax\);$", {"match": "regex"}, ["web/list.js:1"]),
        (r"\Atax\W", {"match": "regex"}, ["shop/cart.py:1"]),
        (r"0\.2\s+class", {"match": "regex"}, []),
        ("^$", {"match": "regex", "path": "cart"}, ["shop/cart.py:2", "shop/cart.py:3"]),
    ],
)
def test_every_matching_line_is_listed(engine, query, options, expected):
    reply = engine.search(query, **{"match": "text"} | options)
    assert (places(reply), reply.total_matches) == (expected, len(expected))
    assert reply.status == ("ready" if expected else "empty")


def test_a_secret_cannot_be_guessed_letter_by_letter(engine):
    assert engine.search('DB_PASSWORD = "', match="text").total_matches == 1
    reply = engine.search('DB_PASSWORD = "Xk', match="text")
    assert reply.status == "empty" and "secrets" in reply.hint


def test_pages_follow_each_other(engine):
    everything, paged = places(engine.search("e", 0, match="text")), []
    while len(paged) < len(everything):
        page = engine.search("e", match="text", offset=len(paged), max_tokens=150)
        paged += places(page)
        assert (f"offset={len(paged)}" in page.hint) == (len(paged) < len(everything))
    assert paged == everything and page.offset


@pytest.mark.parametrize(
    ("query", "match", "code"),
    [("(a", "regex", "bad_regex"), ("(?<!a)b", "regex", "bad_regex"), ("a\nb", "text", "bad_argument")],
)
def test_a_bad_pattern_is_explained(engine, query, match, code):
    with pytest.raises(CodewhereError) as raised:
        engine.search(query, match=match)
    assert raised.value.code == code


def test_a_server_agrees_with_a_plain_scan_through_edits(machine):
    rng, files = random.Random(5), {}
    project = machine.project({"a.txt": "a"})
    engine = machine.engine(project.root, resident=True)
    for _ in range(4):
        edits = {f"{rng.choice('abcd')}.txt": "x" + "".join(rng.choices("ab \n", k=40)) for _ in range(3)}
        files |= {"a.txt": files.get("a.txt", "a")} | edits
        project.write(files)
        for pattern in ("ab", "^b", "a$", "(a+)+b b", "$"):
            lines = ((path, files[path].splitlines()) for path in sorted(files))
            expected = [f"{p}:{n}" for p, own in lines for n, x in enumerate(own, 1) if re.search(pattern, x)]
            reply = engine.search(pattern, 0, match="regex")
            assert (places(reply), reply.total_matches) == (expected, len(expected))


def test_the_command_prints_lines_and_a_total(shared_machine, shop):
    run = shared_machine.run("search", "--match", "regex", "TAX =", cwd=shop)
    assert run.out.startswith("shop/cart.py:1: TAX = 0.2\n1 line in 1 file.")


@pytest.mark.parametrize(
    ("query", "path"),
    [("Really remove this note?", "locales/en.json"), ("确定删除这条笔记吗？", "locales/zh.json")],
)
def test_the_line_that_holds_the_query_comes_first(engine, query, path):
    reply = engine.search(query, 1)
    assert (reply.status, reply.results[0].path) == ("ready", path) and query in reply.results[0].code


@pytest.mark.parametrize(("span", "lines"), [("1-4", "1-4"), ("5-900", "5-6"), ("5-5", "5-5")])
def test_a_range_gives_those_lines(engine, span, lines):
    (hit,) = engine.search(f"cart.py:{span}").results
    first, last = hit.span
    assert (hit.lines, hit.code) == (lines, "\n".join(FILES["shop/cart.py"].split("\n")[first - 1 : last]))


@pytest.mark.parametrize(
    "path",
    [
        "/app/shop/cart.py",
        r"C:\build\shop\cart.py",
        "file:///srv/shop/cart.py",
        "/v/site-packages/shop/cart.py",
    ],
)
def test_a_path_from_another_machine_finds_its_file(engine, path):
    reply = engine.search(f"{path}:6")
    assert [hit.symbol for hit in reply.results] == ["total"] and "matched by its end" in reply.hint


@pytest.mark.parametrize("path", ["/v/site-packages/django/settings.py", "/app/other/cart.py"])
def test_a_namesake_from_elsewhere_is_not_taken_for_the_file(engine, path):
    assert "matched by its end" not in engine.search(f"{path}:1").hint


def test_an_agent_gives_match_and_keywords(shared_machine, shop):
    with shared_machine.serve(cwd=shop) as server:
        page = server.text("search_code", query="tax", match="text", limit=1, offset=1)
        assert page.startswith("shop/cart.py:6: return") and "offset=2" in page
        found = server.text("search_code", query="what is owed to the state", keywords="TAX net total")
        assert found.startswith("shop/cart.py:")


def test_a_manual_that_quotes_a_question_does_not_come_before_the_code(machine):
    files = {
        "README.md": '# Usage\n\nRun `shop ask "where are secrets masked"`.\n',
        "vault.py": 'def mask_secrets(text):\n    """Secrets are masked here."""\n',
    }
    reply = machine.engine(machine.project(files)).search("where are secrets masked")
    assert reply.results[0].path == "vault.py"
