"""Synthetic queries are made from a repository's own text, so their answers are known.

The suites ask only about source code, and mostly for classes. Fitted on them alone, the ranker would
never show a test or a page of the manual, and would not know what to do with a pasted line.
"""

import random
import re
from collections.abc import Iterator

from suites import Case, Target

from codewhere.index import terms
from codewhere.index.snapshot import Snapshot
from codewhere.index.traits import TESTS, Trait, traits_of

PER_KIND = 4
DEFINITIONS = ("function", "method", "constant", "class", "struct", "type")


def synthetic_queries(snapshot: Snapshot, like: Case) -> Iterator[Case]:
    rng = random.Random(like.repository)
    files = sorted((entry for entry in snapshot.entries() if entry.chunk_count), key=lambda entry: entry.path)

    def sample(wanted: int, unwanted: int = 0) -> Iterator:
        traits = ((entry, traits_of(entry.path, entry.language)) for entry in files)
        fitting = [entry for entry, has in traits if (has & wanted or not wanted) and not has & unwanted]
        for entry in rng.sample(fitting, min(PER_KIND, len(fitting))):
            yield like.prefix + entry.path, snapshot.document(entry)

    def case(kind: str, query: str, path: str, line: int) -> Case:
        target = Target(path, line, line)
        fields = {"language": "en", "path_filter": "", "secondary": ()}
        return like._replace(suite="synthetic", id=kind, query=query, relevant=(target,), **fields)

    def named(document, kinds: tuple[str, ...], least_words: int) -> list:
        symbols = [
            s for s in document.symbols if s.kind in kinds and len(_words(s.name).split()) >= least_words
        ]
        return rng.sample(symbols, min(1, len(symbols)))

    for path, document in [*sample(0, TESTS | Trait.PROSE), *sample(0, TESTS | Trait.PROSE)]:
        for symbol in named(document, DEFINITIONS, 2):
            owner = symbol.owner.partition(":")[2]
            forms = [symbol.name] * 4 + [
                f"where is {symbol.name} defined",
                f"{owner}.{symbol.name}".lstrip("."),
            ]
            yield case("name", rng.choice(forms), path, symbol.line)
    for path, document in [*sample(0), *sample(0, TESTS | Trait.PROSE)]:
        lines = [
            at for at, line in enumerate(document.lines, 1) if 6 <= len(re.findall(r"\w{3,}", line)) <= 20
        ]
        for line in rng.sample(lines[15:], min(1, len(lines[15:]))):
            yield case("line", document.lines[line - 1].strip(), path, line)
    for path, document in sample(TESTS):
        for symbol in named(document, ("function", "method"), 4):
            yield case(
                "test",
                rng.choice(["test for ", "tests of ", "test "]) + _words(symbol.name),
                path,
                symbol.line,
            )
    for path, document in sample(Trait.PROSE):
        for symbol in named(document, ("section",), 3):
            yield case(
                "docs",
                rng.choice(["docs on ", "documentation ", ""]) + _words(symbol.name),
                path,
                symbol.line,
            )


def _words(name: str) -> str:
    return " ".join(part for word in terms.identifiers(name) for part in terms.parts(word) if part != "test")
