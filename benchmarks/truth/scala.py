"""Writes what Scala's compiler resolves calls to, as NAME.tsv and NAME.outside.tsv for benchmarks/calls.py.

    scalac -Xsemanticdb -d CLASSES SOURCES...     # in the checkout
    python benchmarks/truth/scala.py CLASSES OUTPUT/NAME

Every use of a `def` that is written with its name counts, brackets or not. SemanticDB's occurrences leave out
an `apply` that is not written, and they do not tell `new Cart` from a use of the type, so neither counts.
"""

import csv
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# These are the numbers of fields and values in SemanticDB's schema.
DOCUMENTS, URI, SYMBOLS, OCCURRENCES = 1, 2, 5, 6
RANGE, SYMBOL, ROLE, DEFINITION, START_LINE = 1, 2, 3, 2, 1
NAME, KIND, PROPERTIES, DISPLAY_NAME, METHOD, VAL_OR_VAR = 1, 3, 4, 5, 3, 0x400 | 0x800


def varint(stream: Iterator[int]) -> int:
    value = 0
    for position, byte in enumerate(stream):
        value |= (byte & 0x7F) << 7 * position
        if byte < 0x80:
            break
    return value


def fields(message: bytes) -> dict[int, list[Any]]:
    """Reads a Protocol Buffers message that holds only numbers, strings and messages."""
    found: dict[int, list[Any]] = defaultdict(list)
    stream = iter(message)
    while key := varint(stream):
        value = varint(stream)
        found[key >> 3].append(bytes(next(stream) for _ in range(value)) if key & 7 == 2 else value)
    return found


def main(classes: str, output: str) -> None:
    methods: dict[bytes, str] = {}
    definitions: dict[bytes, tuple[str, int]] = {}
    uses: list[tuple[str, int, bytes]] = []
    for file in sorted(Path(classes).rglob("*.semanticdb")):
        for document in map(fields, fields(file.read_bytes())[DOCUMENTS]):
            path = document[URI][0].decode()
            for symbol in map(fields, document[SYMBOLS]):
                if symbol[KIND] == [METHOD] and not sum(symbol[PROPERTIES]) & VAL_OR_VAR:
                    methods[symbol[NAME][0]] = symbol[DISPLAY_NAME][0].decode()
            for occurrence in map(fields, document[OCCURRENCES]):
                line = 1 + sum(fields(b"".join(occurrence[RANGE]))[START_LINE])
                if occurrence[ROLE] == [DEFINITION]:
                    definitions[occurrence[SYMBOL][0]] = path, line
                elif occurrence[SYMBOL][0].endswith(b")."):
                    uses.append((path, line, occurrence[SYMBOL][0]))
    inside: list[tuple[object, ...]] = [("call_path", "call_line", "name", "def_path", "def_line")]
    outside: list[tuple[object, ...]] = [("call_path", "call_line", "name")]
    for path, line, used in uses:
        if used in methods and used in definitions:
            inside.append((path, line, methods[used], *definitions[used]))
        else:
            name = used.decode().rpartition("(")[0].replace("#", ".").replace("/", ".").rpartition(".")[2]
            outside.append((path, line, name.strip("`")))
    for suffix, rows in ((".tsv", inside), (".outside.tsv", outside)):
        with Path(output + suffix).open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream, delimiter="\t", quoting=csv.QUOTE_NONE, quotechar=None).writerows(rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
