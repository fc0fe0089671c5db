import re
from pathlib import Path

import pytest

from codewhere import CodewhereError
from codewhere.engine.graph import cypher_runner

MANUAL = (Path(__file__).parents[2] / "docs" / "graph.md").read_text(encoding="utf-8")
RECIPES = dict(re.findall(r"### (.+)\n[^`]*```cypher\n([^`]+)```", MANUAL))


def test_results_are_keyed_as_the_query_spells_its_columns(engine):
    query = "MATCH (f:Function)-[:CALLS]->(ext:ExternalFunction) WHERE ext.name =~ 'wp_.*'"
    query += " RETURN f.name, ext.name"
    assert engine.cypher(query).results == [{"f.name": "load_theme", "ext.name": "wp_enqueue_script"}]
    query = "match (:Class {name: 'Tape'})-[r:EXTENDS]->(b) /* ; */"
    query += " return distinct type(r), count(*), 'set;' as `call`, b;"
    (row,) = engine.cypher(query).results
    assert row.pop("b")["name"] == "Disk"
    assert row == {"type(r)": "EXTENDS", "count(*)": 1, "call": "set;"}


def test_the_manuals_recipes(engine):
    found = {
        title: [next(iter(row.values())) for row in engine.cypher(query).results]
        for title, query in RECIPES.items()
    }
    assert found.pop("Import cycles") == [["ping.py", "pong.py"]]
    assert found.pop("Class hierarchy") == ["Disk", "Tape"]
    assert found.pop("Most used externals")[0] == "os.path.join"
    assert not found


@pytest.mark.parametrize(
    "query",
    [
        "MATCH (n) DETACH DELETE n",
        "MATCH (n:Function) sEt n.name = 'x'",
        "CREATE (:Function {id: -1})",
        "LOAD FROM '{folder}/data.csv' RETURN *",
        "WITH 1 AS a LOAD/**/FROM '{folder}/data.csv' RETURN *",
        "UNWIND [1] AS a CALL read_csv_serial('{folder}/data.csv') RETURN *",
        "WITH 'a\\\\' AS a LOAD FROM '{folder}/data.csv' RETURN * //'",
        "WITH 1 AS `a\\` LOAD FROM '{folder}/data.csv' RETURN * //`",
        "WITH 1 AS a // note\rLOAD FROM '{folder}/data.csv' RETURN *",
        "WITH 1 AS a /* **/ ' */ LOAD FROM \"{folder}/data.csv\" RETURN * //'",
        "RETURN read_csv_serial('{folder}/data.csv')",
        "COPY (MATCH (n) RETURN n.name) TO '{folder}/out.csv'",
        "RETURN 1; EXPORT DATABASE '{folder}/out'",
        "RETURN 1 EXPORT DATABASE '{folder}/out'",
        "/* MATCH */ ATTACH '{folder}/out' AS other (dbtype lbug)",
        "LOAD EXTENSION '{folder}/out.so'",
        "PROFILE CALL threads = 1",
        "RETURN 'open",
        " ; ",
    ],
)
def test_only_the_graph_can_be_read(engine, tmp_path, query):
    (tmp_path / "data.csv").write_text("private,1\n")
    with pytest.raises(CodewhereError) as refusal:
        engine.cypher(query.replace("{folder}", tmp_path.as_posix()))
    assert refusal.value.code in ("read_only", "bad_query", "empty_query")
    assert "private" not in str(refusal.value) and [path.name for path in tmp_path.iterdir()] == ["data.csv"]


def test_installing_an_extension_is_refused_before_anything_runs():
    from codewhere.graph.cypher.statement import checked

    for query in ("INSTALL json", "RETURN 1; INSTALL json", "FORCE INSTALL json", "UPDATE json"):
        with pytest.raises(CodewhereError, match="read-only"):
            checked(query)


def test_an_error_names_the_cause_and_gives_the_schema(engine):
    with pytest.raises(CodewhereError) as error:
        engine.cypher("MATCH (f:Routine) RETURN f")
    assert "Routine" in error.value.message and "ExternalFunction" in error.value.hint


@pytest.mark.parametrize(
    "query",
    [
        "MATCH (a), (b), (c), (d), (e), (f) WHERE a.id+b.id+c.id+d.id+e.id+f.id < 0 RETURN count(*)",
        "UNWIND range(1, 100000) AS n RETURN size(collect(repeat(string(n), 1000000)))",
        "RETURN size(range(1, 2000000000))",
    ],
)
def test_a_runaway_is_stopped(engine, monkeypatch, query):
    monkeypatch.setattr(cypher_runner, "QUERY_SECONDS", 0.5)
    monkeypatch.setattr(cypher_runner, "START_SECONDS", 2)
    with pytest.raises(CodewhereError) as error:
        engine.cypher(query)
    monkeypatch.undo()
    assert error.value.code == "query_too_costly"
    assert engine.cypher("RETURN 1 AS one").results == [{"one": 1}]


def test_queries_follow_edits_and_take_any_name(machine):
    project = machine.project({"it's, größe.py": "def old(): ...\n"})
    engine, query = machine.engine(project), "MATCH (f:Function) RETURN f.name, f.file_path"
    assert engine.cypher(query).results == [{"f.name": "old", "f.file_path": "it's, größe.py"}]
    project.write({"it's, größe.py": "def NULL(): ...\n"})
    assert engine.cypher(query).results[0]["f.name"] == "NULL"
    (copy,) = machine.data.rglob("*.graph")
    engine.cypher_runner().close()
    copy.write_bytes(b"damaged" * 1000)
    assert engine.cypher(query).total_results == 1


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("MATCH (f:Function) RETURN size((f)<-[:CALLS]-())", "COUNT { MATCH"),
        ("MATCH (f:Function) RETURN count( (f)-->() )", "COUNT { MATCH"),
        ("MATCH (f)-[:CALL]->(g) RETURN f", "Did you mean CALLS?"),
        ("MATCH (f:Funtion) RETURN f", "Did you mean Function?"),
        ("MTCH (f) RETURN f", "Did you mean MATCH?"),
        ("MATCH (f:Function)\nRETRN f", "Did you mean RETURN?"),
        ("MATCH (f:Function)", "has no RETURN"),
        ("MATCH (f:Function) RETURN f.nam", "Did you mean name?"),
        ("MATCH (f:Function) RETURN g", "gives g at that point"),
        ("MATCH (f) WHERE f:Function RETURN f", "label(n)"),
        ("MATCH (f:Function) RETURN f.name AS a, f.kind AS a", "Two columns are called a"),
    ],
)
def test_a_mistake_is_put_in_plain_words(engine, query, words):
    with pytest.raises(CodewhereError) as error:
        engine.cypher(query)
    said = f"{error.value.message} {error.value.hint}"
    assert error.value.code == "bad_query" and words in said
    assert not re.search("read-only|exception|oC_", said)
