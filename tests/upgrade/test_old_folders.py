from product import Project

OLD = [
    f"encodings/{'0a' * 16}.utf-8",
    "index-1/content.db",
    "index-1/content.db-wal",
    "index-1/roots/0a/derived/cypher/1.graph",
    f"neo4j/{'0a' * 12}/{'1b' * 12}/graph.db",
]
KEPT = ["http-key", "clients/0a", "index-99/roots/0a/head", "index-1/notes.txt", "neo4j/data/databases/store"]


def test_a_start_deletes_the_text_of_earlier_formats_and_nothing_else(machine):
    Project(machine.data).write(dict.fromkeys(OLD, "marmalade") | dict.fromkeys(KEPT, ""))
    machine.engine(machine.project())
    assert b"marmalade" not in machine.stored_bytes()
    assert all((machine.data / path).exists() for path in KEPT)
