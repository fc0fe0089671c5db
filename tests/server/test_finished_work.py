"""Replies that would be true but tell nothing."""


def test_a_current_index_counts_its_files(machine):
    shop = machine.project({"a.py": "def a(): pass\n", "b.py": "def b(): pass\n"})
    engine = machine.engine(shop.root)
    engine.search("a")
    job = machine.run("index", "--json", cwd=shop).json
    assert job["progress"].items() >= {"current_file": 2, "total_files": 2, "progress_pct": 100}.items()
    progress = engine.task().progress
    assert (progress.phase, progress.total_files, progress.progress_pct) == ("done", 2, 100)


def test_a_row_longer_than_a_reply_is_cut_rather_than_dropped(machine):
    shop = machine.project({"a.py": "".join(f"def step_{n}(): pass\n" for n in range(1000))})
    with machine.serve(cwd=shop) as server:
        text = server.text("query_graph", cypher_query="MATCH (f:Function) RETURN collect(f.name)")
    assert text.count("step_") > 500 and len(text.encode()) < 8000
    assert "more characters are left out" in text
