"""Writes the calls of a Dart package as the SDK's analysis server resolves them.

    python benchmarks/truth/dart.py DART PACKAGE OUTPUT

DART is the SDK's `dart` program. PACKAGE needs a `.dart_tool/package_config.json` that names at least itself.
Getters, operators and annotations do not count. An unnamed constructor has its class's name.
"""

import csv
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

CALLED = re.compile(r"(?:<(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*>)?\(")
CALLABLE_KINDS = ("METHOD", "FUNCTION", "CONSTRUCTOR", "CLASS")


def navigation(dart: str, package: Path) -> Iterator[tuple[Path, str, dict[str, Any]]]:
    """Yields each file with its text, and with where its names lead."""
    command = [dart, "--suppress-analytics", "language-server", "--protocol=analyzer"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as server:

        def ask(method: str, **parameters: object) -> Any:
            assert server.stdin
            assert server.stdout
            print(
                json.dumps({"id": "1", "method": method, "params": parameters}), file=server.stdin, flush=True
            )
            return next(reply for reply in map(json.loads, server.stdout) if "id" in reply).get("result")

        ask("analysis.setAnalysisRoots", included=[str(package)], excluded=[])
        for file in sorted(package.rglob("*.dart")):
            # The server counts in UTF-16 units, so a character outside them becomes two.
            text = re.sub("[\U00010000-\U0010ffff]", "??", file.read_bytes().decode())
            if found := ask("analysis.getNavigation", file=str(file), offset=0, length=len(text)):
                yield file, text, found
        ask("server.shutdown")


def main(dart: str, folder: str, output: str) -> None:
    package = Path(folder).resolve()
    inside: list[tuple[object, ...]] = [("call_path", "call_line", "name", "def_path", "def_line")]
    outside: list[tuple[object, ...]] = [("call_path", "call_line", "name")]
    for file, text, found in navigation(dart, package):
        for region in found["regions"]:
            start, end = region["offset"], region["offset"] + region["length"]
            target, name = found["targets"][region["targets"][0]], text[start:end]
            is_call = CALLED.match(text, end) and text[start - 1] != "@" and name not in ("super", "this")
            if is_call and target["kind"] in CALLABLE_KINDS:
                call = (file.relative_to(package), text.count("\n", 0, start) + 1, name)
                definer = Path(found["files"][target["fileIndex"]])
                if definer.is_relative_to(package):
                    inside.append((*call, definer.relative_to(package), target["startLine"]))
                else:
                    outside.append(call)
    for suffix, rows in ((".tsv", inside), (".outside.tsv", outside)):
        with Path(output + suffix).open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream, delimiter="\t", quoting=csv.QUOTE_NONE, quotechar=None).writerows(rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
