import os

import pytest
from msgspec.structs import replace

from codewhere.errors import CodewhereError
from codewhere.files.explain import explain
from codewhere.files.read import read_bytes
from codewhere.files.scan import scan
from codewhere.files.skips import MEANINGS, Skipped
from codewhere.files.tree import Excludes

posix = pytest.mark.skipif(os.name == "nt", reason="needs pipes, links and any character in a name")


def test_each_skip_has_a_reason_that_explain_repeats(project):
    kept = {"game/build/a.py", "shop/vendor/b.py", ".github/ci.yml", "credentials.py", "secrets/vault.ts"}
    skipped = {
        **dict.fromkeys([".env", ".ENV.local", "a.PEM", "id_rsa.bak", ".ssh/", ".envs/"], "secret"),
        **dict.fromkeys(["secrets.yaml", "secrets/db.txt", ".docker/config.json"], "secret"),
        **dict.fromkeys(["node_modules/", "py/", "go/vendor/", "php/vendor/"], "installed_package"),
        **dict.fromkeys(["__pycache__/", "target/"], "cache"),
        "logo.PNG": "binary",
        "uv.lock": "lock_file",
        "de.po": "translation",
        "a.js.map": "generated",
        "a.min.js": "minified",
        "big.py": "too_large",
        "data/": "data_folder",
        "docs/": "excluded",
    }
    project.touch(*kept, *(path + "x" * path.endswith("/") for path in skipped), ".hg/store")
    project.touch("py/pyvenv.cfg", "go/vendor/modules.txt", "php/vendor/composer/installed.json")
    project.write({"big.py": "x" * 1001, "target/CACHEDIR.TAG": ""})
    project.rules = replace(
        project.rules, excludes=(Excludes(("docs",)),), never=(str(project.path / "data"),)
    )
    assert project.files() == kept
    assert project.skipped() == skipped
    for path, reason in skipped.items():
        assert reason in MEANINGS
        assert explain(project.root, project.rules, path + "x" * path.endswith("/"))[0] == reason
    assert not any(explain(project.root, project.rules, path) for path in kept)


def test_nested_rules_and_their_explanation(project):
    project.touch("ui/gen/a.ts", "ui/gen/keep.ts")
    project.write({"ui/.gitignore": "# built\ngen/*\n!gen/keep.ts\n"})
    assert project.skipped() == {"ui/gen/a.ts": "ignored"}
    assert explain(project.root, project.rules, "ui/gen/a.ts") == ("ignored", "ui/.gitignore:2: gen/*")
    assert explain(project.root, project.rules, "../x")[0] == "outside"


def test_our_ignore_files_outrank_gits_but_not_secrets(project):
    project.touch(".env", "a.log", "sub/b.py", "c.py")
    project.write({".gitignore": "*.log", "sub/.gitignore": "!b.py", ".coderagignore": "c.py"})
    project.write({".codewhereignore": "!.env\n!a.log\nb.py"})
    assert project.skipped() == {".env": "secret", "sub/b.py": "ignored", "c.py": "ignored"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_ignore_files_as_editors_save_them(project, encoding, newline):
    project.touch("a.py", "größe.py", "b.py")
    project.write({".gitignore": newline.join(["a.py", "[bad", "bad\\", "größe.py  ", ""]).encode(encoding)})
    assert project.skipped() == {"a.py": "ignored", "größe.py": "ignored"}


def test_rules_from_outside_the_root_apply_except_in_a_package(project, user_home):
    project.git("init")
    project.touch(*(f"lib/{name}" for name in ("a.py", "b.py", "c.py", "d.py", ".env", "node_modules/e.js")))
    project.write({".gitignore": "/lib/a.py", ".git/info/exclude": "b.py"})
    (user_home / ".gitconfig").write_text("[include]\n\tpath = more\n")
    (user_home / "more").write_text('[core]\n\texcludesFile = "~/my ignore" # all projects\n')
    (user_home / "my ignore").write_text("c.py")
    root = str(project.path / "lib")
    result = scan(root, project.rules)
    assert result.touched == ["d.py"]
    assert {str(project.path / ".gitignore"), str(user_home / "my ignore")} <= set(
        result.tree.external_stamps
    )
    assert scan(root, replace(project.rules, package=True)).touched == ["a.py", "b.py", "c.py", "d.py"]


def test_nested_clones_and_submodules_use_their_own_rules(project):
    project.git("init")
    project.git("init", "clone")
    project.git("init", "--separate-git-dir", str(project.path / ".git/module"), "module")
    (project.path / "empty").mkdir()
    project.touch("a.gen", "clone/a.gen", "clone/b.py", "module/a.gen", "module/c.py")
    project.write({".gitignore": "*.gen", "clone/.gitignore": "b.py", ".git/module/info/exclude": "c.py"})
    assert set(project.skipped()) == {"a.gen", "clone/b.py", "module/c.py"}


@posix
def test_links_pipes_and_odd_names(project, user_home):
    names = {"größe/注文 一覧.py", 'a"b.py', "line\nbreak.py"}
    project.touch(*names)
    (user_home / "rules").write_text("*")
    links = {"up": "..", "out": user_home, "broken": "nothing", ".gitignore": user_home / "rules"}
    for name, target in links.items():
        (project.path / name).symlink_to(target)
    os.mkfifo(project.path / "tap.py")
    assert project.files() == names
    assert project.skipped() == dict.fromkeys(links, "link") | {"tap.py": "special"}
    assert {read_bytes(project.root, name, 6) for name in names} == {b"x = 1\n"}
    project.touch(".env", ".ssh/config")
    refused = {"out/rules": "link", ".gitignore": "link", "tap.py": "special", 'a"b.py': "too_large"}
    refused |= {"../home/rules": "outside", str(user_home / "rules"): "outside"}
    for path, reason in (refused | {".env": "secret", ".ssh/config": "secret"}).items():
        with pytest.raises(Skipped, match=reason):
            read_bytes(project.root, path, 5)
    for path in ("missing.py", "größe", 'a"b.py/c'):
        with pytest.raises(FileNotFoundError):
            read_bytes(project.root, path, 5)


def test_a_name_that_is_not_unicode_is_skipped(project):
    try:
        project.touch("bad\udcff.py")
    except (OSError, UnicodeError):
        pytest.skip("this file system has no such names")
    assert project.skipped() == {"bad\\udcff.py": "bad_name"}


@pytest.mark.skipif(os.name == "nt" or os.geteuid() == 0, reason="permissions must bind")
def test_what_was_unreadable_is_noticed_once_it_is_readable(project):
    project.touch("a.py", "sub/b.py")
    for name in ("a.py", "sub"):
        (project.path / name).chmod(0)
    tree = project.settled()
    assert dict(tree.skipped()) == {"sub/": "unreadable"}
    with pytest.raises(Skipped, match="unreadable"):
        read_bytes(project.root, "a.py", 100)
    for name in ("a.py", "sub"):
        (project.path / name).chmod(0o700)
    assert project.scan(tree).touched == ["a.py", "sub/b.py"]


def test_too_many_files_are_refused(project):
    project.touch("data/a", "data/b", "data/c")
    project.rules = replace(project.rules, max_files=2)
    with pytest.raises(CodewhereError, match=r"at least 3 files.*'data'.*max_files"):
        project.scan()


def test_hostile_patterns_end(project):
    project.touch("a" * 100, "a/" * 40 + "a")
    project.write({".gitignore": "*a" * 40 + "*b\n" + "**/a/" * 20 + "b\n" + "[" * 500})
    assert project.skipped() == {}
