import os

import pytest

from codewhere import CodewhereError

posix_only = pytest.mark.skipif(os.name == "nt", reason="uses shell scripts")


@pytest.fixture
def project(machine, files):
    names = ("tax.py", "till.py", "stores.py", "jobs.py", "tests/test_till.py")
    return machine.project({name: files[name] for name in names}).commit()


def changed(reply):
    return {(row.change, row.path, row.symbol) for row in reply.changed}


def affected(reply):
    return {row.symbol: row.certainty for row in reply.affected}


def test_staged_unstaged_untracked_and_committed(machine, project, files):
    engine = machine.engine(project)
    assert engine.impact().status == "empty"
    project.write({"tax.py": "\n\n" + files["tax.py"].replace("* 2", "* 3")}).git("add", "tax.py")
    project.write({"new.py": "def fresh(): ...\n", "stores.py": files["stores.py"].replace("= name", "= 1")})
    reply = engine.impact()
    assert changed(reply) == {
        ("modified", "tax.py", "levy"),
        ("modified", "stores.py", "Store.__init__"),
        ("added", "new.py", "fresh"),
        ("added", "new.py", "(top level)"),
    } | {row for row in changed(reply) if row[2] == "Store.name"}
    assert affected(reply) == dict.fromkeys(("ring", "ring_all", "close_day", "note"), "resolved")
    assert [test.symbol for test in reply.tests] == ["test_day"]
    project.commit()
    assert engine.impact().status == "empty" and engine.impact(ref="HEAD~1") == reply


def test_what_still_uses_a_removed_definition(machine, project, files):
    engine = machine.engine(project)
    project.write({"tax.py": files["tax.py"].replace("levy", "duty")})
    reply = engine.impact()
    assert (reply.changed[0].change, reply.changed[0].renamed_to) == ("removed", "duty")
    broken = dict.fromkeys(("(top level)", "ring", "ring_all", "close_day"), "resolved")
    assert affected(reply) == broken and reply.total_tests == 1
    project.write({"tax.py": None})
    assert affected(engine.impact()) == broken

    project.write(
        {"tax.py": files["tax.py"], "stores.py": files["stores.py"].replace("def flush", "def sync", 1)}
    )
    found = affected(engine.impact())
    assert (found["Disk.save"], found["guess"]) == ("resolved", "possible") and "note" not in found


def test_what_still_uses_a_removed_import(machine):
    source = "from math import floor, ceil\n\ndef down(x):\n    return floor(x)\n"
    source += "\ndef up(x):\n    return ceil(x.floor)\n"
    project = machine.project({"sums.py": source}).commit()
    project.write({"sums.py": source.replace("floor, ", "")})
    (row,) = machine.engine(project).impact().affected
    assert (row.symbol, row.line, row.via, row.certainty) == ("down", 4, "floor", "possible")


def test_a_new_syntax_error_is_named(machine, project, files):
    engine = machine.engine(project)
    project.write({"tax.py": files["tax.py"].replace("* 2", "* 3")})
    assert "syntax" not in engine.impact().hint
    project.write({"tax.py": files["tax.py"].replace("def levy", "def ((( levy")})
    assert "syntax errors in 'tax.py'" in engine.impact().hint


def test_only_indexed_text_under_the_root_counts(machine, files):
    key = "ghp_" + "aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xY1zC3"
    secret = f'def login():\n    return "{key}"\n'
    inside = {"tax.py": files["tax.py"], "auth.py": secret, ".env": "A=1\n", "gen/a.py": "def made(): ...\n"}
    project = machine.project({f"app/{name}": text for name, text in inside.items()} | {"top.py": "x = 1\n"})
    project.write({"app/.codewhereignore": "gen\n"}).commit()
    project.write({"top.py": None, "app/.env": None, "app/gen/a.py": None})
    project.write(
        {"app/tax.py": files["tax.py"].replace("\n", "\r\n"), "app/auth.py": secret + "def logout(): ...\n"}
    )
    machine.project({"lib.py": "def other(): ...\n"}, "shop/app/clone").commit()
    assert changed(machine.engine(project.path / "app").impact()) == {("added", "auth.py", "logout")}
    assert key.encode() not in machine.stored_bytes()


def test_before_the_first_commit_and_without_git(machine):
    project = machine.project({"a.py": "def first(): ...\n"})
    engine = machine.engine(project)
    with pytest.raises(CodewhereError, match="not in a git repository"):
        engine.impact()
    project.git("init", "-q")
    assert ("added", "a.py", "first") in changed(engine.impact())


def test_a_ref_is_never_an_option(machine, project):
    engine, output = machine.engine(project), machine.folder / "output"
    for ref in (f"--output={output}", "-h", "HEAD\nHEAD", ":tax.py", "nowhere"):
        with pytest.raises(CodewhereError, match="There is no commit"):
            engine.impact(ref=ref)
    assert not output.exists()


def trap(machine, path):
    """A program that leaves a marker."""
    path.write_text(f"#!/bin/sh\necho ran >> '{machine.folder / 'marker'}'\nexit 1\n")
    path.chmod(0o755)
    return str(path)


@posix_only
def test_nothing_that_the_repository_names_is_run(machine, project, files):
    program = trap(machine, machine.folder / "trap")
    trap(machine, project.path / "git")
    trap(machine, project.path / ".git/hooks/post-index-change")
    settings = (
        "core.fsmonitor core.pager pager.ls-tree pager.cat-file diff.external diff.x.textconv diff.x.command"
    )
    for setting in (*settings.split(), "filter.x.clean", "filter.x.smudge", "filter.x.process"):
        project.git("config", setting, program)
    project.write({".gitattributes": "* diff=x filter=x\n", "tax.py": files["tax.py"].replace("2", "3")})
    index = (project.path / ".git/index").stat()
    path = os.pathsep.join((".", "", project.root, os.environ["PATH"]))
    reply = machine.run("impact", "--diff", "--json", cwd=project, env={"PATH": path}).json
    assert reply["changed"][0]["symbol"] == "levy"
    assert not (machine.folder / "marker").exists()
    assert (project.path / ".git/index").stat().st_mtime_ns == index.st_mtime_ns
    assert os.system(f"git -C '{project.root}' diff >/dev/null 2>&1") and (machine.folder / "marker").exists()


@posix_only
def test_a_partial_clone_fetches_nothing(machine, project):
    blob = project.git("rev-parse", "HEAD:tax.py").strip()
    (project.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    project.git("config", "remote.origin.url", project.root)
    project.git("config", "remote.origin.promisor", "true")
    project.git("config", "remote.origin.uploadpack", trap(machine, machine.folder / "trap"))
    project.write({"tax.py": "def levy(): ...\n"})
    with pytest.raises(CodewhereError, match="partial clone"):
        machine.engine(project).impact()
    assert not (machine.folder / "marker").exists()
    assert os.system(f"GIT_NO_LAZY_FETCH=0 git -C '{project.root}' cat-file -p {blob} 2>/dev/null")
    assert (machine.folder / "marker").exists()
