"""Adding dependencies, searching them, and keeping them true to the disk."""

import shutil

import pytest
from layouts import SITE, needs, npm, paths, plugin, wheel
from product import FastClock, eventually

from codewhere import CodewhereError

MONEY = {
    "dist/index.js": "export function roundCents(amount) { return Math.round(amount) }\n",
    "dist/index.d.ts": "export declare function roundCents(amount: number): number;\n",
    ".gitignore": "dist\n",
}
SHOP = needs("money") | {
    "till.js": 'import { roundCents } from "money"\nexport function total() { roundCents(1) }\n'
}


def indexes(machine):
    return len(list(machine.data.glob("index-*/roots/*/head")))


def test_from_the_command_line(machine):
    shop = machine.project(SHOP | npm("money", "1.0.0", MONEY) | needs("money", "absent"))

    def run(*arguments):
        return machine.run(*arguments, cwd=shop)

    assert "npm: 1\n  money 1.0.0\nnpm, declared but not installed: 1\n  absent" in run("deps", "detect").out
    assert run("deps", "add", "money", "--json").json["indexed_dependencies"] == ["money"]
    found = run("search", "roundCents", "--dependency", "money").out
    assert (
        found.startswith("[money@1.0.0] dist/index.") and str(shop.path / "node_modules" / "money") in found
    )
    plain = run("search", "roundCents")
    assert "dist/" not in plain.out and "roundCents is defined in the dependency money@1.0.0" in plain.err
    assert run("deps", "remove", "money").status == 0
    assert "No dependency is indexed" in run("deps", "list").out and indexes(machine) == 1


def test_through_a_server_without_a_root(machine):
    shop = machine.project(SHOP | npm("money", "1.0.0", MONEY))
    with machine.serve("--format", "json") as server:
        detected = server.json("detect_dependencies", workspace_path=shop.root)
        assert (detected["total_dependencies"], detected["dependencies"]["npm_packages"]) == (1, ["money"])
        for names in (["money"], "money"):
            added = server.json(
                "index_dependencies", dependency_names=names, workspace_id="till", workspace_path=shop.root
            )
            assert added["total_chunks"] > 0
        (listed,) = server.json("list_indexed_dependencies")["dependencies"]
        assert (listed["version"], listed["type"], listed["workspaces"]) == ("1.0.0", "npm", ["till"])
        hit = server.json("search_code", query="roundCents", dependency="*")["results"][0]
        assert hit["file"] == str(shop.path / "node_modules" / "money" / hit["path"])


def test_each_project_sees_its_version_and_content_is_stored_once(machine):
    newer = MONEY | {"dist/split.js": "export function splitEvenly() {}\n"}
    old = machine.engine(machine.project(SHOP | npm("money", "1.0.0", MONEY), "old"))
    new = machine.engine(machine.project(SHOP | npm("money", "2.0.0", newer), "new"))
    assert old.search("splitEvenly", dependency="money").status == "empty"
    new.add_dependencies(["money"])
    store = new.workspace.store
    first, second = ({ref for ref, _ in store.content.refs_of(root)} for root in store.roots())
    assert {hold.path for hold in first & second} == set(MONEY)
    assert new.search("splitEvenly", dependency="*").results[0].repo_name == "money@2.0.0"
    assert [(each.version, each.workspaces) for each in old.dependencies().dependencies] == [
        ("1.0.0", ["old"]),
        ("2.0.0", ["new"]),
    ]
    assert "dependency" not in old.search("splitEvenly").hint


def test_an_upgrade_is_noticed(machine):
    shop = machine.project(
        SHOP | npm("money", "1.0.0", MONEY) | wheel("ledger", "1", {"ledger.py": "def post(): ..."})
    )
    engine = machine.engine(shop)
    engine.add_dependencies(["money", "ledger"])
    shutil.rmtree(shop.path / SITE)
    shop.write(npm("money", "1.1.0", {"dist/index.js": "export function splitEvenly() {}"}))
    shop.write(wheel("Ledger", "2", {"ledger.py": "def book(): ..."}))
    assert "Ledger@2" in engine.search("book").hint and "edger" not in engine.search("post").hint
    assert engine.search("splitEvenly", dependency="money").results[0].repo_name == "money@1.1.0"
    assert [each.version for each in engine.dependencies().dependencies] == ["1.1.0", "2"]
    assert indexes(machine) == 3
    shutil.rmtree(shop.path / "node_modules")
    assert [each.status for each in engine.dependencies().dependencies] == ["not_installed", "ready"]
    assert "money" not in engine.search("splitEvenly").hint


def test_an_index_in_a_shared_cache_goes_with_its_last_user(machine, monkeypatch):
    cache = machine.project(
        {f"x.com/m@v{n}/m.go": f"package m\nfunc Round{n}() {{}}" for n in (1, 2)}, "cache"
    )
    monkeypatch.setenv("GOMODCACHE", cache.root)
    projects = [machine.project({"go.mod": "require x.com/m v1"}, name) for name in "abc"]
    a, b, c = engines = [machine.engine(project) for project in projects]
    for engine in engines:
        engine.add_dependencies(["x.com/m"])
    assert indexes(machine) == 1 and a.dependencies().dependencies[0].workspaces == ["a", "b", "c"]
    assert not a.repositories().repositories and a.status().knowledge_db.indexed_dependencies == 1
    a.clear()
    b.index(name="b")
    b.remove_repository("b")
    assert a.dependencies().dependencies[0].workspaces == ["a", "c"] and indexes(machine) == 1
    projects[0].write({"go.mod": "require x.com/m v2"})
    assert a.search("Round2", dependency="m").status == "ready" and indexes(machine) == 2
    c.close()
    shutil.rmtree(projects[2].path)
    a.add_dependencies(["m"])
    assert indexes(machine) == 1


def test_published_code_is_not_ranked_down(machine):
    code = "export declare function roundCents(amount: number): number;\n"
    engine = machine.engine(
        machine.project(needs("money") | npm("money", "1", {"dist/a.d.ts": code, "deps/a.d.ts": code}))
    )
    best, other = engine.search("round cents", dependency="money").results
    assert best.path == "dist/a.d.ts" and best.score > other.score
    snapshot = engine.libraries().containing(best.file)[0].index.snapshot()
    assert not snapshot.segments[0].chunks["traits"][1]
    assert engine.outline(best.file).symbols[0].name == "roundCents"


def test_a_name_in_two_ecosystems_needs_its_type(machine):
    shop = machine.project(
        SHOP | npm("money", "1.0.0", MONEY) | wheel("money", "3", {"money.py": "def round_cents(): ..."})
    )
    engine = machine.engine(shop)
    with pytest.raises(CodewhereError, match="npm:money, python:money"):
        engine.add_dependencies(["npm:money", "money"])
    assert not engine.dependencies().dependencies
    assert paths(engine.search("round cents", dependency="python:money")) == {"money.py"}


def test_an_added_plugin_leaves_plain_searches(machine):
    theirs, ours = "wp-content/plugins/forms/forms.php", "wp-content/plugins/ours.php"
    site = machine.project(
        {theirs: plugin("Forms", "1", "function send_form() {}"), ours: plugin("Ours", "1", "send_form();")}
    )
    engine = machine.engine(site)
    engine.search("send_form", dependency="ours")
    assert paths(engine.search("send_form")) == {theirs, ours}
    assert "leave out wp-content/plugins/forms/" in engine.add_dependencies(["forms"]).message
    reply = engine.search("send_form")
    assert paths(reply) == {ours} and "forms@1" in reply.hint
    assert paths(engine.search("send_form", path="plugins/forms")) == {theirs}
    engine.remove_dependencies(["forms"])
    assert paths(engine.search("send_form")) == {theirs, ours}


def test_a_server_hands_back_a_job_when_adding_takes_long(machine):
    clock = FastClock(10**7)
    engine = machine.engine(machine.project(SHOP | npm("money", "1.0.0", MONEY)), resident=True, clock=clock)
    job_id = engine.add_dependencies(["*"]).job_id
    clock.speed = 1
    eventually(lambda: engine.job(job_id).status == "completed")
    assert engine.dependencies().dependencies[0].status == "ready"
