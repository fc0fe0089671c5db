"""Java's annotation processors read a class's annotations and fields, and add members to it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, cast

from codewhere.frameworks.calls import Call, Site
from codewhere.frameworks.code_file import CodeFile, FileView
from codewhere.syntax.facts import Symbol
from codewhere.syntax.links import CALLABLE, CLASS, TYPE, UNKNOWN, VALUE, Binding

if TYPE_CHECKING:
    from tree_sitter import Node

    from codewhere.syntax.languages.java.declarations import JavaDeclarations

_CLASSES = ("class_declaration", "enum_declaration", "record_declaration")
_METHODS = ("method_declaration", "constructor_declaration", "compact_constructor_declaration")


@dataclass(frozen=True)
class Declared(Site):
    """A class, a method, a field or a parameter, as it is written."""

    name_node: Node

    @classmethod
    def classes(cls, annotations: Iterator[Call]) -> list[Declared]:
        """Lists the classes that have these annotations, on themselves or on a member."""
        found: dict[int, Declared] = {}
        for annotation in annotations:
            node = annotation.node.parent if annotation.is_decorator else None
            while node and node.type not in _CLASSES:
                node = node.parent
            if node and (name := node.child_by_field_name("name")):
                found[node.id] = cls(annotation.reader, node, name)
        return list(found.values())

    @property
    def name(self) -> str:
        return self.reader.parsed.text(self.name_node)

    @property
    def type_name(self) -> str:
        written = self.node.child_by_field_name("type")
        return self.reader.parsed.text(written) if written else ""

    @cached_property
    def _modifiers(self) -> list[Node]:
        return [one for child in self.node.children if child.type == "modifiers" for one in child.children]

    def has(self, modifier: str) -> bool:
        return any(node.type == modifier for node in self._modifiers)

    @cached_property
    def annotations(self) -> dict[str, Call]:
        calls = (Call(self.reader, node) for node in self._modifiers if self.reader.is_call(node))
        return {call.name: call for call in calls}

    @property
    def is_initialised(self) -> bool:
        return bool(self.name_node.parent and self.name_node.parent.child_by_field_name("value"))

    @property
    def parameters(self) -> list[Declared]:
        listed = self.node.child_by_field_name("parameters")
        return self._named(listed.named_children if listed else [])

    @cached_property
    def fields(self) -> list[Declared]:
        """A record's components are among them."""
        return self.parameters + [
            Declared(self.reader, node, declarator.named_children[0])
            for node in self._members
            for declarator in node.children_by_field_name("declarator")
        ]

    @cached_property
    def methods(self) -> list[Declared]:
        """Constructors are among them."""
        return self._named([node for node in self._members if node.type in _METHODS])

    @cached_property
    def _members(self) -> list[Node]:
        body = self.node.child_by_field_name("body")
        members = body.named_children if body else []
        return (
            members[-1].named_children
            if members and members[-1].type == "enum_body_declarations"
            else members
        )

    def _named(self, nodes: Sequence[Node]) -> list[Declared]:
        return [
            Declared(self.reader, one, name) for one in nodes if (name := one.child_by_field_name("name"))
        ]


def member_symbols(file: FileView, owner: Symbol) -> dict[str, Symbol]:
    """Gives a class's members by name. A field comes before a method."""
    symbols = file.symbols
    members = [one for one in symbols if one.parent >= 0 and symbols[one.parent] is owner]
    return {one.name: one for one in sorted(members, key=lambda one: one.kind != "method")}


class JavaClass:
    """A class's scope after the walk. Values are the numbers of expressions, and symbols are keys."""

    def __init__(self, file: CodeFile, number: int) -> None:
        self._file, self._number = file, number
        self._extractor = file.extractor
        self.scope = self._extractor.scopes[number]
        self.instance = self._extractor.instance_of(number)
        self.self_type = self._extractor.self_type(number)

    @classmethod
    def of(cls, file: CodeFile, symbol: Symbol) -> JavaClass | None:
        key, scopes = file.key(symbol), enumerate(file.extractor.scopes)
        return next((cls(file, n) for n, scope in scopes if (scope.kind, scope.symbol) == (CLASS, key)), None)

    def field(self, name: str) -> Binding:
        return next((one for one in self.scope.bindings.get(name, ()) if one.role == VALUE), Binding(UNKNOWN))

    def signature(self, method: Declared) -> tuple[Sequence[int], int]:
        """Gives the parameters and the result of a method or a constructor that is written out."""
        key = self._extractor.symbol(method.name_node)
        for scope in self._extractor.scopes:
            if (scope.kind, scope.symbol) == (CALLABLE, key):
                return scope.parameters, scope.result or self.instance
        return (), UNKNOWN

    def add_field(self, name: str, value: int, symbol: int) -> None:
        self._extractor.bind(name, Binding(value, symbol, role=VALUE), self._number)

    def add_method(self, name: str, parameters: Sequence[int], result: int, symbol: int = 0) -> None:
        """A method that is written out, with as many parameters, stays the only one."""
        self._extractor.scope = self._number
        cast("JavaDeclarations", self._extractor).supply_method(name, parameters, result, symbol)

    def inner_class(self, name: str, symbol: int) -> JavaClass:
        """Gives the class of this name inside this one, and adds it unless it is written out."""
        extractor = self._extractor
        for number, scope in enumerate(extractor.scopes):
            if (scope.kind, scope.parent, scope.name) == (CLASS, self._number, name):
                return JavaClass(self._file, number)
        extractor.scope = self._number
        inner = JavaClass(self._file, extractor.add_scope(CLASS))
        inner.scope.name, inner.scope.symbol = name, symbol
        extractor.bind(name, Binding(extractor.definition(inner._number), symbol, role=TYPE))
        return inner
