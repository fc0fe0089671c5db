"""Which files of a repository hold tests, and which tests a set-up or a base class serves."""

import json
from collections import Counter

from codewhere.graph.queries.reader import AMONG, Node, Reader
from codewhere.graph.schema import KEY_BITS, KEY_MASK
from codewhere.index.traits import Trait, traits_of
from codewhere.syntax.detect import role_of
from codewhere.syntax.facts import FUNCTION_KINDS, TYPE_KINDS, SymbolRole

_COUNTS = f"SELECT id >> {KEY_BITS}, count(*) FROM symbols WHERE roles & {int(SymbolRole.TEST)} GROUP BY 1"


class Suites:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        counts = Counter(dict(reader.execute(_COUNTS).fetchall()))
        every = reader.files("1")
        known = {file.family for file in every if counts[file.id >> KEY_BITS]}
        # Each has the number of its tests, or 0 if only its path says that it has any.
        self.sizes = {
            file.path: counts[file.id >> KEY_BITS]
            for file in every
            if counts[file.id >> KEY_BITS] or _looks_like_tests(file, file.family in known)
        }
        self.files = {file.path: file for file in every if file.path in self.sizes}

    def belongs(self, node: Node) -> bool:
        """Whether it is part of a file's tests. A file may also hold the code that it tests."""
        return node.path in self.sizes and node.is_test

    def is_case(self, node: Node) -> bool:
        """Whether it is one test. Where no rule knows the framework, any function may be."""
        is_unmarked = self.sizes.get(node.path) == 0 and node.kind in FUNCTION_KINDS and not node.roles
        return bool(node.roles & SymbolRole.TEST) or is_unmarked

    def is_group(self, node: Node) -> bool:
        """Whether it is a file, a suite, or a class that has or inherits tests."""
        if node.kind not in TYPE_KINDS:
            return node.kind in ("file", "suite")
        types = json.dumps([node.id, *self._reader.related(node.id, upwards=True)])
        query = f"SELECT 1 FROM symbols WHERE owner {AMONG} AND roles & {int(SymbolRole.TEST)} LIMIT 1"
        return bool(self._reader.execute(query, (types,)).fetchall())

    def set_up_by(self, fixture: Node) -> list[Node]:
        """Gives the fixture's class or file, or, if it has no tests, the test files of its folder."""
        if fixture.parent & KEY_MASK or self.sizes.get(fixture.path):
            return list(self._reader.nodes([fixture.parent]).values())
        folder = fixture.path[: fixture.path.rfind("/") + 1]
        return [
            file
            for path, file in self.files.items()
            if path.startswith(folder) and file.family == fixture.family
        ]

    def heirs(self, test: Node) -> list[Node]:
        """Gives the classes that inherit a test."""
        subtypes = self._reader.related(test.owner, upwards=False) if test.owner else []
        return list(self._reader.nodes(subtypes).values()) if subtypes else []


def _looks_like_tests(file: Node, is_known: bool) -> bool:
    """In a language whose tests are known, the other files of a test folder are helpers."""
    traits = traits_of(file.path, file.language)
    by_folder = traits & Trait.TEST_FOLDER and not is_known
    is_named = traits & Trait.TEST and not file.path.endswith("conftest.py")
    return bool(is_named or by_folder) and role_of(file.language) == "code"
