"""What needs no server."""

import socket

import pytest

from codewhere import CodewhereError, load_settings
from codewhere.remote.neo4j.store import Neo4jStore


@pytest.mark.parametrize(
    ("uri", "code"),
    [
        ("bolt+s://graph.example.com", "remote_not_allowed"),
        ("bolt://neo4j:secret@127.0.0.1", "bad_setting"),
        ("http://127.0.0.1:7474", "bad_setting"),
        ("neo4j://127.0.0.1/other", "bad_setting"),
    ],
)
def test_an_address_is_checked_before_any_connection(machine, uri, code):
    with pytest.raises(CodewhereError) as refusal:
        Neo4jStore(load_settings(machine.env | {"CODEWHERE_NEO4J_URI": uri}))
    assert refusal.value.code == code and "secret" not in str(refusal.value)


def test_a_checkout_works_while_neo4j_is_down(machine):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings = {"CODEWHERE_NEO4J_URI": f"neo4j://127.0.0.1:{closed.getsockname()[1]}"}
        engine = machine.engine(machine.project({"a.py": "def a():\n    a()\n"}), settings)
        with pytest.raises(CodewhereError, match="Neo4j cannot be used"):
            engine.index(name="shop", publish=True)
        assert engine.usages("a").status == "ready"
        everywhere = engine.usages("a", repo_name="*")
        assert (everywhere.status, everywhere.total_usages) == ("weak", 1) and "Neo4j" in everywhere.hint
