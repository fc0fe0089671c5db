"""Dart's classes, mixins, extensions, functions and fields."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from codewhere.syntax import links
from codewhere.syntax.extractor import parts
from codewhere.syntax.labelled import Argument
from codewhere.syntax.languages.dart.names import DartNames, Run, runs
from codewhere.syntax.links import FUNCTION, TYPE, UNKNOWN, VALUE, Binding, Label, Member, Scope
from codewhere.syntax.nominal import CONSTRUCTOR

SETTER = "="  # A setter is bound with this after its name.

_VARIABLE_LISTS = ("static_final_declaration_list", "initialized_identifier_list")


class DartDeclarations(DartNames):
    """A named constructor has the role of a type, so that a member of instances may share its name."""

    def value_of(self, run: Run) -> int:
        raise NotImplementedError

    def given(self, nodes: Sequence[Node], expected: int = UNKNOWN) -> int:
        """Visits the expression after `=`, if there is one."""
        start = next((at for at, one in enumerate(nodes) if one.type == "="), len(nodes))
        for run in runs(nodes[start:])[:1]:
            return self.visit_as(run[0], expected) if len(run) == 1 else self.value_of(run)
        return UNKNOWN

    def arguments(self, listed: Node | None) -> list[Argument]:
        return [
            Argument(self.text(parts(one)[0]).rstrip(": ") if one.type == "named_argument" else "", one)
            for one in parts(listed)
        ]

    def _publish(self, name: str, value: int, symbol: int, role: links.Roles) -> None:
        """What an extension adds gives way to the type's own member."""
        flags = links.PROTOTYPE if self.scopes[self.scope].kind == links.EXTENSION else 0
        self.bind(name, Binding(value, symbol, flags, role))

    def on_program(self, node: Node) -> int:
        """Reads declarations. A function's body and a variable's type are siblings of its name."""
        members = [one for one in node.children if not one.is_extra or one.is_error]
        start = 0
        for position, member in enumerate(members):
            if member.type in _VARIABLE_LISTS:
                self._fields(member, self.stated_type(members[start:position]))
            elif signature := self._signature_in(member):
                body = next(
                    (one for one in members[position + 1 : position + 2] if one.type == "function_body"), None
                )
                self.within(self._function, signature, member, body)
            elif member.type in ("function_body", "type_identifier", "type_arguments", "function_type", "."):
                continue
            elif member.is_named:
                self.visit(member)
            if member.type != "nullable_type":
                start = position + 1
        return UNKNOWN

    on_class_body = on_extension_body = on_enum_body = on_declaration = on_lambda_expression = on_program

    def _signature_in(self, member: Node) -> Node | None:
        inner = parts(member) if member.type in ("method_signature", "declaration") else [member]
        return next((one for one in inner if one.type.endswith("_signature")), None)

    def _fields(self, listed: Node, stated: int) -> None:
        for one in parts(listed):
            name, value = parts(one)[0], self.given(one.children, stated)
            self._publish(self.text(name), stated or value, self.symbol(name), VALUE)

    # Types

    def on_class_definition(self, node: Node) -> int:
        head = self.children(node).get("mixin_application_class", node)
        children, symbol = self.children(head), self.class_symbol(node)
        for one in parts(node):
            self.visit(one if one.type == "annotation" else None)
        with self.block():
            generics = self.type_parameters(head, len(self.scopes))
            bases = tuple(self._bases(head, symbol))
            scope = self.open_class(children.get("identifier"), symbol)
            scope.generics, scope.bases = generics, bases
            if representation := children.get("representation_declaration"):
                self.declare(parts(representation)[-1], self.value_of_type(representation), role=VALUE)
            if "enum" in children:
                self.bind("values", Binding(self.builtin("List", self.this()), role=VALUE))
            self.visit(children.get("class_body") or children.get("enum_body"))
        self._publish(self.text(children.get("identifier", node)), self.close(), symbol, TYPE)
        return UNKNOWN

    on_mixin_declaration = on_enum_declaration = on_extension_type_declaration = on_class_definition

    def _bases(self, head: Node, symbol: int) -> Iterator[int]:
        """Members are sought in the last mixin first, then in the superclass, and then in the interfaces."""
        children = self.children(head)
        parent = children.get("superclass") or children.get("mixin_application") or head
        children |= self.children(parent)
        for kind, holder in (
            (links.EXTENDS, children.get("mixins")),
            (links.EXTENDS, parent),
            (links.IMPLEMENTS, children.get("interfaces")),
        ):
            written = [
                run for run in runs(holder.children if holder else ()) if run[0].type == "type_identifier"
            ]
            for run in reversed(written) if kind is links.EXTENDS else written:
                self.refer(kind, named := self.named_type(run), run[0], symbol)
                yield self.as_written(named, run[-1])
                if holder == parent:
                    self.let("super", named)

    def on_extension_declaration(self, node: Node) -> int:
        written = [one for one in node.children_by_field_name("class") if one.type == "type_identifier"]
        name = node.child_by_field_name("name")
        with self.block():
            self.type_parameters(node, len(self.scopes))
            subject = self.stated_type(node.children)
            scope = self.open(links.EXTENSION)
            scope.name, scope.subject = self.text(written[-1]) if written else "", subject
            scope.symbol = self.class_symbol(node)
            self.field(node, "body")
            self.close()
        if name:  # Its static members are reached through its name.
            holder = self.open_class(name, scope.symbol)
            holder.bindings = dict(scope.bindings)
            self._publish(holder.name, self.close(), scope.symbol, TYPE)
        return UNKNOWN

    def on_enum_constant(self, node: Node) -> int:
        self.declare(node.children_by_field_name("name")[0], self.this(), role=VALUE)
        return self.visit(self.children(node).get("argument_part"))

    def on_type_alias(self, node: Node) -> int:
        listed = self.children(node).get("formal_parameter_list")
        names = [one for one in parts(node) if one.type == "type_identifier"]
        scope = self.open(links.SYNONYM, names[-1 if listed else 0])
        with self.block():
            scope.generics = self.type_parameters(node, self.scope)
            if listed:
                self.declare_formals(self.open_function(None), listed)
                scope.result = self.close()
            else:
                scope.result = self.given(node.children)
        self._publish(scope.name, self.close(), scope.symbol, TYPE)
        return UNKNOWN

    # Functions

    def _function(self, signature: Node, member: Node, body: Node | None) -> int:
        kind, children, is_local = signature.type, self.children(signature), self.is_local()
        names = [one for one in parts(signature) if one.type == "identifier"][:2]
        name = names[-1] if names else children["operator"].next_sibling
        scope, is_constructor = self.open_function(name), "constructor" in kind
        if is_local:
            self.let(scope.name, self.definition(self.scope))
        with self.block():
            scope.generics = self.type_parameters(signature, self.scope)
            scope.result = self.this() if is_constructor else self.stated_type(signature.children)
            self.declare_formals(scope, children.get("formal_parameter_list"))
            if "=" in children:
                self._redirect(signature)
            for one in parts(member) if member != signature else ():
                self.visit(one if one != signature else None)
            self.visit(body)
        function = self.close()
        if is_constructor:
            self._publish(scope.name if len(names) > 1 else CONSTRUCTOR, function, scope.symbol, TYPE)
        elif kind == "getter_signature":
            self._publish(scope.name, scope.result, scope.symbol, VALUE)
        elif kind == "setter_signature":
            self._publish(scope.name + SETTER, self.parameter(function, 0), scope.symbol, VALUE)
        else:
            self._publish(scope.name, function, scope.symbol, FUNCTION)
        return UNKNOWN

    def _redirect(self, signature: Node) -> None:
        """Records the call in `factory Cart() = SmallCart.empty;`."""
        names = [one for one in parts(signature) if one.start_byte > self.children(signature)["="].start_byte]
        self.construct([one for one in names if one.type != "type_arguments"], None, None)

    def construct(self, names: Run, generics: Node | None, listed: Node | None) -> int:
        """Calls `Cart` or `Cart.empty`, either of which may follow the prefix of an import."""
        count = 2 if len(names) > 1 and self.text(names[0]) in self.prefixes else 1
        callee = made = self.as_written(self.named_type(names[:count]), generics)
        if len(names) > count:
            self.refer(links.QUALIFIES, self.bare(made), names[0])
            callee = self.member(made, names[count], TYPE)
        self.record(self.applied_to(callee, self.arguments(listed)), names[-1])
        return self.instance(made)

    def on_redirection(self, node: Node) -> int:
        """Reads `this(...)`, `super.named(...)`, or what else follows a constructor's colon."""
        children = self.children(node)
        if "arguments" not in children:
            return self.visit_children(node)
        owner = (
            self.variables.get("super", UNKNOWN)
            if "super" in children
            else self.definition(self.enclosing(links.CLASS))
        )
        name = children.get("identifier")
        callee = self.member(owner, name, TYPE) if name else owner
        self.record(self.applied_to(callee, self.arguments(children["arguments"])), name or node)
        return UNKNOWN

    on_initializer_list_entry = on_redirection

    def on_field_initializer(self, node: Node) -> int:
        name = next(one for one in parts(node) if one.type == "identifier")
        self.write(self.member(self.this(), name, VALUE), name)
        return self.given(node.children)

    def declare_formals(self, scope: Scope, listed: Node | None, expected: int = UNKNOWN) -> None:
        """Each is taken as optional, since a call that lacks one has no other function to mean."""
        optional = self.children(listed).get("optional_formal_parameters")
        is_named = "{" in self.children(optional)
        for holder in filter(None, (listed, optional)):
            for run in runs(holder.children):
                if run[0].type == "formal_parameter":
                    name, value = self._formal(run[0], self.parameter(expected, len(scope.parameters)))
                    self.add_parameter(
                        scope, Label(name if is_named and holder == optional else "", True), value
                    )
                elif run[0] != optional:
                    self.value_of(run)

    def _formal(self, node: Node, expected: int) -> tuple[str, int]:
        children = self.children(node)
        self.visit(children.get("annotation"))
        field = children.get("constructor_param") or children.get("super_formal_parameter")
        name = self.children(field or node).get("identifier", node)
        value = self.value_of_type(field or node) or expected
        if field:
            member = self.add(Member(self.this(), self.text(name), VALUE))
            value = value or self.add(links.Indexed(member))
            self.write(member if field.type == "constructor_param" else UNKNOWN, name)
        elif inner := children.get("formal_parameter_list"):
            value = self.within(self._function_formal, inner, value)
        self.let(self.text(name), value)
        return self.text(name), value

    def _function_formal(self, listed: Node, result: int) -> int:
        with self.block():
            scope = self.open_function(None)
            self.declare_formals(scope, listed)
            scope.result = result
        return self.close()
