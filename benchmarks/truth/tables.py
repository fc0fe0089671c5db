"""The two tables that calls.py scores a repository by."""

from pathlib import Path

Rows = set[tuple[object, ...]]


def write_tables(stem: str, inside: Rows, outside: Rows) -> None:
    for ending, header, rows in (
        ("tsv", "call_path call_line name def_path def_line", inside),
        ("outside.tsv", "call_path call_line name", outside),
    ):
        text = "".join("\t".join(map(str, line)) + "\n" for line in (header.split(), *sorted(rows)))
        Path(f"{stem}.{ending}").write_text(text, encoding="utf-8")
