"""One path filter, qualified names and paging, in search and in every graph operation."""

import random
import re

import pytest

from codewhere import CodewhereError

USERS = [
    *("latest.py", "src/test_cart.py", "src/tests/a.py", "src/CartTest.py", "src/api/v.py"),
    *("src/openapi/v.py", "src/top.py", "lib/src/deep.py", "app/[id]/page.py", "app/i/page.py"),
    *("app/(shop)/[...slug]/page.py", "a,b/c.py", "{{name}}/d.py", "订单/e.py"),
]
TESTS = {"src/test_cart.py", "src/tests/a.py", "src/CartTest.py"}
FILES = {
    **dict.fromkeys(USERS, "from core import levy\n\n\ndef pay():\n    levy()\n"),
    "core.py": "import json, pickle\n\n\ndef levy():\n    json.dumps(1)\n",
    "console.py": "class Console:\n    def export_svg(self):\n        pass\n",
    "screen.py": "from console import Console\n\n\nclass Screen(Console):\n    pass\n",
    "tablet.py": "from screen import Screen\n\n\nclass Tablet(Screen):\n    pass\n",
    "table.py": "from console import Console\n\n\nclass Table:\n    def show(self, console: Console):\n"
    "        self.width = console.export_svg()\n\n\ndef width(): ...\n",
    "store/disk.go": "package store\n\ntype Disk struct {\n\tDrive\n}\n\ntype Drive struct{}\n",
    "ui/screen.ts": "export class Screen {\n  export_svg() {}\n}\n",
    "store/spin.go": "package store\n\nfunc (d *Drive) Spin() {}\n",
}


@pytest.fixture(scope="module")
def project(shared_machine):
    return shared_machine.project(FILES, "filtered")


@pytest.fixture(scope="module")
def engine(shared_machine, project):
    return shared_machine.engine(project)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        *((each, {"src/api/v.py"}) for each in ("src/api", "./src/api/", r".\SRC\api", "api/", "/src/api")),
        *((each, {"src/api/v.py"}) for each in ("ROOT/src/api/", "ROOT/src/a*/*.py", "filtered/src/api")),
        ("ROOT", set(USERS)),
        ("ROOT/latest.py, ROOT/lib", {"latest.py", "lib/src/deep.py"}),
        ("!ROOT/src,!ROOT/app,*/*/*.py", {"lib/src/deep.py"}),
        ("penap", {"src/openapi/v.py"}),
        ("!test", set(USERS) - TESTS),
        ("src/*.py", {"src/test_cart.py", "src/CartTest.py", "src/top.py"}),
        ("src/**/{v,top}.py", {"src/api/v.py", "src/openapi/v.py", "src/top.py"}),
        *(
            (each, {"app/[id]/page.py"})
            for each in ("app/[id]/*.py", r"app\[id]\*.py", r"app/\[id\]/*", "[id]")
        ),
        ("app/(shop)/[...slug]/*.py", {"app/(shop)/[...slug]/page.py"}),
        ("**/[cd].py", {"a,b/c.py", "{{name}}/d.py"}),
        ("{{name}}/*.py", {"{{name}}/d.py"}),
        ("a,b/,lib", {"a,b/c.py", "lib/src/deep.py"}),
        ("订单\N{FULLWIDTH COMMA}lib", {"订单/e.py", "lib/src/deep.py"}),
        *(
            (each, set())
            for each in ("./api", "/elsewhere/src", "app/[ix]/*.py", "../src", "!.", "[z-a", "\0")
        ),
    ],
)
def test_a_path_filter_means_the_same_everywhere(engine, project, path, expected):
    path = path.replace("ROOT", project.root)
    search = engine.search("pay", 50, path=path, max_tokens=20_000)
    usages, impact = engine.usages("levy", path=path), engine.impact("levy", path=path)
    for reply, rows in (
        (search, search.results),
        (usages, usages.usages),
        (impact, impact.affected + impact.tests),
    ):
        assert {row.path for row in rows} == expected
        assert expected or (reply.status == "empty" and "path filter" in reply.hint)
    assert usages.total_usages == usages.definitions[0].total == len(expected)
    for user in ("latest.py", "src/api/v.py"):
        assert engine.search(f"{user}:pay", path=path).status == ("ready" if user in expected else "empty")


def test_a_filter_past_its_limits_is_refused(engine):
    for path in ("a," * 3000, "{a,b}" * 20):
        with pytest.raises(CodewhereError, match="path filter"):
            engine.usages("levy", path=path)


def test_a_place_obeys_language_and_kind(engine):
    assert [hit.symbol for hit in engine.search("console.py:3", kind="class").results] == ["Console"]
    for filters in ({"language": "go"}, {"kind": "class"}):
        reply = engine.search("core.py:4", **filters)
        assert reply.status == "empty" and "filters leave out" in reply.hint


@pytest.mark.parametrize(
    "name", ["Table.export_svg", "Table::export_svg", "core.export_svg", "(*Disk).levy", "pickle.dumps"]
)
def test_the_wrong_owner_is_never_ready(engine, name):
    assert engine.search(name).status == "weak"
    replies = engine.usages(name), engine.uses(name), engine.impact(name), engine.trace("show", name)
    assert {reply.status for reply in replies} == {"empty"}


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("Console.export_svg", "console.py"),
        ("Tablet.export_svg", "console.py"),
        ("tablet.Tablet.export_svg", "console.py"),
        ("tablet.py:Tablet.export_svg", "console.py"),
        ("core.levy", "core.py"),
        ("Disk.Spin", "store/spin.go"),
        ("store.Drive.Spin", "store/spin.go"),
    ],
)
def test_own_and_inherited_members_are_found(engine, name, path):
    reply = engine.search(name)
    assert (reply.status, reply.results[0].path) == ("ready", path)
    assert [each.path for each in engine.usages(name).definitions] == [path]


def test_a_namesake_hides_no_inherited_member(engine):
    assert {each.path for each in engine.usages("Screen.export_svg").definitions} == {
        "console.py",
        "ui/screen.ts",
    }


@pytest.mark.parametrize("name", ["Table.width", "console.export_svg", "table.py", "store.disk"])
def test_other_dotted_names_stay_ready(engine, name):
    assert engine.search(name).status == "ready"


def tangle(rng):
    """Functions that call each other at random, with names long enough to fill pages unevenly."""
    folders = ["app", "app/deep", "lib", "tests"]
    places = [(rng.choice(folders), f"test_m{n % 9}", f"f{n}{'x' * rng.randrange(150)}") for n in range(150)]
    places = [(folder, file if folder == "tests" else file[5:], name) for folder, file, name in places]
    files = {"core.py": "def hub(): ...\n"}
    for folder, file, name in places:
        called = [("", "core", "hub"), *rng.sample(places, 3)]
        body = "".join(
            f"    from {f'{where}/{module}'.strip('/').replace('/', '.')} import {other}\n    {other}()\n"
            for where, module, other in called
        )
        path = f"{folder}/{file}.py"
        files[path] = f"{files.get(path, '')}def {name}():\n{body}"
    return files, places[0][2]


@pytest.mark.parametrize("seed", range(2))
def test_pages_give_each_row_once_and_totals_agree(machine, seed):
    rng = random.Random(seed)
    files, start = tangle(rng)
    project = machine.project({"core.py": files["core.py"]}).commit()
    project.write(files)
    engine = machine.engine(project)
    three = ("changed", "affected", "tests")
    questions = [
        (lambda **page: engine.usages("hub", depth=2, **page), ["usages"]),
        (lambda **page: engine.uses(start, depth=6, **page), ["dependencies"]),
        (lambda **page: engine.impact("hub", **page), three),
        (engine.impact, three),
    ]
    for ask, lists in questions:
        for path in ("", rng.choice(["app", "!lib", "tests,app/deep"])):
            whole, limit = ask(path=path, limit=0), rng.choice([None, None, rng.randrange(20, 60)])
            pages = [ask(path=path, limit=limit)]
            while onward := re.search(r"offset=(\d+)", pages[-1].hint):
                pages.append(ask(path=path, limit=limit, offset=int(onward[1])))
            assert path or len(pages) > 1
            for name in lists:
                rows = sorted(repr(row) for page in pages for row in getattr(page, name))
                assert rows == sorted(set(map(repr, getattr(whole, name))))
                assert {getattr(page, f"total_{name}") for page in pages} == {len(rows)}
            for each in getattr(whole, "definitions", ()):
                assert each.total == len(getattr(whole, lists[0]))
