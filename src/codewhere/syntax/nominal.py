"""The base for languages such as Java and C#: classes in packages, with generics, overloads and lambdas."""

from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

from tree_sitter import Node

from codewhere.syntax import links
from codewhere.syntax.extractor import MAX_SCOPES
from codewhere.syntax.lexical import LexicalExtractor, parts
from codewhere.syntax.link_rules import Files, ImportTarget
from codewhere.syntax.links import (
    ANY,
    CALLABLE,
    CLASS,
    REFERENCES,
    TYPE,
    UNKNOWN,
    Binding,
    Member,
    Name,
    Scope,
)
from codewhere.syntax.outline import ParsedFile

CONSTRUCTOR = "<init>"

_TESTS = frozenset(("==", "!=", "<", ">", "<=", ">=", "&&", "||"))


def locate_primitive(files: Files, path: str, specifier: str) -> ImportTarget:
    """Packages are spaces, so only the types that the language itself names are imported."""
    return ImportTarget("outside", specifier)


def by_name(packages: Mapping[str, str]) -> dict[str, str]:
    return {name: package for package, names in packages.items() for name in names.split()}


class NominalExtractor(LexicalExtractor):
    """The file's own scope holds the library's types that need no import, so everything else hides them."""

    library_types: ClassVar[Mapping[str, str]]  # the package of each
    numbers: ClassVar[tuple[str, ...]]  # from `int` to the widest
    truth: ClassVar[str]
    contextual: ClassVar[tuple[str, ...]]  # the expressions that take their type from where they stand

    def __init__(self, parsed: ParsedFile) -> None:
        super().__init__(parsed)
        self.is_prelude = not parsed.symbols  # it has no outline
        self.package = ""
        self.expected = UNKNOWN  # of the contextual expression that is visited next
        self.string = self.builtin("String")
        self.boolean = self.primitive(self.truth)
        self._numbers_by_width = [self.primitive(name) for name in self.numbers]
        self.integer = self._numbers_by_width[0]

    # Names

    def global_name(self, name: str, role: links.Roles) -> int:
        """What a name that is no variable stands for. Lookups from one class share their expression."""
        number = self.scope
        for _ in range(MAX_SCOPES):
            scope = self.scopes[number]
            if scope.kind < CALLABLE or scope.bindings:
                break
            number = scope.parent
        if name in self.library_types and name not in self.scopes[0].bindings:
            value = self.add(Member(self.add(links.Space(self.library_types[name])), name))
            self.bind(name, Binding(value, flags=links.ALIAS | links.PRIVATE, role=TYPE), 0)
        return self.add(Name(number, name, role))

    def use(self, node: Node, kind: links.ReferenceKind = REFERENCES, role: links.Roles = ANY) -> int:
        name = self.text(node)
        value = self.variables.get(name)
        if value is None:
            value = self.global_name(name, role)
            self.refer(kind, value, node)
        return value

    def receiver_named(self, node: Node) -> int:
        """An undeclared name is a library's class only if it looks like one. A field may hold anything."""
        name, value = self.text(node), self.use(node, links.QUALIFIES, links.VALUE | TYPE)
        return value if name in self.variables or name[:1].isupper() else self.add(links.Indexed(value))

    def this(self) -> int:
        owner = self.enclosing(CLASS)
        return owner and self.instance(self.add(links.Definition(owner)))

    def inherited(self) -> int:
        owner = self.enclosing(CLASS)
        return owner and self.add(links.Super(owner))

    # Types

    def primitive(self, name: str) -> int:
        return self.instance(self.add(links.Import(name)))

    def array(self, element: int) -> int:
        return self.builtin("Array", element)

    def type_parameter(self, name: str) -> int | None:
        return self.variables.get("<" + name)

    def declare_type_parameters(self, bounds: Mapping[str, Sequence[Node]], scope: int) -> tuple[int, ...]:
        """They last until `release`. In its own bound, a parameter is unknown."""
        for name in bounds:
            self.let("<" + name, UNKNOWN)
        declared = []
        for name, nodes in bounds.items():
            bound = self.either([self.value_of_type(node) for node in nodes])
            declared.append(self.add(links.TypeParameter(scope, name, bound)))
            self.let("<" + name, declared[-1])
        return tuple(declared)

    def value_of_type(self, node: Node | None) -> int:
        return self.visit(node)

    def applied(self, generic: int, listed: Node | None) -> int:
        arguments = tuple([self.value_of_type(one) for one in parts(listed)])
        return self.add(links.Apply(generic, arguments)) if generic and any(arguments) else generic

    def class_symbol(self, declaration: Node) -> int:
        """By its node, as a constructor on the same line has the same name."""
        index = self.parsed.symbol_of_node.get(declaration.id)
        return 0 if index is None else self._keys[index]

    def open_class(self, name: Node | None, symbol: int = 0) -> Scope:
        is_top = self.scopes[self.scope].kind == links.MODULE
        scope = self.open(CLASS)
        scope.name, scope.symbol = self.text(name) if name else "", symbol
        if self.is_prelude:  # externals are named after it
            outer = self.package if is_top else self.scopes[scope.parent].name
            scope.name = f"{outer}.{scope.name}" if outer else scope.name
        return scope

    # Functions

    def declare_parameters(self, scope: Scope, parameters: Iterable[tuple[Node, int, bool]]) -> None:
        """From each one's name, its value, and whether it takes all remaining arguments."""
        scope.most = 0
        for name, value, is_variadic in parameters:
            self.let(self.text(name), self.array(value) if is_variadic else value)
            scope.parameters += (value,)
            scope.fewest += not is_variadic
            scope.most = links.MANY if is_variadic else scope.fewest

    def anonymous_function(self, parameters: Sequence[tuple[Node, int]], body: Node | None) -> int:
        """A parameter with no type has that of the interface or delegate which is expected here."""
        expected, mark = self.take_expected(), self.mark()
        scope = self.open(CALLABLE)
        scope.fewest = scope.most = len(parameters)
        for position, (name, value) in enumerate(parameters):
            self.let(self.text(name), value or (expected and self.add(links.Parameter(expected, position))))
        scope.result = self.visit(body) or scope.result
        self.release(mark)
        return self.close()

    def take_expected(self) -> int:
        expected, self.expected = self.expected, UNKNOWN
        return expected

    def visit_as(self, node: Node | None, expected: int) -> int:
        self.expected = expected if node and node.type in self.contextual else UNKNOWN
        value = self.visit(node)
        self.expected = UNKNOWN
        return value

    def on_return_statement(self, node: Node) -> int:
        scope = self.scopes[self.enclosing(CALLABLE)]
        for child in parts(node):
            value = self.visit_as(child, scope.result)
            if scope.kind == CALLABLE and not scope.name:
                scope.result = scope.result or value
        return UNKNOWN

    def invoke(self, callee: int, arguments: Sequence[Node], at: Node, unplaced: int = links.MANY) -> int:
        """A call. Lambdas are read last, as the other arguments choose the overload that types them.

        From the position `unplaced` on, arguments are given by name.
        """
        contextual = self.contextual
        values = [UNKNOWN if one.type in contextual else self.visit(one) for one in arguments]
        if unplaced < len(values):
            values[unplaced:] = [UNKNOWN] * (len(values) - unplaced)
        for position, one in enumerate(arguments):
            if one.type in contextual:
                is_placed = callee and position < min(unplaced, MAX_SCOPES)
                call = self.add(links.Call(callee, tuple(values))) if is_placed else UNKNOWN
                value = self.visit_as(one, call and self.add(links.Expected(call, position)))
                values[position] = value if is_placed else UNKNOWN
        return self.call(callee, values, at)

    # Expressions

    def on_block(self, node: Node) -> int:
        self.visit_block(node)
        return UNKNOWN

    def on_parenthesized_expression(self, node: Node) -> int:
        return self.either([self.visit(child) for child in node.named_children])

    def on_binary_expression(self, node: Node) -> int:
        left, right = self.field(node, "left"), self.field(node, "right")
        sign = node.child_by_field_name("operator")
        operator, widths = sign.type if sign else "", self._numbers_by_width
        if operator in _TESTS:
            return self.boolean
        if operator == "??":
            return self.either((left, right))
        if operator == "+" and self.string in (left, right):
            return self.string
        if operator.startswith(("<<", ">>")):
            return left
        if left in widths and right in widths:
            return widths[max(widths.index(left), widths.index(right))]
        return left and right and self.either((left, right))

    def on_assignment_expression(self, node: Node) -> int:
        left = self.field(node, "left")
        self.visit_as(node.child_by_field_name("right"), left)
        return left

    def on_cast_expression(self, node: Node) -> int:
        value = self.value_of_type(node.child_by_field_name("type"))
        self.visit_as(node.child_by_field_name("value"), value)
        return value

    def on_conditional_expression(self, node: Node) -> int:
        self.field(node, "condition")
        return self.either((self.field(node, "consequence"), self.field(node, "alternative")))

    def on_string_literal(self, node: Node) -> int:
        return self.string
