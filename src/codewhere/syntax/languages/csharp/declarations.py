"""C#'s types and their members."""

from collections.abc import Iterator

from tree_sitter import Node

from codewhere.syntax import links
from codewhere.syntax.extractor import parts
from codewhere.syntax.languages.csharp.names import CSharpNames
from codewhere.syntax.links import CALLABLE, CLASS, FUNCTION, TYPE, UNKNOWN, VALUE, Binding
from codewhere.syntax.nominal import CONSTRUCTOR, DeclaredParameter

CURRENT, INDEXER, CONVERTER, INVOKE = "get Current", "this[]", "implicit operator", "Invoke"

_DELEGATES = ("Func", "Action", "Predicate", "Handler", "Callback", "Delegate", "Factory")
_BODIES = ("block", "arrow_expression_clause", "constructor_initializer", "attribute_list")


class CSharpDeclarations(CSharpNames):
    def _modifiers(self, node: Node) -> list[str]:
        return [self.text(child) for child in node.named_children if child.type == "modifier"]

    def _type_parameters(self, node: Node, scope: int) -> tuple[int, ...]:
        bounds: dict[str, list[Node]] = {}
        for child in node.named_children:
            kind = child.type
            if kind == "type_parameter_list":
                bounds = {self.text(one.named_children[-1]): [] for one in parts(child)}
            elif kind == "type_parameter_constraints_clause":
                name, *constraints = parts(child)
                types = (one.child_by_field_name("type") for one in constraints)
                bounds.get(self.text(name), []).extend(filter(None, types))
        return self.declare_type_parameters(bounds, scope)

    # Types

    def on_class_declaration(self, node: Node) -> int:
        name, mark = node.child_by_field_name("name"), self.mark()
        if name is None:
            return self.visit_children(node)
        number, symbol, outer = len(self.scopes), self.class_symbol(node), self.package
        scope = self.open_class(name, symbol)
        scope.generics = self._type_parameters(node, number)
        # A class of the prelude stands for those of its name with any count of parameters.
        is_counted = scope.generics and (not self.is_prelude or node.type == "delegate_declaration")
        key = self.text(name) + (f"`{len(scope.generics)}" if is_counted else "")
        is_top = self.scopes[scope.parent].kind == links.MODULE
        self.bind(
            key,
            Binding(self.definition(number), symbol, role=TYPE),
            0 if self.is_prelude and is_top else scope.parent,
        )
        self.package = f"{outer}.{key}" if outer else key
        scope.shares = self.package if "partial" in self._modifiers(node) else None
        for child in node.named_children:
            if child.type == "base_list":
                self._bases(child, node)
            elif child.type == "parameter_list":
                self._primary_constructor(child, node)
            elif child.type in ("attribute_list", "declaration_list", "enum_member_declaration_list"):
                self.visit(child)
        self.scope, self.package = scope.parent, outer
        self.release(mark)
        return UNKNOWN

    on_struct_declaration = on_interface_declaration = on_record_declaration = on_class_declaration
    on_enum_declaration = on_delegate_declaration = on_class_declaration

    def _bases(self, listed: Node, declaration: Node) -> None:
        """Only the first can be a class. It is taken to be one unless it is named like `IName`."""
        number, scope = self.scope, self.scopes[self.scope]
        for position, base in enumerate(parts(listed)):
            if base.type == "primary_constructor_base_type":
                self.visit(base.named_children[-1])
                base = base.named_children[0]
            if base.type in ("argument_list", "predefined_type"):
                self.visit(base)
                continue
            self.scope = scope.parent
            named, arguments = self.named_type(base)
            self.scope = number
            name = self.text(base).partition("<")[0].rpartition(".")[2]
            is_interface = (
                position
                or declaration.type == "struct_declaration"
                or (name[:1] == "I" and name[1:2].isupper())
            )
            implements = is_interface and declaration.type != "interface_declaration"
            self.refer(links.IMPLEMENTS if implements else links.EXTENDS, named, base, scope.symbol)
            scope.bases += (self.with_arguments(named, arguments),)

    def _primary_constructor(self, listed: Node, declaration: Node) -> None:
        """Its parameters serve as fields. Those of a delegate are what `Invoke` takes."""
        scope, is_delegate = self.open(CALLABLE), declaration.type == "delegate_declaration"
        mark = self.mark()
        declared = list(self.parameters(listed))
        self.declare_parameters(scope, declared)
        scope.result = self.typed(declaration) if is_delegate else UNKNOWN
        function = self.close()
        self.bind(INVOKE if is_delegate else CONSTRUCTOR, Binding(function, role=FUNCTION))
        if declaration.type == "record_declaration":
            for one in declared:
                self.bind(self.text(one.name), Binding(one.value, role=VALUE))
        self.release(mark if is_delegate else self.mark())

    def on_enum_member_declaration(self, node: Node) -> int:
        if name := node.child_by_field_name("name"):
            self.declare(name, self.this(), role=VALUE)
        return self.field(node, "value")

    # Fields and properties

    def _role(self, node: Node) -> int:
        """What looks like a delegate can be called. Any other `Count` must not hide the method `Count()`."""
        declared = node.child_by_field_name("type")
        name = self.text(declared).partition("<")[0].rstrip("?") if declared else ""
        return VALUE | FUNCTION if name.endswith(_DELEGATES) else VALUE

    def on_variable_declaration(self, node: Node) -> int:
        declared, is_field = self.typed(node), self.scopes[self.scope].kind == CLASS
        for declarator in node.named_children:
            if declarator.type != "variable_declarator":
                continue
            name, *rest = parts(declarator)
            given = self.visit_as(rest[-1], declared) if rest else UNKNOWN
            if is_field:
                self.declare(name, declared, role=self._role(node))
            else:
                self.designate(name, declared or given)
        return UNKNOWN

    def designate(self, node: Node, value: int) -> int:
        """Declares a variable, or those that a tuple is taken apart into."""
        if node.type == "identifier":
            self.let(self.text(node), value)
        for position, part in enumerate(parts(node)):
            self.within(self.designate, part, self.item(value, position))
        return value

    def on_property_declaration(self, node: Node) -> int:
        name, mark, value = node.child_by_field_name("name"), self.mark(), self.typed(node)
        scope = self.open(CALLABLE)
        scope.result = value
        self.declare_parameters(scope, self.parameters(node.child_by_field_name("parameters")))
        self.let("value", value)
        for child in node.named_children:
            if child.type in ("attribute_list", "accessor_list"):
                self.visit(child)
        self.visit_as(node.child_by_field_name("value"), value)
        self.release(mark)
        getter = self.close()
        if any(child.type == "explicit_interface_specifier" for child in node.named_children):
            return UNKNOWN
        if name:
            self.declare(name, value, role=self._role(node))
            if self.text(name) == "Current":
                self.bind(CURRENT, Binding(getter, role=FUNCTION))
        else:
            self.bind(INDEXER, Binding(getter, self.class_symbol(node), role=FUNCTION))
        return UNKNOWN

    on_indexer_declaration = on_event_declaration = on_property_declaration

    on_arrow_expression_clause = CSharpNames.on_return_statement

    # Methods

    def parameters(self, listed: Node | None) -> Iterator[DeclaredParameter]:
        for parameter in listed.named_children if listed else ():
            if parameter.type == "parameter" and (name := parameter.child_by_field_name("name")):
                first, children = parameter.named_children[0], parameter.children
                self.visit(first if first.type == "attribute_list" else None)
                default = children[-1] if len(children) > 3 and children[-2].type == "=" else None
                yield DeclaredParameter(name, self.typed(parameter), default=default)
        if listed and (name := listed.child_by_field_name("name")):  # It is marked `params`.
            yield DeclaredParameter(name, self.element(self.typed(listed)), is_variadic=True)

    def on_method_declaration(self, node: Node) -> int:
        name = node.child_by_field_name("name") or node.child_by_field_name("operator")
        listed = node.child_by_field_name("parameters")
        mark, scope = self.mark(), self.open(CALLABLE, name)
        scope.generics = self._type_parameters(node, self.scope)
        self.declare_parameters(scope, self.parameters(listed))
        scope.result = self.typed(node, "returns") or self.typed(node)
        key = CONSTRUCTOR if node.type == "constructor_declaration" else scope.name
        has_body = False
        for child in node.named_children:
            kind = child.type
            if kind in _BODIES:
                has_body = has_body or kind != "attribute_list"
                self.visit(child)
            elif kind == "explicit_interface_specifier":  # It is called through the interface alone.
                key = ""
        self.release(mark)
        is_promise = not has_body and "partial" in self._modifiers(node)
        method = Binding(self.close(), scope.symbol, links.PROTOTYPE if is_promise else 0, FUNCTION)
        if node.type == "conversion_operator_declaration":
            key = CONVERTER if any(child.type == "implicit" for child in node.children) else ""
        if key and node.type != "destructor_declaration":
            self.bind(key, method)
        if scope.parameters and listed and "this" in self._modifiers(parts(listed)[0]):
            self.declare_extension(scope)
        return UNKNOWN

    on_constructor_declaration = on_destructor_declaration = on_operator_declaration = on_method_declaration
    on_conversion_operator_declaration = on_local_function_statement = on_method_declaration
