import random
import re

import pytest

LEDGER = {
    "ledger.py": "def settle():\n    pass\n\n\ndef idle():\n    pass\n\n\ndef noted():\n    pass\n\n\n"
    "@register\ndef hooked():\n    pass\n\n\n"
    "def drawn():\n    pass\n\n\nclass View(Base):\n    def get_context(self):\n        pass\n",
    "main.py": "import ledger\nfrom ledger import View\n# See noted.\n"
    "print(View, lambda conf: conf.GRACE_DAYS)\n",
    "page.html": "<p>{{ settle }}</p>\n",
    "app/pyvenv.cfg": "",
    "app/icon.py": f"from ledger import drawn\nICON = '{'M1 2L3 4z' * 1000}'\ndrawn()\n",
    "view.jsx": "import React from 'react'\nexport const A = () => React.useState(0)\n",
    "lib/pyproject.toml": "[project]\nname = 'lib'\n",
    "lib/kit.py": "def offered():\n    pass\n\n\ndef _left_over():\n    pass\n",
    "lib/__init__.py": "import lib.kit\n",
}


@pytest.fixture(scope="module")
def ledger(shared_machine):
    project = shared_machine.project(LEDGER, "ledger")
    return shared_machine.engine(project)


def test_only_what_nothing_mentions_is_said_to_be_unused(ledger):
    assert "Nothing here uses it" in ledger.usages("idle").hint
    for reply in (ledger.usages("settle"), ledger.impact("settle")):
        assert [(row.path, row.line_number) for row in reply.mentions] == [("page.html", 1)]
        assert reply.status != "empty" and "Nothing here" not in reply.hint
    noted = ledger.usages("noted")
    assert (noted.total_mentions, noted.mentions) == (1, []) and "Nothing here" not in noted.hint
    assert [row.kind for row in ledger.usages("noted", limit=0).mentions] == ["prose"]


def test_names_that_the_graph_does_not_define(ledger):
    assert [row.path for row in ledger.usages("conf.GRACE_DAYS").mentions] == ["main.py"]
    assert ledger.usages("React.useState").total_usages == 1


def test_an_icon_and_a_stray_marker_hide_no_source(ledger):
    assert [row.path for row in ledger.usages("drawn").usages] == ["app/icon.py"]


def test_unused_leaves_out_what_may_be_reached(ledger):
    reply = ledger.unused()
    assert {row.symbol for row in reply.unused} == {"idle", "noted", "_left_over", "ICON"}
    assert "public in a library" in reply.hint


def test_unused_leaves_out_what_a_compiler_or_a_framework_needs(machine):
    files = {
        "package.json": '{"private": true}',
        "app/robots.ts": "export default function robots() {}\n",
        "app/page.ts": "import { track } from '../track'\ntrack()\n",
        "track.ts": "declare global {\n  interface Window { seen: boolean }\n}\n"
        "export function track() {}\ninterface Spare { size: number }\n",
        "go.mod": "module shop\n",
        "main.go": "package main\ntype Store interface {\n\tListTags()\n\tShutDown()\n}\n"
        "type base struct{}\nfunc (b *base) ListTags() {}\nfunc (b *base) DropTags() {}\n"
        "func (b *base) warmUp() {}\ntype disk struct{ base }\nfunc (d *disk) ShutDown() {}\n"
        "func main() {\n\td := &disk{}\n\td.warmUp()\n\tvar s Store = d\n\ts.ListTags()\n}\n",
    }
    listed = machine.engine(machine.project(files)).unused().unused
    assert {row.symbol for row in listed} == {"Spare", "base.DropTags"}


def test_code_that_was_not_read_is_named(machine):
    files = {"a.js": "function lone() {}\n", "b.min.js": "lone()", "out/c.js": "lone()\n"}
    project = machine.project(files).commit().write({".gitignore": "out/\n"})
    engine = machine.engine(project)
    hint = engine.usages("lone").hint
    status = engine.status()
    assert status.status == "ready" and "out/c.js" in status.hint
    assert "b.min.js" in hint and "out/c.js" in hint and "Nothing here" not in hint


def test_every_line_that_spells_a_name_is_accounted_for(machine):
    rng = random.Random(7)
    names = ["pay", "pay_all", "payAll", "_x", "größe", "HTTPs2"]
    forms = ["N()", "y = q.N", "# N", "s = 'a N b'", "xN = 1", "f(N=2)  # N", "s = '“N”'", "éN = 1", ""]
    files = {"defs.py": "".join(f"def {name}(): ...\n" for name in names)}
    for number, suffix in enumerate(["py", "py", "py", "html", "md", "yml", "js"]):
        lines = (rng.choice(forms).replace("N", rng.choice(names)) for _ in range(60))
        files[f"f{number}.{suffix}"] = f"from defs import {rng.choice(names)}\n" + "\n".join(lines)
    engine = machine.engine(machine.project(files))
    for name in names:
        reply = engine.usages(name, limit=0)
        spelled = {
            (path, number)
            for path, text in files.items()
            for number, line in enumerate(text.split("\n"), 1)
            if re.search(rf"\b{name}\b", line)
        }
        known = {(row.path, row.line_number) for row in reply.usages}
        known |= {(each.path, each.line) for each in reply.definitions}
        mentioned = {(row.path, row.line_number) for row in reply.mentions}
        assert mentioned == spelled - known
        pages = [engine.usages(name, limit=7, offset=at) for at in range(0, len(spelled) + 7, 7)]
        assert [row for page in pages for row in page.mentions] == reply.mentions


def test_a_branch_is_compared_from_its_merge_base(machine):
    project = machine.project({"a/a.py": "def one(): ...\n", "b/b.py": "def two(): ...\n"}).commit()
    project.git("branch", "-M", "main")
    project.git("branch", "topic")
    project.write({"b/b.py": "def two(): return 2\n"}).commit().git("checkout", "-q", "topic")
    engine = machine.engine(project.write({"a/a.py": "def one(): return 1\n"}).commit())

    def changed(ref):
        return {row.symbol for row in engine.impact(ref=ref).changed}

    assert changed("main") == changed("main...topic") == {"one"}
    assert changed("topic...main") == {"two"}
    assert changed("main..topic") == changed("main^{tree}") == {"one", "two"}
    project.git("sparse-checkout", "set", "a")
    assert changed("main") == {"one"}


def test_a_trace_does_not_pass_through_a_test_double(machine):
    files = {
        "app.py": "class Port:\n    def send(self): ...\ndef run(p: Port): p.send()\ndef audit(): ...\n",
        "tests/test_app.py": "from app import Port, audit, run\nclass Spy(Port):\n"
        "    def send(self): audit()\ndef test_run(): run(Spy())\n",
    }
    engine = machine.engine(machine.project(files))
    assert not engine.trace("run", "audit").paths and engine.trace("test_run", "audit").paths
