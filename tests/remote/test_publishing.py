"""Updates: what is sent, and what a reader sees meanwhile."""

import random
from contextlib import contextmanager, nullcontext
from itertools import count
from pathlib import Path

import pytest
from product import eventually
from qdrant_client import QdrantClient, models
from qdrant_team import hits, points
from shop import FILES, QUESTION, many_files
from stand_in import StandIn

from codewhere import CodewhereError
from codewhere.remote.qdrant import candidates, connection, outbox, searching

CHANGE = {"shop/cart.py": "def tally_anew(items):\n    return len(items)\n", "ui/basket.ts": None}


class Crash(Exception):
    pass


@contextmanager
def before_writes(action):
    """Call `action` with the number of each write to Qdrant, before it. Its own writes are not counted."""
    numbers, busy = count(), []

    def interrupted(write):
        def method(*arguments, **options):
            if not busy:
                busy.append(True)
                action(next(numbers))
                busy.clear()
            return write(*arguments, **options)

        return method

    with pytest.MonkeyPatch.context() as patch:
        for name in ("upsert", "delete"):
            patch.setattr(QdrantClient, name, interrupted(getattr(QdrantClient, name)))
        yield


def clone(machine, files, remote="git@example.com:acme/shop.git"):
    return machine.project(files | {".git/config": f'[remote "origin"]\n\turl = {remote}\n'})


def test_only_changes_are_sent(team):
    project = team.indexer.project(FILES)
    assert "Sent to Qdrant: files 6, deletions 0" in team.publish(project)
    assert "Sent" not in team.publish(project)
    assert "Sent to Qdrant: files 1, deletions 1" in team.publish(project.write(CHANGE))
    reader = team.reader()
    assert [hit.symbol for hit in reader.search("tally").results] == ["tally_anew"]
    assert list(points(reader, "words").values()) == [reader.status().index.total_chunks]


def test_a_reader_sees_the_old_or_the_new_at_every_step(team):
    project, reader, seen = team.indexer.project(FILES), team.reader(), []
    team.publish(project)
    old = hits(reader, "tally")
    with before_writes(lambda _: seen.append(hits(reader, "tally"))):
        team.publish(project.write(CHANGE))
    new = hits(reader, "tally")
    assert old != new and old in seen and new in seen
    assert seen == [old] * seen.count(old) + [new] * seen.count(new)


def test_an_update_in_the_middle_of_a_search(team, monkeypatch):
    project, reader = team.indexer.project(FILES), team.reader()
    team.publish(project)
    by_words = candidates.CandidateFinder.by_words

    def overtaken(*arguments):
        team.publish(project.write({"shop/cart.py": CHANGE["shop/cart.py"]}))
        return by_words(*arguments)

    monkeypatch.setattr(candidates.CandidateFinder, "by_words", overtaken)
    assert {hit.symbol for hit in reader.search("tally").results} == {"tally_anew", "tallyBasket"}


@pytest.mark.parametrize("step", range(5))
def test_a_crash_at_any_write_is_made_good(team, step):
    project, reader = team.indexer.project(FILES), team.reader()
    team.publish(project)

    def crash(number):
        if number == step:
            raise Crash

    with before_writes(crash), pytest.raises(Crash):
        team.publish(project.write(CHANGE))
    assert reader.search("tally").results[0].symbol == ("tally" if step < 3 else "tally_anew")
    assert ("files 1" in team.publish(project)) == (step < 2)  # a file that had arrived is not sent again
    assert hits(reader, "tally") == hits(team.indexer.engine(project), "tally")
    assert list(points(reader, "words").values()) == [reader.status().index.total_chunks]


def test_an_unfinished_update_does_not_crowd_out_candidates(team, monkeypatch):
    monkeypatch.setattr(candidates, "SOURCE_CHUNKS", 1)
    project = team.indexer.project(FILES)
    team.publish(project)
    monkeypatch.setattr("codewhere.remote.qdrant.store.replace_head", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        team.publish(project.write({f"tally/{n}/tally.py": "def tally():\n    tally()\n" for n in range(12)}))
    assert team.reader().search("tally", 1).results[0].path == "shop/cart.py"


@pytest.mark.parametrize("step", range(4))
def test_two_indexers_at_once(team, step, monkeypatch):
    monkeypatch.setattr(connection, "RLock", nullcontext)  # or the local mode would make the rival wait
    rival = team.machine("rival")
    ours, theirs = clone(team.indexer, FILES), clone(rival, FILES, "https://ci:pw@example.com/acme/shop")
    team.publish(ours)
    theirs.write({"shop/sessions.py": None, "shop/more.py": "def tally_more():\n    pass\n"})
    with before_writes(lambda number: number == step and team.publish(theirs, machine=rival)):
        team.publish(ours.write(CHANGE))
    last = team.indexer.engine(ours) if step < 3 else rival.engine(theirs)
    for query in ("tally", QUESTION):
        assert hits(team.reader(), query) == hits(last, query)


def test_random_edits_answer_as_a_local_index_does(team, monkeypatch):
    monkeypatch.setattr(outbox, "POINTS_AT_ONCE", 4)
    chance, project = random.Random(7), team.indexer.project(many_files(6, 2))
    local, reader = team.indexer.engine(project), team.reader()
    for _ in range(5):
        paths = sorted(path.relative_to(project.path).as_posix() for path in project.path.rglob("*.py"))
        moved = (project.path / (gone := chance.choice(paths))).read_text()
        project.write({gone: None, f"ledger{chance.randrange(3)}/order_{chance.randrange(4)}.py": moved})
        team.publish(project)
        assert hits(reader, "order total ledger") == hits(local, "order total ledger")


def test_a_name_belongs_to_its_origin(team):
    team.publish(clone(team.indexer, FILES, "https://ci:hunter2@example.com/acme/shop.git"))
    rival = team.machine("rival")
    other = clone(rival, {"a.py": "def tally_other():\n    pass\n"}, "git@example.com:other/shop.git")
    with pytest.raises(CodewhereError, match=r"belongs to example\.com/acme/shop, and this is") as refusal:
        team.publish(other, machine=rival)
    assert refusal.value.code == "name_taken"
    assert team.reader().search("tally").results[0].symbol == "tally"
    team.reader().unpublish("shop")
    team.publish(other, machine=rival)
    assert [hit.symbol for hit in team.reader().search("tally").results] == ["tally_other"]


def test_only_unpublishing_removes_and_only_its_own(team):
    project = team.indexer.project(FILES)
    team.publish(project)
    team.publish(team.indexer.project({"a.py": "def tally_too():\n    pass\n"}, "till"), "till")
    laptop, reader = team.indexer.engine(project, {"CODEWHERE_PUBLISH": "1"}), team.reader()
    before = points(reader)
    laptop.clear("*")
    laptop.remove_repository("shop")
    assert points(reader) == before
    with reader.workspace.team.store("qdrant").connection.client() as client:
        client.create_collection("theirs", vectors_config={})
        client.upsert("theirs", [models.PointStruct(id=1, vector={}, payload={"repo": "shop", "born": 1})])
        laptop.unpublish("shop")
        assert client.count("theirs").count == 1
        client.delete_collection("theirs")
    assert [hit.repo_name for hit in reader.search("tally").results] == ["till"]
    assert list(points(reader, "words").values()) == [1]
    with pytest.raises(CodewhereError, match="No repository is published as 'shop'"):
        laptop.unpublish("shop")


def test_vectors_follow_later_stay_and_never_mix(team):
    project = team.indexer.project(FILES)
    with StandIn() as model:
        other = model.settings | {"CODEWHERE_EMBEDDINGS": "openai:other"}
        team.publish(project, env=model.settings, vectors=False)
        assert "published without vectors" in team.reader(model.settings).search(QUESTION).hint
        assert "files 0, deletions 0, vectors 10" in team.publish(project, env=model.settings)
        assert "Sent" not in team.publish(project)  # by an indexer with no model
        assert "words" not in team.reader(model.settings).search(QUESTION).hint
        assert "of another model, openai:hashes" in team.reader(other).search(QUESTION).hint
        assert hits(team.reader(other), QUESTION) == hits(team.reader(), QUESTION)
        team.publish(project, env=other)
        assert "of another model, openai:other" in team.reader(model.settings).search(QUESTION).hint
        assert sum(size for name, size in points(team.reader()).items() if "vectors" in name) == 10


def test_a_laptop_sees_the_store_only_when_it_asks(team):
    team.publish(clone(team.indexer, FILES))
    laptop = team.machine("laptop")
    own = {"till.py": "def tally_till(items):\n    return items\n"}
    engine = laptop.engine(laptop.project(own, "till"))

    def names(**options):
        return {hit.repo_name for hit in engine.search("tally", **options).results}

    assert (names(), names(repo_name="shop"), names(repo_name="*")) == ({"till"}, {"shop"}, {"till", "shop"})
    assert engine.outline("shop/ui/basket.ts").total_symbols == 1
    with pytest.raises(CodewhereError, match="There is no file"):
        engine.outline("basket.ts")
    with pytest.raises(CodewhereError, match="Qdrant has shop"):
        engine.search("tally", repo_name="shoe")
    engine.index(name="till")
    assert [state.repo_name for state in team.reader().repositories().repositories] == ["shop"]
    # A checkout is fresher than its published copy, and ranks beside the store's as beside other checkouts.
    both = team.indexer.engine(team.indexer.project(own, "till"))
    assert not both.search("tally", repo_name="*").published
    assert hits(engine, "tally the items", repo_name="*") == hits(both, "tally the items", repo_name="*")


def test_of_many_repositories_the_best_are_ranked(team, monkeypatch):
    monkeypatch.setattr(searching, "MAX_REPOSITORIES", 2)
    for name in ("a", "b", "c"):
        team.publish(team.indexer.project(many_files(2, 2), name), name)
    team.publish(team.indexer.project({"tax.py": "def levy(order):\n    return order\n"}, "tax"), "tax")
    assert team.reader().search("levy on an order").results[0].repo_name == "tax"


def test_a_team_server_publishes_what_it_indexes_and_each_change(team):
    project, reader = team.indexer.project(FILES), team.reader()
    with StandIn() as model:
        settings = model.settings | {"CODEWHERE_PUBLISH": "1"}
        server = team.indexer.engine(Path.home(), settings, resident=True)
        job = server.start_indexing(project.root, name="shop").job_id
        eventually(lambda: server.job(job).status == "completed")
        assert reader.search("tally").results[0].symbol == "tally"
        project.write(CHANGE)
        eventually(lambda: reader.search("tally").results[0].symbol == "tally_anew", 20)
        eventually(lambda: reader.status().code_db.vector_coverage == 1, 20)
        server.close()
        project.write({"shop/cart.py": "def tally_meanwhile():\n    pass\n"})
        team.indexer.engine(Path.home(), settings, resident=True).warm_up()
        eventually(lambda: reader.search("tally").results[0].symbol == "tally_meanwhile", 20)
