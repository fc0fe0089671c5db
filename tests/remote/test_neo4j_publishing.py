"""Whatever happens on the way, Neo4j ends up with the graph that a clean publication gives."""

import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from graph_tools.conftest import FILES
from neo4j_server import Neo4jServer, graph_in
from product import Machine

from codewhere import CodewhereError
from codewhere.index.progress import Progress
from codewhere.remote.neo4j import commits, writing
from codewhere.remote.neo4j.connection import Neo4jConnection
from codewhere.remote.team import Superseded

pytestmark = pytest.mark.service

EVERYTHING = "MATCH (n) OPTIONAL MATCH (n)-[e]->(m) RETURN labels(n), n{.*, revision: 0, published_at: 0}, "
EVERYTHING += "type(e), properties(e), m.codewhere_id"
VERSIONS = {
    "tax.py": ["# A rate.\n" + FILES["tax.py"], "class levy: ...\n", "def spare(): ...\n"],
    "till.py": ["import json\nfrom tax import *\n\n\ndef ring():\n    json.dumps(levy(1))\n"],
    "stores.py": ["class Store:\n    def save(self): ...\n    def flush(self): ...\n"],
    "lib.rs": ["mod sum;\npub struct Purse;\npub trait Sum {}\n", "mod sum;\npub trait Sum {}\n"],
    "sum.rs": ["use crate::{Purse, Sum};\nimpl Sum for Purse {\n    fn total(&self) {}\n}\n"],
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Neo4jServer(tmp_path_factory.mktemp("neo4j")) as server:
        yield server


@pytest.fixture
def neo4j(server):
    server.run("MATCH (n) DETACH DELETE n")
    return server


@pytest.fixture
def member(tmp_path, neo4j):
    """Makes the engine of a further machine: in a clone with these files, or with no checkout."""
    machines = []

    def engine(files=None, origin="https://example.com/shop.git"):
        machines.append(machine := Machine(tmp_path / f"machine{len(machines)}"))
        if files is None:
            return neo4j.reader(machine)
        project = machine.project(files).commit()
        project.git("remote", "add", "origin", origin)
        return machine.engine(project, neo4j.env)

    yield engine
    for machine in machines:
        machine.close()


def publish(engine, name="shop"):
    return engine.index(name=name, publish=True).message.partition("Sent to Neo4j: ")[2]


def contents(neo4j):
    rows = neo4j.run(EVERYTHING)
    return sorted(
        repr([sorted(each.items()) if isinstance(each, dict) else each for each in row]) for row in rows
    )


def edges_of(engine):
    edges = []
    engine.export_edges(edges.append)
    return sorted(map(repr, edges))


def assert_as_clean(neo4j, member, files):
    before = contents(neo4j)
    neo4j.run("MATCH (n) DETACH DELETE n")
    publish(member(files))
    assert before == contents(neo4j) != []


def halfway(monkeypatch, action):
    """Runs `action` once, when half of the next publication has been sent."""
    tick, waiting = Progress.tick, [action]

    def ticking(progress):
        if waiting and progress.phase == "publishing" and progress.done > progress.total / 2 > 0:
            waiting.pop()()
        tick(progress)

    monkeypatch.setattr(writing, "BATCH_ROWS", 10)
    monkeypatch.setattr(Progress, "tick", ticking)
    return waiting


def test_only_what_changed_is_sent(machine, neo4j, member):
    project = machine.project(FILES)
    engine = machine.engine(project, neo4j.env)
    assert publish(engine).startswith(f"files {len(FILES)}, ") and publish(engine) == ""
    project.write({"tax.py": FILES["tax.py"] + "\n\ndef extra():\n    spare()\n"})
    assert publish(engine) == "files 1, nodes 2, edges 2."
    project.write({"oven.lua": None})
    assert publish(engine) == "files 0, 1 removed, nodes 0, edges 0."


def test_after_each_edit_the_graph_equals_the_embedded_one(machine, neo4j, member):
    files, chance, reader = dict(FILES), random.Random(7), member()
    project = machine.project(files).commit()
    project.git("remote", "add", "origin", "https://example.com/shop.git")
    engine = machine.engine(project, neo4j.env)
    for _ in range(12):
        for path in chance.sample(sorted(VERSIONS), 2):
            text = chance.choice([*VERSIONS[path], FILES.get(path, ""), None if path in files else ""])
            project.write({path: text})
            files = {name: each for name, each in (files | {path: text}).items() if each is not None}
        publish(engine)
        assert edges_of(reader) == edges_of(engine)
    assert graph_in(reader) == graph_in(engine)
    assert_as_clean(neo4j, member, files)


def test_neo4j_is_stopped_in_the_middle(machine, neo4j, member, monkeypatch):
    publish(member({"tax.py": "def old(): ...\n"}))
    before, engine, reader = contents(neo4j), member(FILES), member()
    assert reader.usages("old").total_definitions == 1
    halfway(monkeypatch, neo4j.kill)
    try:
        with pytest.raises(CodewhereError, match="Neo4j cannot be used"):
            publish(engine)
        assert engine.usages("levy").total_usages == 2
        assert not engine.health().components["neo4j"].healthy
        run = machine.run("usages", "levy", env=neo4j.env)
        assert run.status == 2 and "Neo4j cannot be used" in run.err and len(run.err.splitlines()) <= 2
    finally:
        neo4j.start()
    assert contents(neo4j) == before
    assert publish(engine) and engine.health().healthy
    assert reader.usages("levy").total_usages == 2
    assert_as_clean(neo4j, member, FILES)


DYING = """
import os, sys, codewhere
from codewhere.index.progress import Progress
Progress.tick = lambda job: job.phase == "publishing" and job.done > job.total / 2 and os._exit(9)
codewhere.Engine(sys.argv[1]).index(name="shop", publish=True)
"""


def test_the_indexer_dies_in_the_middle(machine, neo4j, member):
    engine = member(FILES)
    died = subprocess.run([sys.executable, "-c", DYING, engine.root], env=machine.env | neo4j.env)
    assert died.returncode == 9 and contents(neo4j) == []
    assert publish(engine) and edges_of(member()) == edges_of(engine)


def test_readers_get_the_earlier_graph_until_the_commit(member, monkeypatch):
    earlier = member({"tax.py": FILES["tax.py"], "old.py": "from tax import levy\nlevy(1)\n"})
    publish(earlier)
    seen = []
    halfway(monkeypatch, lambda: seen.extend([edges_of(member()), graph_in(member())]))
    publish(member(FILES))
    assert seen == [edges_of(earlier), graph_in(earlier)]


def test_a_read_that_overlaps_a_commit_is_not_trusted(neo4j, member, monkeypatch):
    engine = member(FILES)
    connection = Neo4jConnection(engine.workspace.settings)
    with pytest.raises(Superseded), commits.undisturbed(connection):
        publish(engine)
    neo4j.run("CREATE (:CodewhereCommit {repository: 'shop', since: timestamp()})")
    monkeypatch.setattr(commits, "WAIT_SECONDS", 0.2)
    with pytest.raises(CodewhereError, match="taking in"), commits.undisturbed(connection):
        pass
    publish(member({"tax.py": ""}))  # clears what a dead publisher left
    commits.wait_for_commits(connection)
    connection.close()


def test_indexers_at_the_same_time(neo4j, member):
    for (name,) in neo4j.run("SHOW CONSTRAINTS YIELD name"):
        neo4j.run(f"DROP CONSTRAINT {name}")
    versions = [FILES | {"tax.py": text} for text in VERSIONS["tax.py"]]
    engines = list(map(member, versions))
    with ThreadPoolExecutor() as threads:
        assert all(threads.map(publish, engines))
    (winner,) = member().usages("ring").published
    snapshots = [engine.status().repositories[0].snapshot for engine in engines]
    assert_as_clean(neo4j, member, versions[snapshots.index(winner.snapshot)])


def test_a_name_of_another_origin_is_refused(neo4j, member):
    publish(member(FILES))
    before = contents(neo4j)
    with pytest.raises(CodewhereError) as refusal:
        publish(member({"a.py": ""}, "https://example.com/other.git"))
    assert refusal.value.code == "name_taken" and contents(neo4j) == before


def test_other_nodes_are_left_alone(neo4j, member):
    neo4j.run("CREATE (:Function {name: 'levy', repo_name: 'shop'})-[:CALLS]->(:File {name: 'tax.py'})")
    publish(member(FILES, "https://example.com/other.git"), "other")
    before, engine, reader = contents(neo4j), member(FILES), member()
    publish(engine)
    assert reader.usages("levy", repo_name="shop").total_usages == 2
    neo4j.run("MATCH (f {name: 'ring', repo_name: 'shop'}) CREATE (f)-[:CALLS]->(:Ticket)")
    publish(member(FILES | {"till.py": VERSIONS["till.py"][0]}))
    assert neo4j.run("MATCH ()-->(t:Ticket) DETACH DELETE t RETURN count(*)") == [[1]]
    engine.clear()
    assert reader.usages("levy", repo_name="shop").total_usages == 1
    engine.unpublish("shop")
    assert contents(neo4j) == before
    assert reader.usages("levy").total_usages == 2
    assert len(list(reader.workspace.settings.data.rglob("graph.db"))) == 1
