"""What was excluded stays out, whichever way it is approached."""

import json
import random
import shutil

import pytest
from product import Project, eventually

from codewhere import CodewhereError

FILES = {
    "till.py": "def tally(): ...\n",
    "src/cart.py": "def tally_cart(): ...\n",
    "src/keys/signing.py": "def tally_keys(): ...\n",
    "src/audit.log": "tally of the day\n",
    "private/pay.py": "def tally_pay(): ...\n",
    "private/deep/bonus.py": "def tally_bonus(): ...\n",
}
EXCLUDES = ["private/", "/src/keys", "*.log"]
PUBLIC = {"till.py", "src/cart.py"}


def shown(engine, **options):
    return {hit.path for hit in engine.search("tally", 100, **options).results}


def refusal(action, *arguments, **options):
    with pytest.raises(CodewhereError) as caught:
        action(*arguments, **options)
    return caught.value


@pytest.fixture
def shop(machine):
    project = machine.project(FILES, "code/shop")
    machine.engine(project).index(name="shop", excludes=EXCLUDES)
    return project


def test_excludes_add_up_until_one_is_taken_out(machine, shop):
    engine = machine.engine(shop)
    for excludes in (None, [], [""], ["*.txt"], ["*.tmp", "!private/", "!*.log"]):
        engine.index(excludes=excludes)
        assert shown(engine) == PUBLIC, excludes
    engine.clear()
    assert shown(engine) == PUBLIC
    assert refusal(engine.index, excludes=["!private/"]).code == "bad_argument"
    assert "private/" in refusal(engine.index, no_excludes=["private"]).hint
    assert machine.run("index", "--no-exclude", "*.log", cwd=shop).status == 0
    assert shown(engine) == {*PUBLIC, "src/audit.log"}


def test_a_negation_is_an_exception_to_the_patterns_given_with_it(machine, shop):
    engine = machine.engine(shop)
    engine.index(excludes=["*.py", "!till.py", "!pay.py"])
    assert shown(engine) == {"till.py"}


def test_no_tool_takes_one_out(machine, shop):
    plugin = "wp-content/plugins/wages/wages.php"
    shop.write({plugin: "<?php\n/* Plugin Name: Wages\nVersion: 1.0 */\nfunction tally_wages() {}\n"})
    with machine.serve("--format", "json", cwd=shop) as server:
        for patterns in ("wp-content/", "", " , ", "*.tmp,!private/", "!private/"):
            server.json("index_repository", host_path=shop.root, repo_name="other", exclude_patterns=patterns)
        for folder in ("private", "private/deep", "src/../src/keys"):
            assert server.json("index_repository", host_path=folder)["code"] == "excluded"
        eventually(
            lambda: all(job["status"] == "completed" for job in server.json("list_indexing_jobs")["jobs"])
        )
        server.json("clear_index")
        assert server.json("index_dependencies", dependency_names=["wages"])["total_chunks"] == 0
        found = server.json("search_code", query="tally", repo_name="*")["results"]
        assert {hit["path"] for hit in found} == PUBLIC
    reply = machine.engine(shop).search("tally", dependency="wages")
    assert not reply.results and "'wp-content/'" in reply.hint


def test_they_hold_below_and_above_the_repository(machine, shop):
    assert shown(machine.engine(shop.path / "src")) == {"cart.py"}
    machine.project({"private/a.py": "tally = 1", "b.log": "tally"}, "code/other")
    above = machine.engine(shop.path.parent)
    assert shown(above) == {"shop/till.py", "shop/src/cart.py", "other/private/a.py", "other/b.log"}
    why = above.why("shop/private/deep/bonus.py")
    assert why.reason == "excluded" and shop.root in why.message and "--no-exclude 'private/'" in why.message
    assert shop.root in refusal(above.index, no_excludes=["private/"]).hint
    inside = machine.engine(shop.path / "private/deep").search("tally")
    assert not inside.results and "'private/'" in inside.hint


def test_a_subfolder_and_the_folder_above_show_what_the_repository_does(machine):
    chance, names = random.Random(3), ["a", "b", "c"]
    paths = [f"{x}/{y}/{z}.py" for x in names for y in names for z in names]
    project = machine.project(dict.fromkeys(paths, "tally = 1"), "code/shop")
    whole, part, above = map(machine.engine, (project, project.path / "a", project.path.parent))
    for _ in range(12):
        parts = chance.choices([*names, *names, "*", "**"], k=chance.randint(1, 3))
        glob = chance.choice(["", "/"]) + "/".join(parts) + chance.choice(["", "/", ".py"])
        whole.index(excludes=[glob])
        expected = shown(whole)
        assert shown(part) == {path[2:] for path in expected if path.startswith("a/")}, glob
        assert shown(above) == {f"shop/{path}" for path in expected}, glob
        whole.index(no_excludes=[glob])


def test_they_hold_in_every_worktree_and_in_a_diff(machine, shop):
    shop.commit().git("worktree", "add", "-q", machine.folder / "trees/fix")
    shop.git("worktree", "add", "-q", ".trees/inner")
    machine.engine(shop).index(excludes=[".trees/"])
    fix = Project(machine.folder / "trees/fix")
    assert shown(machine.engine(fix)) == shown(machine.engine(shop.path / ".trees/inner")) == PUBLIC
    assert shown(machine.engine(fix.path / "src")) == {"cart.py"}
    assert shown(machine.engine(fix.path.parent)) == {f"fix/{path}" for path in PUBLIC}

    fix.write(
        {"private/pay.py": None, "src/keys/signing.py": "def resign(): ...", "till.py": "def ring(): ..."}
    )
    changes = machine.run("impact", "--diff", "HEAD", "--json", cwd=fix).out
    assert "till.py" in changes and "pay" not in changes and "sign" not in changes

    machine.engine(fix).index(excludes=["till.py"])
    assert shown(machine.engine(shop)) == {"src/cart.py"}
    shop.path.rename(machine.folder / "moved")  # which leaves the worktree pointing at nothing
    assert shown(machine.engine(fix)) == {"src/cart.py"}


def copy_and_delete(old, new):
    shutil.copytree(old, new, copy_function=shutil.copy)
    shutil.rmtree(old)


@pytest.mark.parametrize("move", [shutil.move, copy_and_delete])
def test_they_follow_a_repository_that_moves(machine, shop, move):
    new = machine.folder / "work/store"
    new.parent.mkdir()
    move(shop.path, new)
    unrelated = machine.project({"till.py": "tally = 1", "private/pay.py": "tally = 2"}, "unrelated")
    assert shown(machine.engine(unrelated)) == {"till.py", "private/pay.py"}
    assert shown(machine.engine(new.parent)) == {f"store/{path}" for path in PUBLIC}
    assert shown(machine.engine(new / "src")) == {"cart.py"}
    engine = machine.engine(new)
    engine.remove_repository("shop")  # as `doctor` advises for a folder that is gone
    assert shown(engine) == PUBLIC and engine.status().repositories[0].excludes == EXCLUDES
    engine.index(no_excludes=["*.log"])
    assert shown(engine) == {*PUBLIC, "src/audit.log"}


def test_a_renamed_repository_is_known_however_its_files_have_changed(machine, shop):
    moved = Project(shop.path.rename(machine.folder / "moved")).write(dict.fromkeys(PUBLIC, "tally = 1"))
    assert shown(machine.engine(moved)) == PUBLIC


def test_a_moved_repository_takes_its_name_back_and_a_new_folder_in_its_place_is_covered_too(machine, shop):
    moved = shop.path.rename(machine.folder / "moved")
    machine.engine(moved).index(name="shop")
    machine.project({"new.py": "tally = 1", "private/new.py": "tally = 2"}, "code/shop")
    assert shown(machine.engine(shop)) == {"new.py"}
    assert shown(machine.engine(shop), repo_name="shop") == PUBLIC


def test_a_fenced_engine_names_no_path_outside(machine, shop):
    inner = shop.commit().write({".gitignore": "*.gen", "src/a.gen": "x"}).path / "src"
    engine = machine.engine(inner, allowed=[])
    refusals = [
        refusal(engine.index, name="shop"),
        refusal(engine.index, no_excludes=["*.log"]),
        refusal(engine.index, "keys"),
        refusal(engine.index, "~"),
    ]
    assert [error.code for error in refusals] == ["name_taken", "not_excluded", "excluded", "not_allowed"]
    replies = [engine.why("audit.log"), engine.why("a.gen"), engine.health(), engine.jobs(), engine.status()]
    said = json.dumps([*map(str, refusals), *map(repr, replies)])
    assert "*.gen" in said and machine.folder.name not in said.replace(json.dumps(str(inner))[1:-1], "")


def test_a_fenced_engine_still_names_its_own_folders_and_patterns(machine):
    shop = machine.project({"tmp/a.py": "tally = 1"}, "our code/shop")
    engine = machine.engine(shop, allowed=[])
    engine.index(excludes=["/tmp/"])
    assert f"Give a path under {shop.root}," in refusal(engine.index, "..").hint
    assert f"'/tmp/'. That was given for {shop.root!r}" in engine.why("tmp/a.py").message


def test_excluded_text_is_never_sent_to_be_embedded(machine, shop, service):
    machine.engine(shop.path / "src").index()
    machine.engine(shop.path.parent).index()
    sent = " ".join(service.texts)
    assert "tally_cart" in sent and "tally_keys" not in sent and "tally_pay" not in sent


def test_excluding_all_installed_packages_leaves_dependencies_searchable(machine):
    files = {"package.json": json.dumps({"dependencies": {"abacus": "1", "wages": "1"}})}
    for name in ("abacus", "wages"):
        files[f"node_modules/{name}/package.json"] = json.dumps({"name": name, "version": "1.0.0"})
        files[f"node_modules/{name}/dist/index.js"] = "export function tally() {}\n"
    engine = machine.engine(machine.project(files))
    engine.index(excludes=["node_modules", "dist", "/node_modules/wages"])
    assert shown(engine, dependency="abacus") == {"dist/index.js"}
    assert engine.search("tally", dependency="abacus").status == "ready"
    assert not shown(engine, dependency="wages")
