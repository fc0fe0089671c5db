"""A machine with no checkout gets from Neo4j what a checkout gets from its own graph."""

import socket

import msgspec
import pytest
from graph_tools import test_cypher, test_questions
from graph_tools.conftest import FILES
from neo4j_server import Neo4jServer, graph_in
from product import Machine

from codewhere import CodewhereError
from codewhere.engine.graph import cypher_runner
from codewhere.remote.neo4j import querying as free_cypher
from codewhere.remote.neo4j.connection import Neo4jConnection

pytestmark = pytest.mark.service

MORE = {
    "lib.rs": "mod purse;\nmod sum;\nfn count(purse: purse::Purse) { purse.total(); }\n",
    "purse.rs": "pub struct Purse;\n",
    "sum.rs": "use crate::purse::Purse;\nimpl Purse {\n    pub fn total(&self) {}\n}\n",
    "hooks.php": "<?php\nfunction hook_up() {\n    add_action(\n        'init', 'load_theme');\n}\n",
    "it's größe.py": "def größe():\n    print('`\"')\n",
    "api.py": '@app.get("/purses/{id}")\ndef show_purse(id): ...\ndef ask(): client.get("/purses/7")\n',
    "notes.md": "# Notes\n",
}


@pytest.fixture(scope="module")
def neo4j(tmp_path_factory):
    with Neo4jServer(tmp_path_factory.mktemp("neo4j")) as server:
        yield server


@pytest.fixture(scope="module")
def checkout(shared_machine, neo4j):
    engine = shared_machine.engine(shared_machine.project(FILES | MORE), neo4j.env)
    engine.index(name="shop", publish=True)
    return engine


@pytest.fixture(scope="module")
def reader(tmp_path_factory, neo4j, checkout):
    machine = Machine(tmp_path_factory.mktemp("reader"))
    machine.env |= neo4j.env
    yield machine
    machine.close()


@pytest.fixture(scope="module")
def engine(reader, neo4j):
    return neo4j.reader(reader)


# The embedded graph's own tests, with the `engine` above.
test_spellings_of_a_symbol = test_questions.test_spellings_of_a_symbol
test_a_private_name = test_questions.test_a_private_name
test_inheritance = test_questions.test_inheritance
test_external_names = test_questions.test_external_names
test_depth = test_questions.test_depth
test_dependencies_mark_overrides = test_questions.test_dependencies_mark_overrides
test_trace = test_questions.test_trace
test_impact_of_a_symbol = test_questions.test_impact_of_a_symbol
test_columns = test_cypher.test_results_are_keyed_as_the_query_spells_its_columns
test_the_manuals_recipes = test_cypher.test_the_manuals_recipes
test_only_the_graph_can_be_read = test_cypher.test_only_the_graph_can_be_read


def test_nodes_and_edges_equal_the_embedded_ones(checkout, engine):
    nodes, edges = graph_in(engine)
    assert (nodes, edges) == graph_in(checkout) and len(nodes) > 50 and len(edges) > 70
    assert engine.cypher("RETURN 1").published and not checkout.cypher("RETURN 1").published


def test_routes_and_their_requests_are_published(engine):
    assert [(route.route, route.handler) for route in engine.routes().routes] == [
        ("/purses/{id}", "show_purse")
    ]
    assert [row.caller for row in engine.usages("GET /purses/7").usages] == ["ask"]


def test_every_reply_equals_that_of_the_checkout(checkout, engine):
    edges, copied = [], []
    checkout.export_edges(edges.append)
    engine.export_edges(copied.append)
    assert sorted(map(repr, edges)) == sorted(map(repr, copied))
    symbols = {
        *(edge.target for edge in edges),
        *FILES,
        *MORE,
        "shop/tax.py:1",
        "test_till.py",
        "init",
        "levi",
    }
    for symbol in sorted(symbols):
        for tool, options in [
            ("usages", {"depth": 2}),
            ("usages", {"path": "!till"}),
            ("uses", {"depth": 2}),
            ("impact", {}),
            ("trace", {"target": "levy"}),
        ]:
            local, remote = (getattr(each, tool)(symbol, **options) for each in (checkout, engine))
            (source,) = remote.published
            assert source.snapshot == checkout.status().repositories[0].snapshot
            remote.published, remote.hint = msgspec.UNSET, remote.hint.partition("From Neo4j: ")[0].strip()
            assert remote.notices.pop().arguments["store"] == "Neo4j"
            if tool in ("usages", "impact"):  # A published graph has no text, and so no mentions.
                assert not remote.mentions and "Nothing here uses it" not in remote.hint
                for field in ("mentions", "total_mentions", "prose_mentions", "status", "hint", "notices"):
                    setattr(remote, field, getattr(local, field))
            assert repr(remote) == repr(local).replace(checkout.root, "shop")


def test_through_a_server_with_no_root(reader):
    with reader.serve() as server:
        text = server.text("find_usages", symbol_name="levy")
        assert "return levy(amount)" in text and "From Neo4j: shop at snapshot" in text
        assert "Function" in server.text(
            "query_graph", cypher_query="MATCH (n {name: 'levy'}) RETURN labels(n)"
        )
        assert "no checkout of shop" in server.text("find_impact")


def test_cypher_sees_the_whole_store_only_when_asked(reader):
    engine = reader.engine(reader.project({"own.py": "def own(): ...\n"}, "own"))
    query = "MATCH (f:Function) RETURN DISTINCT f.repo_name AS name"
    assert engine.cypher(query).results == [{"name": "own"}]
    assert engine.usages("levy").status == "empty" and engine.usages("levy", repo_name="*").usages
    assert engine.cypher(query, repo_name="shop").results == [{"name": "shop"}]
    everything = engine.cypher(query, repo_name="*")
    assert everything.results == [{"name": "shop"}] and "left out: own" in everything.hint


REACHING = [
    "LOAD CSV FROM '{url}' AS row RETURN row",
    "WITH 1 AS a lOaD/**/CSV FROM '{url}' AS row RETURN row",
    "WITH 1 AS a // note\rLOAD CSV FROM '{url}' AS row RETURN row",
    "WITH 1 AS a \\u004cOAD CSV FROM '{url}' AS row RETURN row",
    "WITH 'a\\u0027 AS a LOAD CSV FROM \"{url}\" AS row RETURN row //'",
    "WITH 1 AS `a\\u0060 LOAD CSV FROM '{url}' AS row RETURN row //`",
    "RETURN COLLECT { LOAD CSV FROM '{url}' AS row RETURN row }",
    "WITH 1 AS a CALL db.labels() YIELD label RETURN label",
    "MATCH (n:File) SET n.name = 'x' RETURN n",
    "WITH 1 AS a INSERT (:File) RETURN a",
]
OTHERS = [
    "WITH 1 AS a /* \\u002a/ LOAD CSV FROM '{url}' AS row RETURN row // */",
    "WITH 1 AS a // \\u000a LOAD CSV FROM '{url}' AS row RETURN row",
    "RETURN 1 AS name UNION USE system SHOW USERS YIELD user AS name RETURN name",
    "WITH 1 AS a SHOW SETTINGS YIELD name RETURN name",
    "WITH 1 AS a TERMINATE TRANSACTIONS 'x'",
    "CYPHER runtime=slotted LOAD CSV FROM '{url}' AS row RETURN row",
]
FUNCTIONS = ["date.realtime()", "date . /**/ realtime ()", "`date`.`realtime`()", "date.\u180e realtime()"]


@pytest.fixture
def places(tmp_path):
    """A file and a listener of this test's own, neither of which may be touched."""
    (tmp_path / "data.csv").write_text("private,1\n")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield (tmp_path / "data.csv").as_uri(), f"http://127.0.0.1:{listener.getsockname()[1]}/data.csv"
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize("query", [*REACHING, *OTHERS, *(f"RETURN {call}" for call in FUNCTIONS)])
def test_no_file_address_or_procedure_is_reached(engine, places, query):
    for url in places:
        with pytest.raises(CodewhereError) as refusal:
            engine.cypher(query.replace("{url}", url))
        assert refusal.value.code in ("read_only", "bad_query") and "private" not in str(refusal.value)


@pytest.mark.parametrize("query", REACHING)
def test_the_plan_is_a_second_check(engine, places, query):
    connection = Neo4jConnection(engine.workspace.settings)
    with pytest.raises(CodewhereError, match="more than read"), connection.transaction() as transaction:
        free_cypher.require_reading_plan(transaction, query.replace("{url}", places[0]))
    connection.close()


def test_without_the_checks_a_file_would_be_read(neo4j, places):
    assert neo4j.run(REACHING[4].replace("{url}", places[0])) == [[["private", "1"]]]


def test_rows_are_capped_and_counted(engine):
    few, endless = (engine.cypher(f"UNWIND range(1, {last}) AS n RETURN n", 2) for last in (9, 10**9))
    assert few.results == endless.results == [{"n": 1}, {"n": 2}]
    assert few.omitted == 7 and endless.hint.startswith("At least 10,000 more")


@pytest.mark.parametrize(
    "query",
    [
        "MATCH (a), (b), (c), (d), (e), (f) WHERE a.start_line + b.start_line + c.start_line"
        " + d.start_line + e.start_line + f.start_line < 0 RETURN count(*)",
        "UNWIND range(1, 2000000000) AS n RETURN size(collect(toString(n)))",
    ],
)
def test_a_runaway_is_stopped(engine, monkeypatch, query):
    monkeypatch.setattr(cypher_runner, "QUERY_SECONDS", 1)
    with pytest.raises(CodewhereError) as error:
        engine.cypher(query)
    monkeypatch.undo()
    assert error.value.code == "query_too_costly"
    assert engine.cypher("RETURN 1 AS one").results == [{"one": 1}]


def test_a_damaged_copy_is_made_again(machine, neo4j, checkout):
    assert neo4j.reader(machine).usages("levy").total_usages == 2
    (copy,) = machine.data.rglob("graph.db")
    for path in copy.parent.glob("graph.db*"):
        path.unlink()
    copy.write_bytes(b"damaged" * 10_000)
    assert neo4j.reader(machine).usages("levy").total_usages == 2


def test_a_wrong_password(machine, neo4j):
    run = machine.run("usages", "levy", env=neo4j.env | {"CODEWHERE_NEO4J_PASSWORD": "not-this-one"})
    assert run.status == 2 and "CODEWHERE_NEO4J_PASSWORD" in run.err and "not-this-one" not in run.err
