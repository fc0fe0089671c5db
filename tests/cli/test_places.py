"""Files and symbols, spelled as a user at a shell or an agent reading the code would."""

import pytest

FILES = {
    ".gitignore": "notes.py\n",
    "notes.py": "def hidden(): pass\n",
    "tax.py": "def levy(cost):\n    return '--force'\n",
    "till/tax.py": "def inner(cost):\n    pass\n",
    "src/Kernel.php": "<?php\nnamespace App\\Http;\nclass Kernel { function run() {} }\n",
    "cli/Kernel.php": "<?php\nnamespace App\\Console;\nclass Kernel { function run() {} }\n",
    "java/com/shop/Cart.java": "package com.shop;\nclass Cart { void add() {} }\n",
    "Oven.cs": "namespace Shop.Bakery;\nclass Oven { void Heat() {} }\n",
    "store/disk.go": "package store\ntype Disk struct{}\nfunc (d *Disk) Save() {}\n",
    "src/scales.rs": "pub fn weigh() {}\n",
}


@pytest.fixture(scope="module")
def project(shared_machine):
    return shared_machine.project(FILES, "places").commit()


@pytest.mark.parametrize(
    ("arguments", "paths"),
    [
        (["tax.py:1"], {"till/tax.py"}),
        (["../tax.py:levy"], {"tax.py"}),
        (["cost", "--path", "."], {"till/tax.py"}),
        (["cost", "--path", "!."], {"tax.py"}),
        (["cost", "--path", ".."], {"tax.py", "till/tax.py"}),
    ],
)
def test_paths_start_at_the_current_folder(command, project, arguments, paths):
    reply = command("search", *arguments, "--json", cwd=project.path / "till").json
    assert {hit["path"] for hit in reply["results"]} == paths


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("tax.py:99", "no code on line 99; its last is on line 2"),
        ("tax.py:inner", "defines nothing called 'inner'"),
        ("notes.py:hidden", "notes.py is not indexed (ignored"),
    ],
)
def test_a_place_with_no_definition_says_why(command, project, query, reason):
    reply = command("search", query, "--json", cwd=project).json
    assert reply["status"] in ("weak", "empty") and reason in reply["hint"]


@pytest.mark.parametrize(
    ("symbol", "paths"),
    [
        ("App\\Http\\Kernel", ["src/Kernel.php"]),
        ("\\App\\Console\\Kernel::run", ["cli/Kernel.php"]),
        ("com.shop.Cart.add", ["java/com/shop/Cart.java"]),
        ("Shop.Bakery.Oven.Heat", ["Oven.cs"]),
        ("store.Disk.Save", ["store/disk.go"]),
        ("crate::scales::weigh", ["src/scales.rs"]),
        ("Other\\Http\\Kernel", []),
        ("crate::levy", []),
    ],
)
def test_a_name_with_its_namespace(command, project, symbol, paths):
    reply = command("usages", symbol, "--json", cwd=project).json
    assert [definition["path"] for definition in reply["definitions"]] == paths


def test_a_query_that_starts_with_a_dash(command, project):
    assert "after ` -- `" in command("search", "--force", cwd=project).err
    assert "function levy" in command("search", "--", "--force", cwd=project).out
