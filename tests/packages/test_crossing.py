"""The graph across packages and named repositories, and WordPress hooks."""

import pytest
from layouts import composer, needs, npm, plugin, wheel

from codewhere import CodewhereError
from codewhere.render import as_text

LEDGER = {
    "ledger/__init__.py": "from .books import Book, post\n",
    "ledger/books.py": "class Base:\n    def close(self, at): ...\n"
    "class Book(Base):\n    def post(self): ...\ndef post(amount): ...\n",
}
TILL = "import ledger, rival\ndef pay():\n    ledger.post(1)\n    ledger.Book().close(2)\n    rival.post(3)\n"


def targets(reply):
    return {row.target: (row.target_path, row.target_line, row.signature) for row in reply.dependencies}


def callers(reply):
    return [(row.repo_name, row.path, row.line_number) for row in reply.usages]


def test_calls_lead_into_an_added_dependency_and_back(machine):
    engine = machine.engine(machine.project(wheel("py-ledger", "1", LEDGER) | {"till.py": TILL}))
    assert targets(engine.uses("pay"))["ledger.post"] == ("", 0, "")
    engine.add_dependencies(["py-ledger"])
    reply = engine.uses("pay")
    assert targets(reply) == {
        "ledger.post": ("ledger/books.py", 5, "def post(amount)"),
        "ledger.Book": ("ledger/books.py", 3, "class Book(Base)"),
        "ledger.Book.close": ("ledger/books.py", 2, "def close(self, at)"),
        "rival.post": ("", 0, ""),
    }
    assert "books.py:5: def post(amount)" in as_text(reply)
    for symbol, line in (("ledger.post", 3), ("ledger.books.post", 3), ("books.py:5", 3), ("Base.close", 4)):
        used = engine.usages(symbol)
        assert callers(used) == [("shop", "till.py", line)] and used.definitions[0].repo_name == "py-ledger@1"
    assert engine.usages("Book.post").status == "empty"


def test_default_exports_and_php_namespaces(machine):
    shop = machine.project(
        needs("pad")
        | npm("pad", "1", {"index.js": "function padLeft(text) {}\nmodule.exports = padLeft\n"})
        | composer(("acme/log", ""))
        | {
            "composer.json": "{}",
            "vendor/acme/log/A.php": "<?php\nnamespace Acme\\Null;\nclass Log { function info() {} }",
            "vendor/acme/log/B.php": "<?php\nnamespace Acme;\nclass Log { function info($text) {} }",
            "a.js": 'const pad = require("pad")\nfunction show() { pad("x") }',
            "a.php": "<?php\nfunction note(Acme\\Log $log, Other\\Log $other) {"
            " $log->info(1); $other->info(); }",
        }
    )
    engine = machine.engine(shop)
    engine.add_dependencies(["pad", "acme/log"])
    assert targets(engine.uses("show"))["pad"] == ("index.js", 1, "function padLeft(text)")
    assert callers(engine.usages("padLeft")) == [("shop", "a.js", 2)]
    found = targets(engine.uses("note"))
    assert (found["Acme\\Log::info"][0], found["Other\\Log::info"][0]) == ("B.php", "")


def test_a_default_export_with_no_name_is_shown_at_its_statement(machine):
    code = {"a.js": 'const pad = require("pad")\nfunction show() { pad("x") }'}
    library = npm("pad", "1", {"index.js": "'use strict'\nmodule.exports = require('./lib')\n"})
    engine = machine.engine(machine.project(needs("pad") | library | code))
    engine.add_dependencies(["pad"])
    assert targets(engine.uses("show"))["pad"] == ("index.js", 2, "module.exports = require('./lib')")


def test_a_hook_shows_who_fires_it_and_who_listens(machine):
    listener = plugin("Mail", "1", "add_action('paid', 'send_receipt');\nfunction send_receipt() {}")
    site = machine.project(
        {
            ".gitignore": "wp-content/plugins\n",
            "wp-content/plugins/mail/mail.php": listener,
            "till.php": "<?php\nfunction pay() { do_action('paid'); }\n"
            "class Till {\n  function paid() {}\n"
            "  function hook() { add_filter('paid', [$this, 'paid']); }\n}",
        }
    )
    engine = machine.engine(site)
    engine.add_dependencies(["mail"])
    reply = engine.usages("paid")
    assert {
        (reply.definitions[row.definition].type, row.path, row.line_number, row.relationship_type)
        for row in reply.usages
    } == {
        ("hook", "till.php", 2, "CALLS"),
        ("hook", "till.php", 5, "REFERENCES"),
        ("hook", "mail.php", 6, "REFERENCES"),
        ("method", "till.php", 5, "REFERENCES"),
    }


@pytest.mark.parametrize(
    ("library", "user", "symbol"),
    [
        (
            {f"src/{path}": code for path, code in LEDGER.items()},
            {"a.py": "from ledger import post\ndef pay(): post(1)"},
            "books.py:post",
        ),
        (
            {"package.json": '{"name": "@acme/ledger"}', "src/books.ts": "export function post() {}"},
            {
                "a.ts": 'import { post } from "@acme/ledger"; import * as rival from "rival"\n'
                "function pay() { post() }\nrival.post()"
            },
            "post",
        ),
        (
            {
                "go.mod": "module x.com/ledger",
                "books/a.go": "package books\nfunc Post() {}",
                "a.go": "package ledger\nfunc Post() {}",
            },
            {"a.go": 'package main; import "x.com/ledger/books"\nfunc pay() { books.Post() }'},
            "books/a.go:Post",
        ),
        (
            {"Cargo.toml": '[package]\nname = "the-ledger"', "src/lib.rs": "pub fn post() {}"},
            {"main.rs": "use the_ledger::post;\nfn pay() { post() }"},
            "post",
        ),
        (
            {"src/acme/Books.java": "package acme;\npublic class Books { public static void post() {} }"},
            {"A.java": "import acme.Books;\nclass A { void pay() { Books.post(); } }"},
            "Books.post",
        ),
    ],
    ids=["python", "typescript", "go", "rust", "java"],
)
def test_usages_across_named_repositories(machine, library, user, symbol):
    engine = machine.engine(machine.project(library, "ledger"))
    engine.index(name="ledger")
    shop = machine.engine(machine.project(user))
    shop.index(name="shop")
    assert not [row for row in engine.usages(symbol).usages if row.repo_name == "shop"]
    found = engine.usages(symbol, repo_name="*").usages
    assert [(row.caller[-3:], row.line_number) for row in found if row.repo_name == "shop"] == [("pay", 2)]
    assert [row.library for row in shop.uses("pay", repo_name="*").dependencies][:1] == ["ledger"]


def test_scope_renaming_and_removing(machine):
    for name in ("north", "south"):
        with machine.engine(machine.project({"a.py": "def settle(): ..."}, name)) as other:
            other.index(name=name)
    engine = machine.engine(machine.project({"a.py": "def settle(): ..."}))

    def seen(repo_name=None):
        return {hit.repo_name: hit.score for hit in engine.search("settle", repo_name=repo_name).results}

    assert list(seen()) == ["shop"] and list(seen("south")) == ["south"]
    assert set(seen("*")) == {"shop", "north", "south"} and len(set(seen("*").values())) == 1
    engine.rename_repository("north", "east")
    engine.remove_repository("south")
    assert set(seen("*")) == {"shop", "east"}
    with pytest.raises(CodewhereError, match="No repository is called 'south'"):
        seen("south")
