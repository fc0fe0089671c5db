import pytest
from product import FastClock

from codewhere import CodewhereError
from codewhere.storage import locked


def rows(reply):
    return [(row.caller, row.relationship_type, row.certainty) for row in reply.usages]


def test_usages_are_calls_and_uses_as_a_value(engine, shop):
    reply = engine.usages("levy")
    assert rows(reply) == [("ring", "CALLS", "resolved"), ("ring_all", "REFERENCES", "resolved")]
    first = reply.usages[0]
    assert (first.caller_file, first.line_number) == (str(shop.path / "till.py"), 7)
    assert first.code == "return levy(amount)"


@pytest.mark.parametrize(
    "symbol",
    [
        "levy()",
        "tax.levy(int, str)",
        "(*tax).levy(0xc1)",
        "tax.py:levy(int)",
        "tax.levy",
        "tax.py:levy",
        "tax.py:2",
        "tax::levy",
    ],
)
def test_spellings_of_a_symbol(engine, symbol):
    assert engine.usages(symbol).usages == engine.usages("levy").usages != []


def test_the_line_of_an_overloads_stub_means_the_function(machine):
    source = (
        "from typing import overload\n@overload\ndef pad(x: int): ...\ndef pad(x): ...\ndef use(): pad(1)\n"
    )
    assert rows(machine.engine(machine.project({"a.py": source})).usages("a.py:3")) == [
        ("use", "CALLS", "resolved")
    ]


def test_a_private_name(engine):
    assert rows(engine.usages("Cart.#sum")) == [("Cart.total", "CALLS", "resolved")]


def test_inheritance(engine):
    assert rows(engine.usages("Disk.save")) == [("keep", "CALLS", "possible")]
    assert rows(engine.usages("Tape.save")) == rows(engine.usages("Disk.save"))
    assert rows(engine.usages("Store.save")) == [
        ("keep", "CALLS", "resolved"),
        ("Disk.save", "OVERRIDES", "possible"),
    ]
    assert ("Disk", "EXTENDS", "resolved") in rows(engine.usages("Store"))
    assert rows(engine.usages("Store.__init__")) == [("note", "CALLS", "resolved")]


def test_external_names(engine):
    assert [row[::2] for row in rows(engine.usages("os.path.join"))] == [
        ("ring", "external"),
        ("close_day", "external"),
    ]
    assert [row.caller for row in engine.usages("wp_enqueue_script").usages] == ["load_theme"]


def test_no_usages_and_no_such_name(engine):
    unused, by_name, unknown = map(engine.usages, ("spare", "burn", "levi"))
    assert unused.status == by_name.status == unknown.status == "empty"
    assert "Nothing here uses it" in unused.hint
    assert "by name only" in by_name.hint and "Nothing here uses it" not in by_name.hint
    assert "Did you mean levy" in unknown.hint
    assert rows(engine.usages("bake")) == [("dinner", "CALLS", "possible")]


def test_depth(engine):
    deeper = [(row.depth, row.caller, row.via) for row in engine.usages("levy", depth=3).usages[2:]]
    assert deeper == [(2, "close_day", "ring"), (3, "test_day", "close_day")]
    targets = [
        (row.depth, row.target, row.is_external) for row in engine.uses("close_day", depth=2).dependencies
    ]
    assert targets == [(1, "ring", False), (1, "os.path.join", True), (2, "levy", False)]


def test_dependencies_mark_overrides(engine):
    found = {row.target: row.certainty for row in engine.uses("keep").dependencies}
    assert found == {"Store.save": "resolved", "Store": "resolved", "Disk.save": "possible"}


def test_trace(engine):
    (path,) = engine.trace("test_day", "levy").paths
    assert [(step.symbol, step.call_line) for step in path] == [
        ("test_day", 5),
        ("close_day", 16),
        ("ring", 7),
        ("levy", None),
    ]
    assert [len(path) for path in engine.trace("close_day", "os.path.join").paths] == [2, 3]
    assert [step.certainty for step in engine.trace("keep", "Disk.flush").paths[0]] == [
        "possible",
        "resolved",
        None,
    ]
    backwards = engine.trace("levy", "ring")
    assert backwards.status == "empty" and "other way" in backwards.hint


def test_impact_of_a_symbol(engine):
    reply = engine.impact("levy")
    assert [(row.symbol, row.depth) for row in reply.affected] == [
        ("ring", 1),
        ("ring_all", 1),
        ("close_day", 2),
    ]
    assert [(row.path, row.symbol) for row in reply.tests] == [("tests/test_till.py", "test_day")]


def test_hits_name_their_neighbours(engine):
    (hit,) = engine.search("till.py:ring").results
    assert [(each.symbol, each.line) for each in hit.callers.main] == [("close_day", 16)]
    assert [(each.symbol, each.path) for each in hit.callees.main] == [("levy", "tax.py")]
    assert not engine.search("till.py:ring", max_tokens=60).results[0].callers


def test_status_and_health(engine):
    graph = engine.status().graph_db
    assert graph.enabled and graph.node_types["Class"] == 5 and graph.total_relationships > 20
    assert engine.health().components["graph"].healthy


@pytest.mark.parametrize(
    "options", [{"symbol": " "}, {"symbol": "a\0"}, {"depth": 0}, {"limit": -1}, {"offset": -1}]
)
def test_bad_arguments(engine, options):
    with pytest.raises(CodewhereError, match="cannot be"):
        engine.usages(**{"symbol": "levy"} | options)


def test_a_first_search_does_not_build_a_large_graph(machine):
    project = machine.project(
        {f"m{n}.py": f"def f{n}():\n    g{n}()\n\n\ndef g{n}(): ...\n" for n in range(310)}
    )
    engine = machine.engine(project)
    assert not engine.search("m1.py:g1").results[0].callers
    assert engine.status().graph_db.pending_files == 310
    engine.index()
    assert engine.search("m1.py:g1").results[0].callers.total == 1


def test_a_server_says_indexing_while_another_process_links(machine, files):
    clock = FastClock()
    project = machine.project({"tax.py": files["tax.py"], "till.py": files["till.py"]})
    engine = machine.engine(project, resident=True, clock=clock)
    engine.index()
    project.write({"more.py": "from tax import levy\nlevy(1)\n"})
    assert engine.outline("more.py").status == "empty"
    (lock,) = machine.data.rglob("graph.db")
    with locked(lock.with_name("linking.lock")):
        clock.speed = 60
        assert engine.usages("levy").status == "indexing"
        clock.speed = 1
    assert engine.usages("levy").total_usages == 3


def test_the_graph_comes_back_after_clearing_and_damage(machine, files):
    engine = machine.engine(machine.project({"tax.py": files["tax.py"], "till.py": files["till.py"]}))
    assert engine.search("tax.py:levy").results[0].callers
    engine.clear()
    assert engine.search("till.py:ring").results[0].callers
    (database,) = machine.data.rglob("graph.db")
    for path in database.parent.glob("graph.db*"):
        path.unlink()
    database.write_bytes(b"damaged" * 10_000)
    assert machine.engine(engine.root).usages("levy").total_usages == 2


def test_repositories_are_answered_together(machine, files):
    engine = machine.engine(machine.project({"tax.py": files["tax.py"], "till.py": files["till.py"]}))
    other = machine.project({"a.py": "def levy(): ...\n\n\ndef pay():\n    levy()\n"}, "other")
    engine.index(other.root, name="other")
    assert {(row.repo_name, row.caller) for row in engine.usages("levy").usages} == {
        ("shop", "ring"),
        ("shop", "ring_all"),
        ("other", "pay"),
    }
    found = engine.cypher("MATCH (f:Function {name: 'levy'}) RETURN f.repo_name AS r ORDER BY r")
    assert found.results == [{"r": "other"}, {"r": "shop"}]
    assert engine.usages("levy", repo_name="other").total_usages == 1
