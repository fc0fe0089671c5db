from functools import partial

import pytest
from shop import FILES


@pytest.fixture
def command(command, tmp_path):
    return partial(command, env={"CODEWHERE_HOME": str(tmp_path / "data")})


def repositories_in(run):
    return {hit["repo_name"] for hit in run.json["results"]}


def test_names_and_scope(command, machine):
    bakery = machine.project({"a.py": "def tally(): ...", "b.py": "def crumb(): ..."}, "bakery")
    assert command("index", bakery.root, "--name", "bread", "--exclude", "b.py").status == 0
    search = partial(command, "search", "tally", "--json")
    assert repositories_in(search()) == {"shop"}
    assert repositories_in(search("--repo", "bread")) == {"bread"}
    assert repositories_in(search("--all")) == {"shop", "bread"}
    assert repositories_in(search("--all", cwd=bakery)) == {"bread"}, "a searched root is not named"
    assert command("index", "--name", "bread", "--json").json["code"] == "name_taken"

    assert command("clear", "--repo", "bread").status == 0
    assert "bread: not_indexed" in command("repos").out
    assert command("repos", "rename", "bread", "loaf").status == 0
    assert command("search", "crumb", "--repo", "loaf").status == 1, "its excludes are remembered"
    command("index", "--no-exclude", "b.py", cwd=bakery)
    assert command("search", "crumb", "--repo", "loaf").status == 0
    assert command("repos", "remove", "loaf").status == 0
    assert search("--repo", "loaf").json["code"] == "unknown_repository"
    assert [job["status"] for job in command("jobs", "--json").json["jobs"]] == ["completed"] * 2


def test_every_spelling_of_a_root_shares_one_index(command, machine):
    first = machine.project({"a.py": "def tally(): ..."}, "one/shop")
    second = machine.project({"b.py": "def tally(): ..."}, "two/shop")
    (machine.folder / "link").symlink_to(first)
    for root in (first.root, first.root + "/", str(machine.folder / "link")):
        assert command("search", "tally", "--root", root).out.startswith("a.py:1")
    assert command("search", "tally", "--root", second.root).out.startswith("b.py:1")
    assert len(list(machine.data.glob("index-*/roots/*"))) == 2


def test_each_worktree_answers_from_its_own_files(command, machine):
    main = machine.project(FILES).commit()
    main.git("worktree", "add", "-q", "trees/fix")
    main.write({"trees/fix/extra.py": "def quince(): ..."})
    assert command("search", "quince", cwd=main).status == 1
    assert command("search", "quince", cwd=main.path / "trees/fix").out.startswith("extra.py:1")
    assert command("search", "quince", "--repo", "trees/fix", cwd=main).out.startswith("extra.py:1")
    engine = machine.engine(main)
    (hit,) = engine.search("quince", repo_name="trees/fix").results
    assert engine.outline(hit.file).symbols[0].name == "quince"


def test_status_never_starts_a_build_and_doctor_tries_each_part(command):
    assert command("status", "--json").json["status"] == "empty"
    command("index", "--force")
    assert command("status", "--json").json["index"]["indexed_files"] == 6
    doctor = command("doctor")
    assert doctor.status == 0 and "ok   parsers: working" in doctor.out
