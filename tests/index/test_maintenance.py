import os
import shutil
import time

import psutil
import pytest
from product import eventually
from shop import FILES, QUESTION, many_files

from codewhere.workspace.embeddings import FILLING


def age(folder, days):
    then = time.time() - days * 86400
    for path in folder.rglob("*"):
        os.utime(path, (then, then))


def test_a_second_worktree_and_a_moved_root_parse_and_embed_nothing(machine, service):
    shop = machine.project(FILES).commit()
    machine.engine(shop).index()
    shop.git("worktree", "add", "-q", "../second")
    moved = shop.path.rename(machine.folder / "moved")
    for root in (moved, machine.folder / "second"):
        service.texts.clear()
        engine, workers = machine.engine(root), set(psutil.Process().children())
        engine.index()
        assert not service.texts and engine.status().code_db.vector_coverage == 1
        assert set(psutil.Process().children()) <= workers, "no parser was started"


@pytest.mark.parametrize("how", ["ignored", "excluded", "cleared", "vanished"])
def test_what_is_hidden_or_gone_leaves_the_caches(machine, service, how):
    shop = machine.project(FILES | {"plans/quince.py": "def quince(): return 'marmalade'\n"})
    engine = machine.engine(shop)
    engine.index()
    shop.write({"plans/quince.py": "def quince(): return 'marmalade', 2\n"})
    engine.index()
    before = engine.status().cache.cached_embeddings
    assert b"marmalade" in machine.stored_bytes()
    if how == "ignored":
        shop.write({".codewhereignore": "plans/"})
        engine.search("tally")
    elif how == "excluded":
        engine.index(excludes=["quince.py"])
    elif how == "cleared":
        engine.clear()
    else:
        shutil.rmtree(shop)
        machine.engine(machine.project(FILES, "other")).search("tally")
    assert b"marmalade" not in machine.stored_bytes()
    assert engine.status().cache.cached_embeddings == (0 if how == "cleared" else before - 2)


def test_a_named_repository_outlasts_its_folder(machine):
    shop, other = machine.project(FILES), machine.project({"a.py": "tally = 1"}, "other")
    machine.engine(shop).index(name="bread")
    shutil.rmtree(shop)
    engine = machine.engine(other)
    engine.index()
    assert "bread is no longer at" in engine.search("tally", repo_name="*").hint
    assert b"sign_cookie" in machine.stored_bytes() and not engine.health().healthy


def test_vectors_that_arrive_after_a_clear_are_dropped(machine, service):
    shop = machine.project(FILES)
    service.answering.clear()
    server = machine.engine(shop, resident=True)
    server.warm_up()
    eventually(lambda: service.texts)
    machine.engine(shop).clear()
    service.answering.set()
    eventually(
        lambda: not server.workspace.scheduler.running(server.workspace.repository(shop.root), FILLING)
    )
    status = server.status()
    assert (status.cache.cached_embeddings, status.index.indexed_files) == (0, 0)


def test_leftovers_go_once_they_are_old(machine, service):
    shop = machine.project(FILES)
    machine.engine(shop, {"CODEWHERE_EMBEDDINGS": "openai:earlier"}).index(name="bread")
    engine = machine.engine(shop)
    engine.index()
    chunks, (folder,) = engine.status().index.total_chunks, machine.data.glob("index-*/roots/*")
    engine.workspace.store.vectors.put(engine.workspace.embeddings.vectors().space, 32, [(1, bytes(32))])
    litter = ["index-0/roots/a/head", "locks/job-1", f"{folder}/a.vectors.1.tmp"]
    machine.project(dict.fromkeys(litter, ""), "data")
    engine.index()
    assert all((machine.data / path).exists() for path in litter)
    assert engine.status().cache.cached_embeddings == 2 * chunks + 1

    age(machine.data, 40)
    engine = machine.engine(shop)
    engine.search(QUESTION)
    engine.index()
    assert not any((machine.data / path).exists() for path in litter)
    assert len(list(folder.glob("*.vectors"))) == 1
    status = engine.status()
    assert (status.cache.cached_embeddings, status.code_db.vector_coverage) == (chunks, 1)
    assert status.repositories[0].repo_name == "bread"


def test_the_model_in_use_keeps_its_vectors_after_a_long_pause(machine, service):
    shop = machine.project(FILES)
    machine.engine(shop).index()
    age(machine.data, 40)
    service.texts.clear()
    machine.engine(shop).index()
    assert not service.texts, "coming back after a long time embeds nothing again"


def test_vectors_of_two_lengths_are_never_mixed(machine, service):
    engine = machine.engine(machine.project(FILES))
    for service.dimensions in (32, 48, 32):
        assert engine.search(QUESTION).results
        engine.index()
        status = engine.status()
        assert (status.code_db.vector_coverage, status.cache.cached_embeddings) == (
            1,
            status.index.total_chunks,
        )
        assert [path.suffixes[-2] for path in machine.data.rglob("*.vectors")] == [f".{service.dimensions}"]


def test_endless_new_content_does_not_grow_the_data_folder(machine, monkeypatch):
    monkeypatch.setattr("codewhere.index.garbage_collection.MIN_SPARE_BYTES", 0)
    shop, files = machine.project(), many_files(30, functions=10)
    engine, sizes = machine.engine(shop), []
    for turn in range(12):
        shop.write({path: f"{text}# {turn}\n" for path, text in files.items()})
        engine.search("order")
        engine.workspace.store.content.database.shrink()  # the log's length only adds noise
        sizes.append(sum(path.stat().st_size for path in machine.data.rglob("*") if "graph" not in path.name))
    assert max(sizes[6:]) <= 1.1 * max(sizes[:6])
