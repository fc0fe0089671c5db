"""Writes the calls of a Rust workspace as rust-analyzer sees them, in the format that calls.py scores.

    rust-analyzer scip REPOSITORY --output INDEX
    python benchmarks/truth/rust.py REPOSITORY INDEX OUT/NAME

This gives OUT/NAME.tsv and OUT/NAME.outside.tsv. rust-analyzer needs the standard library's source,
and this script needs protobuf. Calls are those of functions and methods, also in macros' arguments,
and not those of macros, structs or variants.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet
from tables import Rows, write_tables

# Field numbers in scip.proto.
INDEX_DOCUMENTS = 2
DOCUMENT_PATH, DOCUMENT_OCCURRENCES = 1, 2
OCCURRENCE_RANGE, OCCURRENCE_SYMBOL, OCCURRENCE_ROLES = 1, 2, 3
DEFINITION_ROLE = 1

ARGUMENTS = re.compile(rb"\s*(::\s*<[^;]*>\s*)?\(")


class Occurrence(NamedTuple):
    path: str
    line: int
    name: str
    symbol: str
    is_definition: bool


def fields(message: bytes) -> dict[int, list[Any]]:
    found = defaultdict(list)
    for field in UnknownFieldSet(Empty.FromString(message)):
        found[field.field_number].append(field.data)
    return found


def varints(packed: bytes) -> Iterator[int]:
    for digits in re.findall(rb"[\x80-\xff]*[\x00-\x7f]", packed):
        yield sum((digit & 0x7F) << 7 * place for place, digit in enumerate(digits))


def functions(repository: Path, index: bytes) -> Iterator[Occurrence]:
    """Where a function's name stands before arguments, or is defined."""
    for document in map(fields, fields(index)[INDEX_DOCUMENTS]):
        path = document[DOCUMENT_PATH][0].decode()
        lines = (repository / path).read_bytes().split(b"\n")
        for occurrence in map(fields, document[DOCUMENT_OCCURRENCES]):
            symbol = b"".join(occurrence[OCCURRENCE_SYMBOL]).decode()
            row, start, *_, end = varints(occurrence[OCCURRENCE_RANGE][0])
            name = lines[row][start:end].decode(errors="replace")
            is_definition = bool(sum(occurrence[OCCURRENCE_ROLES]) & DEFINITION_ROLE)
            is_call = name.removeprefix("r#").isidentifier() and ARGUMENTS.match(lines[row], end)
            if symbol.endswith("().") and (is_definition or is_call):
                yield Occurrence(path, row + 1, name, symbol, is_definition)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("index", type=Path)
    parser.add_argument("out")
    arguments = parser.parse_args()
    found = list(functions(arguments.repository, arguments.index.read_bytes()))
    definitions: dict[str, dict[str, int]] = defaultdict(dict)
    for one in found:
        if one.is_definition:
            definitions[one.symbol][one.path] = one.line
    inside: Rows = set()
    outside: Rows = set()
    for call in (one for one in found if not one.is_definition):
        places = definitions[call.symbol]
        if not places:
            outside.add(call[:3])
        elif call.path in places:  # a package's tests and examples may repeat a symbol
            inside.add((*call[:3], call.path, places[call.path]))
        elif len(places) == 1:
            inside.add((*call[:3], *next(iter(places.items()))))
    write_tables(arguments.out, inside, outside)


if __name__ == "__main__":
    main()
