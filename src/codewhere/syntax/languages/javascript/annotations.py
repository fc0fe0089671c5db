"""TypeScript's types as expressions. A type's node evaluates to a value of that type."""

from tree_sitter import Node

from codewhere.syntax import links
from codewhere.syntax.extractor import FactExtractor, parts
from codewhere.syntax.links import (
    BLOCK,
    CLASS,
    DECLARED,
    EXTENDS,
    QUALIFIES,
    REFERENCES,
    TYPE,
    UNKNOWN,
    Binding,
    Call,
    TypeParameter,
    Unwrap,
)

CALL, INDEX, AWAITED = "()", "[]", "awaited"  # The language calls these members implicitly.

# Each is its first argument, as far as members go.
_TRANSPARENT = {"Partial", "Required", "Readonly", "NonNullable", "Omit", "Pick", "Exclude", "NoInfer"}


class ScriptTypes(FactExtractor):
    on_type_annotation = on_parenthesized_type = on_readonly_type = FactExtractor.visit_sequence
    on_optional_type = on_constraint = on_default_type = on_type_query = FactExtractor.visit_sequence
    on_opting_type_annotation = on_omitting_type_annotation = FactExtractor.visit_sequence

    def on_type_identifier(self, node: Node) -> int:
        return self.instance(self.named_type(node, REFERENCES))

    on_nested_type_identifier = on_type_identifier

    def named_type(self, node: Node, kind: links.ReferenceKind, source: int = 0) -> int:
        """Returns the type that a name or a dotted name stands for, with a reference to it."""
        if node.type in ("type_identifier", "identifier"):
            value = self.name(node, TYPE)
        else:
            holder, name = node.named_children[0], node.named_children[-1]
            value = self.member(self.within(self.named_type, holder, QUALIFIES), name, TYPE)
        if type(self.expressions[value]) is not TypeParameter:
            self.refer(kind, value, node, source)
        return value

    def on_generic_type(self, node: Node) -> int:
        name = node.named_children[0]
        arguments = self.visit_all(node.named_children[-1])
        text = self.text(name)
        if text in _TRANSPARENT:
            return arguments[0]
        if text == "ReturnType":
            return self.add(Call(arguments[0], spread=True))
        if text == "InstanceType":
            return self.instance(arguments[0])
        if text == "Awaited":
            return self.add(Unwrap(arguments[0], AWAITED))
        if text == "Record":
            return self._table_of(arguments[-1])
        return self.instance(self.applied(self.named_type(name, REFERENCES), arguments))

    def base(self, node: Node, kind: links.ReferenceKind, source: int) -> int:
        if node.type == "generic_type":
            arguments = self.visit_all(node.named_children[-1])
            if self.text(node.named_children[0]) in _TRANSPARENT:
                return arguments[0]
            return self.applied(self.named_type(node.named_children[0], kind, source), arguments)
        return self.named_type(node, kind, source) if "identifier" in node.type else self.visit(node)

    def on_predefined_type(self, node: Node) -> int:
        return self.builtin("String") if self.text(node) == "string" else UNKNOWN

    on_union_type = on_intersection_type = FactExtractor.visit_either

    def on_conditional_type(self, node: Node) -> int:
        return self.either(self.visit_all(node)[2:])

    def on_array_type(self, node: Node) -> int:
        return self.builtin("Array", self.visit_sequence(node))

    def on_tuple_type(self, node: Node) -> int:
        items = (child.child_by_field_name("type") or child for child in parts(node))
        return self.add(links.Group(tuple(map(self.visit, items))))

    def on_this_type(self, node: Node) -> int:
        return self.self_type(self.enclosing(CLASS))

    def on_lookup_type(self, node: Node) -> int:
        holder, key = parts(node)
        value, text = self.visit(holder), self.text(key)
        self.visit(key)
        if not value:
            return UNKNOWN
        return self.add(links.Member(value, text[1:-1]) if text[0] in "'\"" else links.Item(value))

    def type_parameters(self, declaration: Node) -> tuple[int, ...]:
        """Binds a declaration's type parameters in the current scope."""
        parameters = []
        for child in parts(declaration.child_by_field_name("type_parameters")):
            name = self.text(child.child_by_field_name("name") or child)
            constraint, default = child.child_by_field_name("constraint"), child.child_by_field_name("value")
            bound = self.first(self.visit(constraint), self.visit(default))
            parameters.append(self.add(TypeParameter(self.scope, name, bound)))
            self.bind(name, Binding(parameters[-1], role=TYPE))
        return tuple(parameters)

    def open_type(self, kind: links.ScopeKind, declaration: Node, name: Node | None) -> links.Scope:
        """Enters a type, inside a block for its type parameters. `close_type` leaves both."""
        self.open(BLOCK)
        generics = self.type_parameters(declaration)
        scope = self.open(kind, name)
        scope.generics = generics
        return scope

    def close_type(self) -> int:
        value = self.close()
        self.close()
        return value

    def on_type_alias_declaration(self, node: Node) -> int:
        name = node.named_children[0]
        scope = self.open_type(links.SYNONYM, node, name)
        scope.result = self.field(node, "value")
        self.declare(name, self.close_type(), role=TYPE)
        return UNKNOWN

    def on_interface_declaration(self, node: Node) -> int:
        name = node.named_children[0]
        scope = self.open_type(CLASS, node, name)
        for child in node.named_children:
            if child.type == "extends_type_clause":
                scope.bases = tuple(self.base(base, EXTENDS, scope.symbol) for base in parts(child))
        self.field(node, "body")
        # The prelude's interfaces stand for classes too.
        self.declare(name, self.close_type(), role=TYPE if self.parsed.symbols else links.ANY)
        return UNKNOWN

    def on_object_type(self, node: Node) -> int:
        self.open(CLASS)
        self.visit_children(node)
        return self.instance(self.close())

    def on_property_signature(self, node: Node) -> int:
        if name := node.child_by_field_name("name"):
            self.declare(name, self.field(node, "type"), DECLARED)
        return UNKNOWN

    def on_index_signature(self, node: Node) -> int:
        self._bind_index(self.field(node, "type"))
        return UNKNOWN

    def _table_of(self, value: int) -> int:
        if not value:
            return UNKNOWN
        self.open(CLASS)
        self._bind_index(value)
        return self.instance(self.close())

    def _bind_index(self, value: int) -> None:
        self.bind(INDEX, Binding(self.function_type((), value)))
