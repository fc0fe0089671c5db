import pytest

from codewhere.syntax.analysis import analyze

SCHEMA = 'syntax = "proto3";\n\nmessage DropNoteRequest {\n  string name = 1;\n}\n'
GENERATED = "/** From message DropNoteRequest. */\nexport type DropNoteRequest = {\n  name: string;\n};\n"


def test_a_schema_ranks_above_the_code_generated_from_it(machine):
    project = machine.project({"api/notes.proto": SCHEMA, "api/notes_pb.ts": GENERATED})
    hits = machine.engine(project).search("DropNoteRequest").results
    assert [hit.path for hit in hits[:2]] == ["api/notes.proto", "api/notes_pb.ts"]


@pytest.mark.parametrize(
    ("language", "text", "names"),
    [
        ("shell", 'a() {\n echo "${x:+${x};}1"\n}\nb() {\n echo "${x:+${x};}2"\n}\n', ["a", "b"]),
        ("powershell", 'function global:A($x) { "$(b "}")" }\n<# function No {} #>\nfilter B {}', ["A", "B"]),
        (
            "sql",
            "DELIMITER $$\nCREATE PROCEDURE a() BEGIN SELECT 1; END$$\nCREATE VIEW b AS SELECT 1",
            ["a", "b"],
        ),
        ("sql", "create package body p as\n function f is begin go; end;\nend;\n/", ["p", "f"]),
        ("objc", "function y = heat(x)\n  y = x;\nend\n", []),
    ],
)
def test_dialects(language, text, names):
    assert [symbol.name for symbol in analyze(text, language).symbols] == names
