import os
import random
import shutil
import time
from contextlib import suppress

import msgspec
import pytest

from codewhere.files.scan import Tree
from codewhere.files.tree import UNTRUSTED, trusted_stamp


def test_no_change_gives_the_same_tree_even_with_a_future_date(project):
    project.touch("a.py", "sub/b.py", ".gitignore")
    os.utime(project.path / "a.py", (4e9, 4e9))
    tree = msgspec.msgpack.decode(msgspec.msgpack.encode(project.settled()), type=Tree)
    result = project.scan(tree)
    assert result.tree is tree
    assert result.touched == result.gone == result.hidden == []


def test_a_stamp_as_recent_as_the_scan_is_not_trusted(project):
    project.touch("a.py")
    status = os.lstat(project.path / "a.py")
    assert trusted_stamp(status, status.st_mtime_ns + 1_000_000) == UNTRUSTED
    tree = project.settled()
    tree.folders[""].files["a.py"] = UNTRUSTED
    assert project.scan(tree).touched == ["a.py"]


def test_an_edit_that_keeps_size_and_date_is_seen(project):
    project.touch("a.py", "b.py")
    tree, status = project.settled(), os.stat(project.path / "a.py")
    project.write({"a.py": "y = 2\n"})
    os.utime(project.path / "a.py", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert project.scan(tree).touched == ["a.py"]
    assert project.scan(tree, dirty_paths=[]).tree is tree


def test_only_what_a_rule_hides_is_reported_as_hidden(project):
    project.git("init")
    project.touch("a.py", "b.py", "sub/deep/c.py")
    tree = project.settled()
    (project.path / "b.py").unlink()
    project.write({".git/info/exclude": "a.py\nsub"})
    result = project.scan(tree, dirty_paths=["b.py"])
    assert sorted(result.gone) == ["a.py", "b.py", "sub/deep/c.py"]
    assert result.hidden == ["a.py", "sub/"]


def contents(project, paths):
    return {path: (project.path / path).read_bytes() for path in paths}


def change_something(project, rng):
    """Return the paths that a watcher would report."""

    def folder():
        return "".join(rng.choices(["a/", "b/", "vendor/"], k=rng.randrange(3)))

    path = folder() + rng.choice(["x.py", "y.py", "a", "b"])
    action = rng.choice(["write"] * 4 + ["rules", "rules", "mark", "remove", "remove", "move"])
    if action == "write":
        project.write({path: str(rng.random()) * rng.choice([1, 1, 100])})
    elif action == "rules":
        path = folder() + rng.choice([".gitignore", ".codewhereignore", ".git/info/exclude"])
        project.write({path: "\n".join(rng.sample(["x.py", "!x.py", "/b/", "a/*", "!a", "#", "#"], 2))})
    elif action == "mark":
        path = folder() + rng.choice(["pyvenv.cfg", "composer/installed.json"])
        project.touch(path)
    elif action == "move":
        target = folder() + rng.choice("ab")
        os.rename(project.path / path, project.path / target)
        return [path, target]
    else:
        entry = rng.choice([project.path / path, *sorted(project.path.rglob("*"))])
        shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
        path = entry.relative_to(project.path).as_posix()
    return [path]


@pytest.mark.parametrize("watched", [False, True])
def test_incremental_scans_equal_fresh_ones(project, watched, monkeypatch):
    # An untrusted stamp makes a scan look again, which would hide a wrong shortcut.
    # So for most steps the clock is set ahead, and the files seem old.
    real_time, ahead = time.time_ns, 0
    monkeypatch.setattr(time, "time_ns", lambda: real_time() + ahead)
    rng = random.Random(watched)
    tree, known = project.scan().tree, {}
    for step in range(250):
        reported = []
        with suppress(OSError):
            reported = change_something(project, rng)
        ahead = 10 * 10**9 if step % 4 else 0
        project.wait_for_next_tick()
        before = msgspec.msgpack.encode(tree)
        result, fresh = project.scan(tree, reported if watched else None), project.scan()
        assert msgspec.msgpack.encode(tree) == before
        tree = result.tree
        for path in result.gone:
            del known[path]
        known |= contents(project, result.touched)
        assert known == contents(project, fresh.touched)
        assert dict(tree.skipped()) == dict(fresh.tree.skipped())
        assert tree.folders.keys() == fresh.tree.folders.keys()
