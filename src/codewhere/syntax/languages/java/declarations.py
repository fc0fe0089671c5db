"""Java's packages, imports, types and members."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from codewhere.syntax import links
from codewhere.syntax.extractor import parts
from codewhere.syntax.languages.java.library import IMPLICIT
from codewhere.syntax.links import CALLABLE, FUNCTION, TYPE, UNKNOWN, VALUE, Binding, Definition
from codewhere.syntax.nominal import CONSTRUCTOR, GETTER, DeclaredParameter, NominalExtractor
from codewhere.syntax.outline import ParsedFile
from codewhere.syntax.package_scopes import PackageScopes

FUNCTIONAL = "()"  # An interface's abstract method, which a lambda implements, also has this name.

_CLAUSES = {
    "superclass": links.EXTENDS,
    "extends_interfaces": links.EXTENDS,
    "super_interfaces": links.IMPLEMENTS,
}
_GETTER_NAME = re.compile(r"get([A-Z]\w*)|is[A-Z]\w*")
_MARKERS = ("Serializable", "Cloneable")  # A missing method cannot come from these interfaces.


class JavaDeclarations(NominalExtractor):
    library_types = IMPLICIT
    number_names = ("int", "long", "float", "double")
    boolean_name = "boolean"
    contextual = ("lambda_expression",)

    def __init__(self, parsed: ParsedFile) -> None:
        super().__init__(parsed)
        self.superclasses: dict[int, int] = {}
        self.packages = PackageScopes(self)

    def on_package_declaration(self, node: Node) -> int:
        self.packages.enter("".join(self.text(parts(node)[-1]).split()))
        return UNKNOWN

    def on_import_declaration(self, node: Node) -> int:
        written, *asterisk = parts(node)
        path = "".join(self.text(written).split()).split(".")
        if asterisk:
            self.packages.import_all(path, node)
        elif node.children[1].type == "static":
            self.packages.import_member(path, node)
        else:
            self.packages.import_type(path, node)
        return UNKNOWN

    # Types

    def named_type(self, node: Node) -> int:
        """Returns the class that a type names, without its arguments and with no reference to it."""
        if node.type == "generic_type":
            node = node.named_children[0]
        if node.type in ("scoped_type_identifier", "scoped_identifier"):
            outer = self.within(self.named_type, node.named_children[0])
            return self.member(outer, node.named_children[-1], TYPE)
        if node.type == "annotated_type":
            return self.within(self.named_type, node.named_children[-1])
        name = self.text(node)
        parameter = self.type_parameter(name)
        return self.free_name(name, TYPE) if parameter is None else parameter

    def as_written(self, named: int, node: Node) -> int:
        """Returns the class with the type arguments that the node gives it."""
        return self.with_arguments(named, node.named_children[-1]) if node.type == "generic_type" else named

    def on_type_identifier(self, node: Node) -> int:
        name = self.text(node)
        if name in ("String", "var"):
            return self.string if name == "String" else UNKNOWN
        named = self.named_type(node)
        if self.type_parameter(name) is not None:
            return named
        self.refer(links.REFERENCES, named, node)
        return self.instance(self.as_written(named, node))

    on_scoped_type_identifier = on_generic_type = on_type_identifier

    def on_integral_type(self, node: Node) -> int:
        return self.primitive(self.text(node))

    on_floating_point_type = on_boolean_type = on_integral_type

    def on_array_type(self, node: Node) -> int:
        return self.dimensioned(self.field(node, "element"), node)

    def dimensioned(self, value: int, node: Node) -> int:
        for dimensions in node.children_by_field_name("dimensions"):
            for _ in range(
                min(self.text(dimensions).count("["), 3) if dimensions.type == "dimensions" else 1
            ):
                value = self.array(value)
        return value

    on_wildcard = on_annotated_type = on_catch_type = NominalExtractor.visit_either

    def on_annotation(self, node: Node) -> int:
        name = node.named_children[0]
        if self.text(name) not in IMPLICIT:
            self.refer(links.REFERENCES, self.named_type(name), name)
        self.field(node, "arguments")
        return UNKNOWN

    on_marker_annotation = on_annotation

    def on_element_value_pair(self, node: Node) -> int:
        return self.field(node, "value")

    def _type_parameters(self, node: Node, scope: int) -> tuple[int, ...]:
        bounds = {}
        for parameter in parts(node.child_by_field_name("type_parameters")):
            *_, name = (part for part in parameter.named_children if part.type == "type_identifier")
            last = parameter.named_children[-1]
            bounds[self.text(name)] = parts(last) if last.type == "type_bound" else []
        return self.declare_type_parameters(bounds, scope)

    # Classes

    def on_class_declaration(self, node: Node) -> int:
        name, mark = node.child_by_field_name("name"), self.mark()
        if name is None:
            return self.visit_children(node)
        number, symbol = len(self.scopes), self.class_symbol(node)
        generics = self._type_parameters(node, number)
        bases = [self.builtin("Enum")] if node.type == "enum_declaration" else []
        for clause in node.named_children:
            if clause.type in _CLAUSES:
                bases += self._bases(clause, symbol, number)
            elif clause.type == "permits":
                self.visit(clause)
        self.bind(self.text(name), Binding(self.definition(number), symbol, role=TYPE), self.packages.home())
        scope = self.open_class(name, symbol)
        scope.generics, scope.bases = generics, tuple(bases)
        components = self._components(node)
        self.visit(node.named_children[0] if node.named_children[0].type == "modifiers" else None)
        self.field(node, "body")
        for text, (result, key) in components.items():
            self.supply_method(text, (), result, key)
        if node.type == "enum_declaration":
            self.supply_method("values", (), self.array(self.this()))
            self.supply_method("valueOf", (self.string,), self.this())
        self.close()
        self.release(mark)
        return UNKNOWN

    on_interface_declaration = on_enum_declaration = on_record_declaration = on_class_declaration
    on_annotation_type_declaration = on_class_declaration

    def _bases(self, clause: Node, source: int, owner: int) -> Iterator[int]:
        for base in parts(clause if clause.type == "superclass" else clause.named_children[-1]):
            named = self.named_type(base)
            self.refer(_CLAUSES[clause.type], named, base, source)
            if clause.type == "superclass":
                self.superclasses[owner] = named
            is_marker = self.text(base).endswith(_MARKERS)
            yield self.add(links.Indexed(named)) if is_marker else self.as_written(named, base)

    def _components(self, node: Node) -> dict[str, tuple[int, int]]:
        """Declares a record's fields, and returns the value and the symbol of each."""
        components = {}
        for name, given, is_variadic, _ in self.parameters(node.child_by_field_name("parameters")):
            value = self.array(given) if is_variadic else given
            components[self.text(name)] = value, self.symbol(name)
            self.declare(name, value, role=VALUE)
        return components

    def supply_method(self, name: str, parameters: Sequence[int], result: int, symbol: int = 0) -> None:
        """Gives the current class a method that has no code, unless it has one with as many parameters."""
        for binding in self.scopes[self.scope].bindings.get(name, ()):
            written = self.expressions[binding.value]
            is_method = binding.role == FUNCTION
            if (
                is_method
                and type(written) is Definition
                and self.scopes[written.scope].most == len(parameters)
            ):
                return
        scope = self.open(CALLABLE)
        scope.name, scope.symbol, scope.parameters, scope.result = name, symbol, tuple(parameters), result
        scope.fewest = scope.most = len(parameters)
        self.bind(name, Binding(self.close(), symbol, role=FUNCTION))

    def anonymous_class(self, base: int, body: Node) -> int:
        self.open_class(None).bases = (base,)
        self.visit(body)
        return self.instance(self.close())

    def on_enum_constant(self, node: Node) -> int:
        this = self.this()
        if name := node.child_by_field_name("name"):
            self.declare(name, this, role=VALUE)
        self.field(node, "arguments")
        body = node.child_by_field_name("body")
        return self.anonymous_class(this, body) if body else UNKNOWN

    # Members

    def on_field_declaration(self, node: Node) -> int:
        declared, is_local = UNKNOWN, node.type == "local_variable_declaration"
        for child in node.named_children:
            if child.type != "variable_declarator":
                declared = self.visit(child) or declared
                continue
            name, value = child.named_children[0], self.dimensioned(declared, child)
            if not is_local:
                self.declare(name, value, role=VALUE)
            given = self.visit_as(child.child_by_field_name("value"), value)
            if is_local or self.text(name) in self.variables:  # A field hides a captured variable.
                self.let(self.text(name), value or given)
        return UNKNOWN

    on_constant_declaration = on_local_variable_declaration = on_field_declaration

    def parameters(self, listed: Node | None) -> Iterator[DeclaredParameter]:
        for parameter in parts(listed):
            children = parameter.named_children
            if parameter.type == "identifier":
                yield DeclaredParameter(parameter)
            elif parameter.type == "spread_parameter":
                value = self.either([self.visit(child) for child in children[:-1]])
                yield DeclaredParameter(children[-1].named_children[0], value, is_variadic=True)
            elif name := parameter.child_by_field_name("name"):
                self.visit(children[0] if children[0].type == "modifiers" else None)
                yield DeclaredParameter(name, self.dimensioned(self.field(parameter, "type"), parameter))

    def on_method_declaration(self, node: Node) -> int:
        name, body, mark = node.child_by_field_name("name"), node.child_by_field_name("body"), self.mark()
        if name is None:
            return self.visit_children(node)
        scope = self.open(CALLABLE, name)
        scope.generics = self._type_parameters(node, self.scope)
        self.declare_parameters(scope, self.parameters(node.child_by_field_name("parameters")))
        returns = node.child_by_field_name("type")
        scope.result = self.visit(returns)
        for child in node.named_children:
            if child.type in ("modifiers", "throws"):
                self.visit(child)
        self.visit(body or node.child_by_field_name("value"))
        self.release(mark)
        method = Binding(self.close(), scope.symbol, role=FUNCTION)
        self.bind(scope.name if returns else CONSTRUCTOR, method)
        if not scope.parameters and (getter := _GETTER_NAME.fullmatch(scope.name)):
            stem = getter[1] or scope.name  # Kotlin reads it as a property.
            self.bind(GETTER + stem[0].lower() + stem[1:], Binding(scope.result, scope.symbol, role=VALUE))
        if not body and node.parent and node.parent.type == "interface_body":
            self.bind(FUNCTIONAL, method)
        return UNKNOWN

    on_constructor_declaration = on_compact_constructor_declaration = on_method_declaration
    on_annotation_type_element_declaration = on_method_declaration
