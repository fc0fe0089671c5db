"""What is found in each ecosystem's layout, and where a name can never lead."""

import json
import random
import shutil

import pytest
from layouts import SITE, composer, needs, npm, paths, plugin, states, wheel

from codewhere import CodewhereError


def test_npm_scopes_pnpm_links_and_workspaces(machine):
    store = "node_modules/.pnpm/@acme+money@2.0.0/node_modules"
    project = machine.project(
        npm("@acme/money", "2.0.0", {}, store)
        | npm("aaa-helper", "1.0.0", {})
        | {"package.json": "{}", "packages/ui/package.json": '{"name": "ui"}'}
        | {"packages/app/package.json": needs("@acme/money", "ui", "absent")["package.json"]}
    )
    links = project.path / "packages/app/node_modules"
    (links / "@acme").mkdir(parents=True)
    (links / "@acme/money").symlink_to(project.path / store / "@acme/money")
    (links / "ui").symlink_to(project.path / "packages/ui")
    engine = machine.engine(project)
    assert states(engine) == {
        "@acme/money": ("2.0.0", "installed", True),
        "absent": ("", "not_installed", True),
        "ui": ("", "own", True),
        "aaa-helper": ("1.0.0", "installed", False),
    }
    assert engine.detect_dependencies().dependencies["npm_packages"] == ["@acme/money", "aaa-helper"]
    for name, code in (
        ("absent", "not_installed"),
        ("ui", "own_package"),
        ("@acme/mony", "unknown_dependency"),
    ):
        with pytest.raises(CodewhereError) as raised:
            engine.add_dependencies([name])
        assert raised.value.code == code
    assert "Did you mean @acme/money" in raised.value.hint


def test_a_python_distribution_has_only_the_files_of_its_record(machine):
    code = "def settle(): pass\n"
    project = machine.project(
        wheel(
            "Py-Ledger", "1.2", {"ledger/__init__.py": code, "tally.py": code, "acme/books/__init__.py": code}
        )
        | wheel("other", "3", {"other.py": code, "acme/other.py": code})
        | wheel("shop", "0.1", {})
        | {"pyproject.toml": '[project]\ndependencies = ["py_ledger[x]>=1", "absent ; os_name"]'}
    )
    origin = {"url": project.path.as_uri(), "dir_info": {"editable": True}}
    project.write({f"{SITE}/shop-0.1.dist-info/direct_url.json": json.dumps(origin)})
    engine = machine.engine(project)
    assert states(engine) == {
        "Py-Ledger": ("1.2", "installed", True),
        "absent": ("", "not_installed", True),
        "other": ("3", "installed", False),
        "shop": ("0.1", "own", False),
    }
    for name in ("py_ledger", "ledger"):
        found = paths(engine.search("settle", dependency=name))
        assert found == {"ledger/__init__.py", "tally.py", "acme/books/__init__.py"}
    assert paths(engine.search("settle", dependency="other")) == {"other.py", "acme/other.py"}


def test_an_activated_environment_counts_only_if_it_is_the_projects(machine, monkeypatch):
    elsewhere = machine.project(wheel("ledger", "1", {}) | wheel("shop", "0.1", {}), "elsewhere")
    monkeypatch.setenv("VIRTUAL_ENV", str(elsewhere.path / ".venv"))
    project = machine.project({"requirements.txt": "ledger"})
    engine = machine.engine(project)
    assert states(engine) == {"ledger": ("", "not_installed", True)}
    origin = {"url": project.path.as_uri(), "dir_info": {"editable": True}}
    elsewhere.write({f"{SITE}/shop-0.1.dist-info/direct_url.json": json.dumps(origin)})
    assert states(engine)["ledger"] == ("1", "installed", True)


def test_wordpress_and_composer(machine):
    project = machine.project(
        {
            "wp-content/plugins/forms/main.php": plugin("Forms", "4.1"),
            "wp-content/plugins/hello.php": plugin("Hello", "1.7", "function greet() {}"),
            "wp-content/plugins/index.php": "<?php function greet() {}",
            "wp-content/mu-plugins/loader.php": "<?php // must-use files need no header",
            "wp-content/themes/plain/style.css": "/*\rTheme Name: Plain\rVersion: 2.0 */",
            "composer.json": '{"require": {"php": "8", "acme/log": "1", "acme/absent": "1"}}',
            "vendor/acme/log/src/Log.php": "<?php class Log {}",
            "vendor/psr/log/composer.json": "{}",
        }
        | composer(("acme/log", "../acme/log"), ("psr/log", ""))
    )
    engine = machine.engine(project)
    found = engine.detect_dependencies().dependencies
    assert found["wordpress_plugins"] == ["forms", "hello.php", "loader.php"]
    assert (found["wordpress_themes"], found["composer_packages"]) == (["plain"], ["acme/log", "psr/log"])
    known = states(engine)
    assert (known["forms"][0], known["plain"][0], known["acme/absent"][1]) == ("4.1", "2.0", "not_installed")
    assert paths(engine.search("greet", dependency="hello")) == {"hello.php"}
    assert paths(engine.search("Log", dependency="acme/log")) == {"src/Log.php"}


def test_go_and_cargo_caches_come_from_the_environment(machine, monkeypatch):
    crate = (
        "cargo/registry/src/index-1/fast-sum-{0}/Cargo.toml",
        '[package]\nname = "fast-sum"\nversion = "{0}"',
    )
    caches = machine.project(
        {
            "go/pkg/mod/example.com/!acme/money@v1.2.0/money.go": "",
            "go/pkg/mod/example.com/fork@v2.0.0/go.mod": "",
        }
        | {crate[0].format(version): crate[1].format(version) for version in ("1.0.0", "2.0.0")},
        "caches",
    )
    monkeypatch.delenv("GOMODCACHE", raising=False)
    for name, folder in (("GOPATH", "go"), ("CARGO_HOME", "cargo"), ("GOENV", "none")):
        monkeypatch.setenv(name, str(caches.path / folder))
    locked = '[[package]]\nname = "fast-sum"\nversion = "{}"\nsource = "registry+x"\n'
    project = machine.project(
        {
            "go.mod": "module shop\nrequire (\n example.com/Acme/money v1.2.0\n"
            " example.com/old v1.0.0 // indirect\n"
            " example.com/near v1.0.0\n)\nrequire example.com/absent v1.0.0\n"
            "replace example.com/old => example.com/fork v2.0.0\nreplace example.com/near => ./near\n",
            "Cargo.toml": '[dependencies]\nsum = { package = "fast-sum", version = "2" }\nunlocked = "1"',
            "Cargo.lock": locked.format("1.0.0")
            + locked.format("2.0.0")
            + '[[package]]\nname = "shop"\nversion = "0.1.0"\ndependencies = ["fast-sum 2.0.0"]',
        }
    )
    engine = machine.engine(project)
    assert [
        (each.name, each.version, each.state, each.direct) for each in engine.detect_dependencies().details
    ] == [
        ("example.com/absent", "v1.0.0", "not_installed", True),
        ("example.com/Acme/money", "v1.2.0", "installed", True),
        ("example.com/near", "v1.0.0", "own", True),
        ("fast-sum", "2.0.0", "installed", True),
        ("unlocked", "", "not_installed", True),
        ("example.com/old", "v2.0.0", "installed", False),
        ("fast-sum", "1.0.0", "installed", False),
    ]
    assert engine.add_dependencies(["sum"]).message.startswith("Indexed fast-sum@2.0.0.")
    with pytest.raises(CodewhereError, match="--allow"):
        machine.engine(project, allowed=[]).search("money", dependency="money")


def test_no_name_or_manifest_leads_out_of_the_package_folders(machine):
    private = machine.project(
        npm("diary", "1", {"diary.js": "function privateThought() {}"}, ".")
        | {"diary/diary.php": plugin("Diary", "1", "function privateThought() {}"), "diary/go.mod": ""},
        "private",
    )
    diary = private.path / "diary"
    escapes = ["../../private/diary", str(diary), "..", "@a/../../../private/diary"]
    recorded = ["../../../../../private/diary/diary.js", str(diary / "diary.js"), "link/diary.js"]
    project = machine.project(
        needs("linked", *escapes)
        | npm("honest", "1", {})
        | wheel("sly", "1", {}, recorded)
        | composer(
            ("a/up", "../../../private/diary"), ("a/absolute", str(diary)), ("../../private/diary", "")
        )
        | {"composer.json": "{}", "wp-content/plugins/index.php": ""}
        | {"go.mod": f"require x.com/a v1\nreplace x.com/a => {diary}\nrequire ../../private/diary v1"}
    )
    for link in ("node_modules/linked", "node_modules/honest/in", f"{SITE}/link", "wp-content/plugins/diary"):
        (project.path / link).symlink_to(diary)
    engine = machine.engine(project)
    usable = {name for name, (_, state, _) in states(engine).items() if state == "installed"}
    assert usable == {"honest", "sly"}
    for name in {*states(engine), *escapes, "diary", "\0"} - usable:
        with pytest.raises(CodewhereError):
            engine.search("privateThought", dependency=name)
    engine.add_dependencies(sorted(usable))
    assert engine.search("privateThought", dependency="*").status == "empty"
    assert b"privateThought" not in machine.stored_bytes()


def test_malformed_manifests_are_passed_over(machine):
    rng = random.Random(6)
    keys = (
        "dependencies",
        "packages",
        "package",
        "name",
        "version",
        "require",
        "project",
        "install-path",
        "source",
    )

    def junk(depth=3):
        if not depth or rng.random() < 0.2:
            return rng.choice([1, True, "", "a/b", "../x", "\0", "a" * 5000, "=>", "\ud800"])
        members = {key: junk(depth - 1) for key in rng.sample(keys, 5)}
        return rng.choice([members, members, list(members.values())])

    def toml(value):
        if isinstance(value, dict):
            return "{" + ", ".join(f"{key} = {toml(each)}" for key, each in value.items()) + "}"
        return f"[{', '.join(map(toml, value))}]" if isinstance(value, list) else json.dumps(value)

    project = machine.project(wheel("sound", "1.0", {}))
    engine = machine.engine(project)
    for _ in range(100):
        for name in (
            "package.json",
            "node_modules/a/package.json",
            "composer.json",
            "vendor/composer/installed.json",
        ):
            project.write({name: json.dumps(junk())})
        for name in ("Cargo.toml", "Cargo.lock", "pyproject.toml"):
            project.write({name: f"{rng.choice(keys)} = {toml(junk())}"})
        words = ["require", "replace", "(", ")", "=>", "a", "v1", "\n", "\n", "\0"]
        project.write({"go.mod": " ".join(rng.choices(words, k=30)), "requirements.txt": rng.randbytes(50)})
        assert states(engine)["sound"] == ("1.0", "installed", False)
    shutil.rmtree(project.path / ".venv")
    assert "sound" not in states(engine)
