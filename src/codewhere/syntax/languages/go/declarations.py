"""Go's packages, types and functions. A type's node evaluates to a value of that type."""

from tree_sitter import Node

from codewhere.syntax import links
from codewhere.syntax.extractor import parts
from codewhere.syntax.languages.go import modules
from codewhere.syntax.lexical import LexicalExtractor
from codewhere.syntax.links import (
    ALIAS,
    CALLABLE,
    CLASS,
    EXTENDS,
    EXTENSION,
    IMPORTS,
    MODULE,
    REFERENCES,
    UNKNOWN,
    Apply,
    Binding,
    Import,
    Member,
    Space,
    TypeParameter,
)
from codewhere.syntax.outline import ParsedFile

CALL = "()"  # A named function type is called through this member.
BASIC_TYPES = {
    "any", "bool", "byte", "comparable", "complex64", "complex128", "error", "float32", "float64", "int",
    "int8", "int16", "int32", "int64", "rune", "string", "uint", "uint8", "uint16", "uint32", "uint64",
    "uintptr",
}  # fmt: skip
_SAME_AS = {"byte": "uint8", "rune": "int32"}


class GoDeclarations(LexicalExtractor):
    def __init__(self, parsed: ParsedFile) -> None:
        super().__init__(parsed)
        self._extensions: dict[str, int] = {}  # Each receiver's type, as written, has one scope.
        self._interfaces = 0  # This scope offers interfaces to the types that may satisfy them.

    def on_package_clause(self, node: Node) -> int:
        name = self.text(parts(node)[0])
        if name == modules.COMMAND:
            self.scopes[0].shares = modules.COMMAND
        elif name.endswith(modules.EXTERNAL_TESTS):
            self.scopes[0].shares = modules.EXTERNAL_TESTS
        else:
            self.scopes[0].shares = ""
            self.bind(
                name, Binding(self.add(Space("")), flags=ALIAS), self.add_scope(MODULE, modules.IMPORTED)
            )
        return UNKNOWN

    def on_import_spec(self, node: Node) -> int:
        path, alias = self.text(parts(node)[-1])[1:-1], node.child_by_field_name("name")
        package, files = self.add(Import(path)), self.add(Import(f"{path} {modules.IMPORTED}"))
        self.refer(IMPORTS, files, node)
        if alias is None or alias.type == "dot":
            self.scopes[0].wildcards += (package if alias else files,)
        self.let(self.text(alias) if alias else modules.likely_name(path), package)
        return UNKNOWN

    def define(self, name: Node, value: int) -> None:
        """Declares a name of the package, or of the block at hand."""
        if self.scope:
            self.let(self.text(name), value)
        elif self.text(name) != "_":
            self.declare(name, value)

    # Types

    def type_name(self, node: Node) -> int:
        """Returns the declaration that a type's name stands for, with no reference to it."""
        while node.type in ("generic_type", "pointer_type"):
            node = node.named_children[0]
        if node.type == "qualified_type":
            package, name = parts(node)
            return self.member(self.name(package), name)
        return self.name(node)

    def on_type_identifier(self, node: Node) -> int:
        text = self.text(node)
        if text in BASIC_TYPES:
            return (
                UNKNOWN if text == "any" else self.instance(self.add(links.Name(0, _SAME_AS.get(text, text))))
            )
        return self.instance(self.use(node))

    def on_qualified_type(self, node: Node) -> int:
        named = self.type_name(node)
        self.refer(REFERENCES, named, node)
        return self.instance(named)

    def generic_type(self, node: Node) -> int:
        return self.add(Apply(self.type_name(node), self.visit_all(node.named_children[-1])))

    def on_generic_type(self, node: Node) -> int:
        self.refer(REFERENCES, self.type_name(node), node)
        return self.instance(self.generic_type(node))

    on_pointer_type = on_parenthesized_type = on_negated_type = LexicalExtractor.visit_last

    on_type_elem = on_type_constraint = LexicalExtractor.visit_either

    def on_slice_type(self, node: Node) -> int:
        self.field(node, "length")
        return self.builtin("_slice", self.field(node, "element"))

    on_array_type = on_implicit_length_array_type = on_slice_type

    def on_map_type(self, node: Node) -> int:
        return self.builtin("_map", self.field(node, "key"), self.field(node, "value"))

    def on_channel_type(self, node: Node) -> int:
        return self.builtin("_chan", self.field(node, "value"))

    def on_struct_type(self, node: Node) -> int:
        self.open(CLASS)
        self._members(node)
        return self.instance(self.close())

    on_interface_type = on_struct_type

    def _members(self, node: Node) -> None:
        scope = self.scopes[self.scope]
        for member in parts(node.named_children[-1] if node.type == "struct_type" else node):
            if member.type == "method_elem":
                name = member.named_children[0]
                self.declare(name, self.function(member, name))
            elif member.type == "type_elem":
                self._embed(member.named_children[0], self.visit(member))
            elif kind := member.child_by_field_name("type"):
                value, names = self.visit(kind), member.children_by_field_name("name")
                for name in names:
                    self.declare(name, value, role=links.VALUE)
                if (
                    not names
                    and type(named := self.expressions[self._embed(kind, value)]) is not links.Unknown
                ):
                    text = named.name if isinstance(named, links.Name | Member) else self.text(kind)
                    self.bind(text, Binding(value, role=links.VALUE))
        if node.type == "interface_type" and scope.symbol and scope.bindings:
            self._interfaces = self._interfaces or self.add_scope(MODULE, links.INTERFACES)
            rarest = max(scope.bindings, key=len)
            self.bind(rarest, Binding(self.definition(self.scope)), self._interfaces)

    def _embed(self, kind: Node, value: int) -> int:
        scope = self.scopes[self.scope]
        scope.bases += (value,)
        if kind.type not in ("type_identifier", "qualified_type", "generic_type"):
            return UNKNOWN
        named = self.type_name(kind)
        if scope.symbol:
            self.refer(EXTENDS, named, kind, scope.symbol)
        return named

    def _type_parameters(self, listed: Node | None) -> tuple[int, ...]:
        """A bound may name any of them, so all are known before the bounds are read."""
        declared = [
            (TypeParameter(self.scope, self.text(name)), one)
            for one in parts(listed)
            for name in one.children_by_field_name("name")
        ]
        numbers = tuple(self.add(parameter) for parameter, _ in declared)
        for number, (parameter, _) in zip(numbers, declared, strict=True):
            self.let(parameter.name, number)
        for number, (parameter, one) in zip(numbers, declared, strict=True):
            self.expressions[number] = TypeParameter(self.scope, parameter.name, self.field(one, "type"))
        return numbers

    def on_type_spec(self, node: Node) -> int:
        name, *_, kind = parts(node)
        listed = node.child_by_field_name("type_parameters")
        is_alias = node.type == "type_alias"
        self.define(name, self.definition(len(self.scopes)))
        scope, mark = self.open(links.SYNONYM if is_alias else CLASS, name), self.mark()
        scope.generics = self._type_parameters(listed)
        if is_alias:
            scope.result = self.visit(kind)
        elif kind.type in ("struct_type", "interface_type"):
            self._members(kind)
        elif kind.type == "function_type":
            self.bind(CALL, Binding(self.visit(kind), role=links.VALUE))
        else:
            scope.bases = (self.visit(kind),)
        self.release(mark)
        definition = self.close()
        if scope.symbol and not is_alias and kind.type != "interface_type":
            self.refer(links.IMPLEMENTS, definition, name, scope.symbol)
        return UNKNOWN

    on_type_alias = on_type_spec

    # Functions

    def function(self, node: Node, name: Node | None = None) -> int:
        scope, mark = self.open(CALLABLE, name), self.mark()
        scope.generics = self._type_parameters(node.child_by_field_name("type_parameters"))
        named: list[tuple[Node, int]] = []
        self._parameters(node.child_by_field_name("receiver"), named)
        scope.parameters = self._parameters(node.child_by_field_name("parameters"), named)
        result = node.child_by_field_name("result")
        if result and result.type == "parameter_list":
            results = self._parameters(result, named)
            scope.result = results[0] if len(results) == 1 else self.group(results)
        else:
            scope.result = self.visit(result)
        for parameter, value in named:  # A name must not hide a package in `func(url string, base *url.URL)`.
            self.let(self.text(parameter), value)
        self.field(node, "body")
        self.release(mark)
        return self.close()

    on_func_literal = on_function_type = function

    def _parameters(self, listed: Node | None, named: list[tuple[Node, int]]) -> tuple[int, ...]:
        values: list[int] = []
        for parameter in parts(listed):
            value = self.field(parameter, "type")
            if parameter.type == "variadic_parameter_declaration":
                value = self.builtin("_slice", value)
            names = parameter.children_by_field_name("name")
            named += [(name, value) for name in names]
            values += [value] * (len(names) or 1)
        return tuple(values)

    def on_function_declaration(self, node: Node) -> int:
        name = parts(node)[0]
        self.define(name, self.function(node, name))
        return UNKNOWN

    def on_method_declaration(self, node: Node) -> int:
        receiver, name, *_ = parts(node)
        kind = parts(parts(receiver)[0])[-1]
        while kind.type in ("pointer_type", "parenthesized_type"):
            kind = kind.named_children[0]
        outer, mark, is_generic = self.scope, self.mark(), kind.type == "generic_type"
        extension = self._extensions.setdefault(self.text(kind), len(self.scopes))
        for position, parameter in enumerate(parts(kind.named_children[-1]) if is_generic else ()):
            self.let(self.text(parameter), self.add(TypeParameter(extension, str(position))))
        if extension == len(self.scopes):
            scope = self.open(EXTENSION)
            scope.name = self.text(kind.named_children[0] if is_generic else kind)
            scope.subject = self.generic_type(kind) if is_generic else self.name(kind)
        self.scope = extension
        self.declare(name, self.function(node, name))
        self.scope = outer
        self.release(mark)
        return UNKNOWN
