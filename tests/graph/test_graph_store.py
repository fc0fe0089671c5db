import random
import subprocess
import sys

import pytest
from graph.random_projects import PROJECTS, random_edits

from codewhere.files.scan import Rules
from codewhere.graph import update
from codewhere.graph.schema import KEY_BITS
from codewhere.graph.store import GraphOutOfDate, GraphStore
from codewhere.index.progress import Cancelled, Progress
from codewhere.index.root_index import DERIVED, RootIndex
from codewhere.index.store import Store
from codewhere.settings import load_settings

TAX = "def levy():\n    return 1\n"
TILL = "from tax import levy\ndef total():\n    levy()\n"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    store = Store(load_settings({"CODEWHERE_HOME": str(tmp_path_factory.mktemp("home"))}))
    yield store
    store.workers.close()


class Repository:
    def __init__(self, store, folder):
        self.store, self.folder, self.root = store, folder, folder / "root"
        self.root.mkdir()
        self.index = RootIndex(store, str(self.root))
        self.graph = GraphStore(self.index.folder / DERIVED, store.workers)
        self.rebuilds = 0

    def write(self, files):
        for path, text in files.items():
            if text is None:
                (self.root / path).unlink(missing_ok=True)
            else:
                (self.root / path).parent.mkdir(parents=True, exist_ok=True)
                (self.root / path).write_text(text)
        self.snapshot = self.index.refresh(Rules((), 1000, 1 << 20), Progress())

    def edit(self, files):
        """Returns how many files were resolved, and checks the graph against a rebuilt one."""
        self.write(files)
        progress = Progress()
        self.graph.sync(self.snapshot, progress)
        assert self.contents(self.graph) == self.rebuilt()
        return progress.total

    def rebuilt(self):
        self.rebuilds += 1
        graph = GraphStore(self.folder / f"rebuilt-{self.rebuilds}", self.store.workers)
        graph.sync(self.snapshot, Progress())
        return self.contents(graph)

    def contents(self, graph):
        """Every row, with names in place of ids."""
        with graph.reading(self.snapshot) as connection:
            names = {
                file << KEY_BITS: path for file, path in connection.execute("SELECT id, path FROM files")
            }
            for node, name, line in connection.execute("SELECT id, qualified_name, line FROM symbols"):
                names[node] = f"{names[node >> KEY_BITS << KEY_BITS]}:{name}@{line}"
            tables = ("symbols", "edges", "external_edges", "open_calls")
            queries = {table: f"SELECT * FROM {table}" for table in tables}
            queries["hierarchy"] = "SELECT subtype, supertype FROM hierarchy"
            return {
                (table, *(names[v] if isinstance(v, int) and v >> KEY_BITS else v for v in row))
                for table, query in queries.items()
                for row in connection.execute(query)
            }

    def calls(self):
        return {(row[1], row[4]) for row in self.contents(self.graph) if row[0] == "edges" and row[3] == 0}


@pytest.fixture
def repository(store, tmp_path):
    return Repository(store, tmp_path)


def test_a_callee_that_moves_goes_and_comes_back(repository):
    assert repository.edit({"tax.py": TAX, "till.py": TILL, "other.py": "print()\n"}) == 3
    assert repository.edit({"tax.py": "# rates\n" + TAX.replace("return", "x = len([])\n    return")}) == 1
    assert repository.calls() == {("till.py:total@2", "tax.py:levy@2")}
    assert repository.edit({"tax.py": "# gone\n"}) == 2
    assert repository.calls() == set()
    repository.edit({"tax.py": None})
    repository.edit({"tax.py": TAX})
    assert repository.calls() == {("till.py:total@2", "tax.py:levy@1")}


def test_a_new_name_affects_only_the_files_that_sought_it(repository):
    repository.edit({"tax.py": TAX, "till.py": TILL, "refund.py": "import tax\ntax.rebate()\n"})
    assert repository.edit({"tax.py": TAX + "def rebate(): pass\n"}) == 2
    assert ("refund.py", "tax.py:rebate@3") in repository.calls()
    assert repository.edit({"tax.py": TAX}) == 2


def test_a_method_that_an_interface_gains_is_asked_of_its_implementers(repository):
    runner = "package p\ntype Runner interface {\nRun()\n%s}\n"
    repository.edit({"a.go": runner % "", "b.go": "package p\ntype Job struct{}\nfunc (Job) Run() {}\n"})
    assert ("hierarchy", "b.go:Job@2", "a.go:Runner@2") in repository.contents(repository.graph)
    repository.edit({"a.go": runner % "Stop()\n"})
    assert "hierarchy" not in {row[0] for row in repository.contents(repository.graph)}


def test_pending_counts_changes_and_creates_nothing(repository):
    repository.write({"tax.py": TAX, "till.py": TILL})
    assert repository.graph.pending(repository.snapshot) == 2
    assert not (repository.index.folder / DERIVED).exists()
    repository.edit({})
    assert repository.graph.pending(repository.snapshot) == 0
    repository.write({"tax.py": None, "a.py": "a = 1\n", "b.py": "b = 1\n"})
    assert repository.graph.pending(repository.snapshot) == 3


def test_a_cancelled_sync_leaves_the_earlier_graph(repository):
    repository.edit({"tax.py": TAX, "till.py": TILL})
    earlier, before = repository.snapshot, repository.contents(repository.graph)
    repository.write({"tax.py": "# gone\n"})

    class Impatient(Progress):
        def tick(self):
            if self.done:
                raise Cancelled

    with pytest.raises(Cancelled):
        repository.graph.sync(repository.snapshot, Impatient())
    with pytest.raises(GraphOutOfDate):
        repository.contents(repository.graph)
    repository.snapshot = earlier
    assert repository.contents(repository.graph) == before


def test_a_reader_keeps_its_snapshot_while_another_syncs(repository, store):
    repository.edit({"tax.py": TAX, "till.py": TILL})
    with repository.graph.reading(repository.snapshot) as connection:
        repository.write({"till.py": None})
        GraphStore(repository.index.folder / DERIVED, store.workers).sync(repository.snapshot, Progress())
        assert connection.execute("SELECT count(*) FROM edges WHERE type = 0").fetchone() == (1,)
    assert repository.calls() == set()


def test_workers_give_the_same_graph(repository, monkeypatch):
    repository.edit(
        {"tax.py": TAX, "till.py": TILL, "a.ts": "track()\n", "g.d.ts": "declare function track()\n"}
    )
    monkeypatch.setattr(update, "MAX_FILES_IN_PROCESS", 0)
    monkeypatch.setattr(update, "BATCH_FILES", 1)
    assert repository.rebuilt() == repository.contents(repository.graph)


def test_reading_loads_neither_resolver_nor_parser():
    code = "import sys, codewhere.graph.store; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"tree_sitter", "codewhere.graph.resolver"} & set(loaded.split())


@pytest.mark.parametrize("language", PROJECTS)
@pytest.mark.parametrize("seed", range(2))
def test_after_any_edits_the_graph_equals_a_rebuilt_one(repository, language, seed):
    calls = set()
    for edits in random_edits(PROJECTS[language], random.Random(seed), 30):
        repository.edit(edits)
        calls |= repository.calls()
    assert any(source.partition(":")[0] != target.partition(":")[0] for source, target in calls)
