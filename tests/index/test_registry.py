"""`registry.db` cannot be rebuilt, so it is migrated, and its loss is never passed over."""

import os
import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from codewhere import CodewhereError

# Written by commit dd5e8e5 in /tmp/example, whose `shop` held SHOP. Of the indexes only shop's head is kept.
#   codewhere index shop --name shop --exclude private/
#   codewhere index billing --name billing --exclude '*.md' --exclude '!README.md' --exclude drafts/
RELEASED = Path(__file__).with_name("released_registry")
SHOP = {
    "src/cart.py": "def tally(): ...",
    "till.py": "def ring(): ...",
    "private/pay.py": "def payroll(): ...",
}


def indexed(engine, paths):
    return {path for path in paths if engine.why(path).indexed}


def test_a_released_registry_opens_whole(machine):
    files = dict.fromkeys(["bill.py", "README.md", "plan.md", "drafts/next.py"], "text")
    billing = machine.project(files, "billing")
    shutil.copytree(RELEASED, machine.data)
    with closing(sqlite3.connect(machine.data / "registry.db")) as released, released:
        released.execute("UPDATE repository SET root = ? WHERE name = 'billing'", (billing.root,))
    engine = machine.engine(billing)
    assert {state.repo_name: state.excludes for state in engine.repositories().repositories} == {
        "billing": ["*.md", "!README.md", "drafts/"],
        "shop": ["private/"],
    }
    assert [job.repo_name for job in engine.jobs().jobs] == ["billing", "shop"]
    moved = billing.path.rename(machine.folder / "moved")
    assert indexed(machine.engine(moved), files) == {"bill.py", "README.md"}


@pytest.mark.parametrize("index", ["kept", "cleared"])
def test_released_excludes_find_a_repository_that_moved_before_the_upgrade(machine, index):
    shutil.copytree(RELEASED, machine.data, ignore=shutil.ignore_patterns("index-1" * (index == "cleared")))
    assert indexed(machine.engine(machine.project(SHOP, "store")), SHOP) == {"src/cart.py", "till.py"}


def test_a_released_registry_that_was_lost_before_the_upgrade_is_missed(machine):
    shutil.copytree(RELEASED, machine.data, ignore=shutil.ignore_patterns("registry.db"))
    shop = machine.project(SHOP)
    for _ in range(2):  # the first deletes the old index
        with pytest.raises(CodewhereError, match="is missing"):
            machine.engine(shop).search("payroll")


def overwrite_half(path, fill):
    data = path.read_bytes()
    path.write_bytes(data[: len(data) // 2] + fill(len(data) // 2))


HARMS = {
    "deleted": Path.unlink,
    "emptied": lambda path: os.truncate(path, 0),
    "halved": lambda path: os.truncate(path, path.stat().st_size // 2),
    "half zeroed": lambda path: overwrite_half(path, bytes),
    "half random": lambda path: overwrite_half(path, random.Random(0).randbytes),
    "one letter": lambda path: path.write_bytes(path.read_bytes().replace(b"private/", b"pr1vate/")),
}


@pytest.mark.parametrize("harm", HARMS)
def test_a_lost_or_damaged_registry_stops_requests_until_it_is_restored(machine, harm):
    shop, path = machine.project(SHOP), machine.data / "registry.db"
    running = machine.engine(shop)
    running.index(name="shop", excludes=["private/"])
    backup = path.read_bytes()
    HARMS[harm](path)
    left = path.exists() and path.read_bytes()
    for engine in (running, machine.engine(shop)):
        for request in (lambda: engine.search("payroll"), engine.index, engine.jobs, engine.status):  # noqa: B023
            with pytest.raises(CodewhereError) as caught:
                request()
            assert caught.value.code == "registry_damaged"
        assert not engine.health().healthy
    assert (path.exists() and path.read_bytes()) == left
    path.write_bytes(backup)
    assert indexed(running, SHOP) == {"src/cart.py", "till.py"}


def test_deleting_the_indexes_with_it_starts_afresh(machine):
    shop = machine.project(SHOP)
    machine.engine(shop).index(excludes=["private/"])
    (machine.data / "registry.db").unlink()
    for folder in machine.data.glob("index-*"):
        shutil.rmtree(folder)
    assert indexed(machine.engine(shop), SHOP) == set(SHOP)
