"""One repository's definitions, and how they nest and inherit, inside one read transaction."""

import json
import sqlite3
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from codewhere.graph.schema import EDGE_TYPES, KEY_BITS, KEY_MASK
from codewhere.index import traits
from codewhere.syntax.facts import FUNCTION_KINDS, TEST_ROLES, TITLED_KINDS, VALUE_KINDS
from codewhere.syntax.folders import FOLDERS

CALLS, IMPORTS, EXTENDS, IMPLEMENTS, REFERENCES = map(
    EDGE_TYPES.index, ("CALLS", "IMPORTS", "EXTENDS", "IMPLEMENTS", "REFERENCES")
)
HANDLES, REQUESTS = map(EDGE_TYPES.index, ("HANDLES", "REQUESTS"))
# Other languages name a constructor after its class.
CONSTRUCTORS = ("__init__", "__new__", "constructor", "__construct")
FAMILY_CONSTRUCTORS = {"ruby": "initialize"}  # In other languages these are ordinary names.
# These repeat the name of something that is defined elsewhere.
ECHO_KINDS = ("prototype", "impl", "extension")
TOP_LEVEL = "(top level)"  # A file is called this as a caller.

is_test_file = lru_cache(maxsize=16384)(traits.is_test)


class Node(NamedTuple):
    """A definition, or a file, which also stands for the code at its top level."""

    id: int
    name: str
    qualified_name: str
    kind: str
    line: int
    first_line: int
    last_line: int
    parent: int
    owner: int | None
    path: str
    language: str
    family: str
    roles: int = 0  # Members of `SymbolRole` are joined with `|`.

    @property
    def is_test(self) -> bool:
        """Whether it exists for tests, or lies in a test file or a module of tests beside the code."""
        return (
            bool(self.roles & TEST_ROLES)
            or is_test_file(self.path, self.language)
            or self.qualified_name.startswith("tests.")
        )

    @property
    def is_member(self) -> bool:
        return self.owner is not None or self.kind == "method"

    @property
    def is_constructor(self) -> bool:
        named_after_class = self.qualified_name.split(".")[-2:] == [self.name, self.name]
        is_named_so = self.name in CONSTRUCTORS or self.name == FAMILY_CONSTRUCTORS.get(self.family)
        return self.owner is not None and (is_named_so or named_after_class)

    @property
    def title(self) -> str:
        if self.kind == "file":
            return TOP_LEVEL
        return self.name if self.kind in TITLED_KINDS else self.qualified_name

    @property
    def order(self) -> tuple[bool, str, int, str]:
        """Ids depend on the order of past edits, so nothing that users see is sorted by them."""
        return self.is_test, self.path, self.line, self.qualified_name


_SYMBOLS = f"""
SELECT s.id, name, qualified_name, kind, line, first_line, last_line, parent, owner, path, language, family,
roles FROM symbols AS s CROSS JOIN files ON files.id = s.id >> {KEY_BITS} WHERE
"""
_FILES = f"""
SELECT id << {KEY_BITS}, path, path, 'file', 1, 1, 1, 0, NULL, path, language, family, 0 FROM files WHERE
"""
AMONG = "IN (SELECT value FROM json_each(?))"


class Reader:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.execute = connection.execute
        self._related: dict[tuple[int, bool], list[int]] = {}
        self._named: dict[str, list[Node]] = {}

    def symbols(self, condition: str, *values: object) -> list[Node]:
        return list(map(Node._make, self.execute(f"{_SYMBOLS} {condition}", values)))

    def files(self, condition: str, *values: object) -> list[Node]:
        return list(map(Node._make, self.execute(f"{_FILES} {condition}", values)))

    def nodes(self, ids: Iterable[int]) -> dict[int, Node]:
        wanted = set(ids)
        found = self.symbols(f"s.id {AMONG}", json.dumps(list(wanted)))
        if files := [each >> KEY_BITS for each in wanted if not each & KEY_MASK]:
            found += self.files(f"id {AMONG}", json.dumps(files))
        return {node.id: node for node in found}

    def file(self, path: str) -> Node | None:
        return next(iter(self.files("path = ?", path)), None)

    def paths(self) -> list[str]:
        return [path for (path,) in self.execute("SELECT path FROM files ORDER BY path")]

    def named(self, name: str) -> list[Node]:
        """The definitions that code can refer to by this name, which a title is not."""
        if name not in self._named:
            found = self.symbols("name = ?", name)
            self._named[name] = [node for node in found if node.kind not in TITLED_KINDS]
        return self._named[name]

    def in_file_of(self, node: Node) -> list[Node]:
        return self.symbols("s.id BETWEEN ? AND ?", node.id & ~KEY_MASK, node.id | KEY_MASK)

    def inside(self, node: Node) -> list[Node]:
        """What is nested in it, and its members wherever they are declared."""
        if node.kind == "file":
            return self.in_file_of(node)
        nested = self.symbols(
            "s.id BETWEEN ? AND ? AND line BETWEEN ? AND ? AND substr(qualified_name, 1, ?) = ?",
            *(node.id & ~KEY_MASK, node.id | KEY_MASK, node.first_line, node.last_line),
            *(len(node.qualified_name) + 1, node.qualified_name + "."),
        )
        return list(dict.fromkeys([*nested, *self.symbols("owner = ?", node.id)]))

    def enclosing_function(self, node: Node) -> Node | None:
        parents = self.symbols("s.id = ?", node.parent) if node.parent & KEY_MASK else []
        return next((parent for parent in parents if parent.kind in FUNCTION_KINDS), None)

    def direct(self, type_id: int, *, upwards: bool) -> list[int]:
        """A type's own supertypes or subtypes."""
        wanted, given = ("supertype", "subtype") if upwards else ("subtype", "supertype")
        query = f"SELECT DISTINCT {wanted} FROM hierarchy WHERE {given} = ?"
        return [row[0] for row in self.execute(query, (type_id,))]

    def related(self, type_id: int, *, upwards: bool) -> list[int]:
        """All of a type's supertypes or subtypes."""
        if (type_id, upwards) not in self._related:
            wanted, given = ("supertype", "subtype") if upwards else ("subtype", "supertype")
            rows = self.execute(
                f"WITH RECURSIVE kin(id) AS (SELECT ?1 UNION SELECT {wanted} FROM kin"
                f" JOIN hierarchy ON {given} = id) SELECT id FROM kin WHERE id != ?1",
                (type_id,),
            )
            self._related[type_id, upwards] = [row[0] for row in rows]
        return self._related[type_id, upwards]

    def counterparts(self, member: Node, *, upwards: bool) -> list[Node]:
        """The members that this one overrides, or those that override it.

        A function overrides the fields that hold it, since a call through one of them may run it.
        """
        stored = (
            self.direct(member.id, upwards=upwards) if member.kind in (*FUNCTION_KINDS, *VALUE_KINDS) else []
        )
        found = sorted(self.nodes(stored).values(), key=lambda node: node.order) if stored else []
        if member.owner is None or member.is_constructor:
            return found
        types = set(self.related(member.owner, upwards=upwards))
        return (
            found + [other for other in self.named(member.name) if other.owner in types] if types else found
        )

    def constructors(self, type_id: int) -> list[Node]:
        """A type's own constructors, or else those that it inherits."""
        for each in (type_id, *self.related(type_id, upwards=True)):
            if found := [member for member in self.symbols("owner = ?", each) if member.is_constructor]:
                return found
        return []

    def candidates(self, name: str, family: str, has_receiver: bool) -> list[Node]:
        """What a call with no known target may mean."""
        return [
            node
            for node in self.named(name)
            if node.family == family and (has_receiver or not node.is_member) and self.answers_to_name(node)
        ]

    def answers_to_name(self, node: Node) -> bool:
        """Whether a call that has only the name in common could mean it."""
        if node.kind in (*ECHO_KINDS, "file") or node.is_constructor:
            return False
        return node.is_member or not is_resolved(node.language) or not self.enclosing_function(node)


@cache
def is_resolved(language: str) -> bool:
    """Whether the language has scope and module rules, and not just calls by name."""
    return (FOLDERS / language / "links.py").is_file()


def is_linked(language: str) -> bool:
    """Whether the graph has the language's calls at all."""
    return is_resolved(language) or (FOLDERS / language / "calls.scm").is_file()
