"""Swift's expressions and calls."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from codewhere.syntax import links
from codewhere.syntax.extractor import parts
from codewhere.syntax.labelled import Argument
from codewhere.syntax.languages.swift import modules
from codewhere.syntax.languages.swift.declarations import INITIALIZER, SUBSCRIPT
from codewhere.syntax.languages.swift.statements import SwiftStatements
from codewhere.syntax.link_rules import ImplicitMethods, LibraryRules, LinkRules, ModuleRules, OverloadRules
from codewhere.syntax.links import ANY, FUNCTION, QUALIFIES, REFERENCES, TYPE, UNKNOWN, VALUE, Indexed, Member

_OPERATIONS = ("additive_expression", "multiplicative_expression", "prefix_expression", "range_expression")
_SHORTHAND_PARAMETERS = 4  # A closure has `$0` and its kin up to this many.
_TYPE_NAME = re.compile(r"_*[A-Z]")


class SwiftExtractor(SwiftStatements):
    skipped = ("comment", "multiline_comment", "value_argument_label", "availability_condition", "directive")
    contextual = ("lambda_literal", "array_literal", "dictionary_literal", "ternary_expression")

    def is_contextual(self, node: Node) -> bool:
        """`.red` is a member of the type that is expected."""
        node = parts(node)[-1] if node.type in ("try_expression", "await_expression") else node
        return node.type in self.contextual or self.parsed.source.startswith((b".", b"\\."), node.start_byte)

    # Values

    def on_simple_identifier(self, node: Node, kind: links.ReferenceKind = REFERENCES) -> int:
        name = self.text(node).strip("`")
        if name in self.variables:
            return self.variables[name]
        if name == "Self":
            return self.own_type()
        if (parameter := self.type_parameter(name)) is not None:
            return parameter
        value = self.first(self.add(Indexed(self.free_name(name, VALUE | TYPE))), self.free_name(name, ANY))
        self.refer(kind, value, node)
        # An undeclared name is a library's type only if it looks like one. A property may hold anything.
        return self.qualifier(name, value) if _TYPE_NAME.match(name) else self.add(Indexed(value))

    def on_self_expression(self, node: Node) -> int:
        return self.variables.get("self", UNKNOWN)

    def on_super_expression(self, node: Node) -> int:
        return self.add(links.Super(self.enclosing(links.CLASS, links.EXTENSION)))

    def on_integer_literal(self, node: Node) -> int:
        return self.integer

    def on_real_literal(self, node: Node) -> int:
        return self.primitive("Double")

    def on_line_string_literal(self, node: Node) -> int:
        self.visit_children(node)
        return self.string

    on_multi_line_string_literal = on_line_string_literal
    on_directly_assignable_expression = SwiftStatements.visit_last
    on_as_expression = SwiftStatements.visit_sequence

    def on_try_expression(self, node: Node) -> int:
        return self.visit_as(parts(node)[-1], self.take_expected())

    on_await_expression = on_try_expression

    def on_postfix_expression(self, node: Node) -> int:
        return self.visit(parts(node)[0])

    def on_tuple_expression(self, node: Node) -> int:
        values = [self.visit(one) for one in node.children_by_field_name("value") if one.is_named]
        return values[0] if len(values) == 1 else self.group(values)

    def on_array_literal(self, node: Node) -> int:
        expected = self.take_expected()
        element = self.first(self.element(expected), expected)  # An option set holds values of its own type.
        return self.array(self.any_of([self.visit_as(one, element) for one in parts(node)]))

    def on_dictionary_literal(self, node: Node) -> int:
        entry = self.element(self.take_expected())
        values = [self.visit_as(one, self.item(entry, at % 2)) for at, one in enumerate(parts(node))]
        return self.builtin("Dictionary", self.any_of(values[::2]), self.any_of(values[1::2]))

    def on_ternary_expression(self, node: Node) -> int:
        expected, (condition, *branches) = self.take_expected(), parts(node)
        self.visit(condition)
        return self.any_of([self.visit_as(one, expected) for one in branches])

    def _operands(self, node: Node) -> int:
        """Visits two operands of one type."""
        left = self.visit_as(parts(node)[0], self.take_expected())
        return self.first(left, self.visit_as(parts(node)[-1], left) if len(parts(node)) > 1 else UNKNOWN)

    on_nil_coalescing_expression = on_additive_expression = on_multiplicative_expression = _operands

    def on_equality_expression(self, node: Node) -> int:
        self._operands(node)
        return self.boolean

    def on_assignment(self, node: Node) -> int:
        self.mark_written(parts(node)[0])
        self._operands(node)
        return UNKNOWN

    def on_key_path_expression(self, node: Node) -> int:
        """A key path is also a function of its root."""
        expected = self.take_expected()
        return self.stated_type(node) or self.parameter(expected, 0)

    # Members

    def _last_operand(self, node: Node) -> Node:
        """The grammar reads `!f()` as a call of `!f`, and `a + f()` as one of `a + f`."""
        while node.type in _OPERATIONS and node.children[0].type != ".":
            *others, node = parts(node)
            for other in others:
                self.visit(other)
        return node

    def _selection(self, node: Node, expected: int) -> tuple[int, Node]:
        """Returns the holder and the name of `a.b` or of `.b`."""
        target, name = parts(node)[0], parts(node)[-1]
        if node.type == "prefix_expression":
            return expected, name
        target = self._last_operand(target)
        if target.type == "simple_identifier":
            return self.on_simple_identifier(target, QUALIFIES), parts(name)[-1]
        return self.visit_as(target, expected), parts(name)[-1]

    def on_navigation_expression(self, node: Node) -> int:
        holder, name = self._selection(node, self.take_expected())
        text = self.text(name).strip("`")
        if text == "self" or not holder:
            return holder
        if text.isdecimal():
            return self.item(holder, int(text[:2]))
        value = self.first(*(self.add(Member(holder, text, role)) for role in (VALUE | TYPE, FUNCTION)))
        self.refer(QUALIFIES, value, name)
        return (
            UNKNOWN
            if self.parsed.source.startswith(b"\\", node.start_byte) and self._ends_path(node)
            else value
        )

    def _ends_path(self, node: Node) -> bool:
        return node.parent is None or node.parent.type != "navigation_expression"

    def on_prefix_expression(self, node: Node) -> int:
        if node.children[0].type == "." and parts(node)[-1].type == "simple_identifier":
            return self.on_navigation_expression(node)
        return self.visit_last(node)

    # Calls

    def _arguments(self, suffix: Node) -> list[Argument]:
        arguments, label = [], links.TRAILING
        for child in parts(suffix):
            if child.type == "value_arguments":
                for one in parts(child):
                    name = one.child_by_field_name("name")
                    arguments.append(
                        Argument(self.text(name).strip("`") if name else "", (parts(one) or [one])[-1])
                    )
            elif child.type == "lambda_literal":
                arguments.append(Argument(label, child))
            else:
                label = self.text(child)
        return arguments

    def on_call_expression(self, node: Node) -> int:
        expected, function, suffix = self.take_expected(), parts(node)[0], parts(node)[-1]
        arguments = self._arguments(suffix)
        if function.type == "call_expression" and suffix.children[0].type == "lambda_literal":
            # The grammar may read `f(a) { }` as a call of the result of `f(a)`.
            function, arguments = parts(function)[0], self._arguments(parts(function)[-1]) + arguments
        function = self._last_operand(function)
        if self.parsed.source.startswith(b"[", suffix.start_byte):
            return self._subscript(self.visit(function), arguments, suffix)
        callee, name = self._callee(function, expected)
        if name.type == "array_literal":
            return self.array(self.instance(self.element(callee)))
        if name.type == "simple_identifier" and _TYPE_NAME.match(self.text(name)):
            return self._construct(callee, arguments, name)
        value = self.record(self.applied_to(callee, arguments), name)
        selected = self.expressions[callee]
        return (
            self.instance(selected.of) if type(selected) is Member and selected.name == INITIALIZER else value
        )

    def _callee(self, node: Node, expected: int) -> tuple[int, Node]:
        """Returns what is called, and the node of its name."""
        if node.type in ("navigation_expression", "prefix_expression"):
            holder, name = self._selection(node, expected)
            return self.add(Member(holder, self.text(name).strip("`"))), name
        if node.type != "simple_identifier":
            return self.visit(node), node
        text = self.text(node)
        if text == "defer":  # The grammar reads the statement as a call.
            return UNKNOWN, node
        return self.own_type() if text == "Self" else self.name(node), node

    def on_constructor_expression(self, node: Node) -> int:
        written, arguments = parts(node)[0], self._arguments(parts(node)[-1])
        if written.type == "user_type":
            return self._construct(self.as_written(self.named_type(written), written), arguments, written)
        self.applied_to(UNKNOWN, arguments)
        return self.visit(written)

    def _construct(self, named: int, arguments: list[Argument], at: Node) -> int:
        """Making a value calls both its type and the initializer that fits."""
        made = self.instance(named)
        call = self.applied_to(made and self.add(Member(made, INITIALIZER, FUNCTION)), arguments)
        self.record_if_ours(call, at)
        return self.first(self.record(replace(call, of=named), at), made)

    def _subscript(self, holder: int, arguments: list[Argument], at: Node) -> int:
        call = self.applied_to(holder and self.add(Member(holder, SUBSCRIPT, FUNCTION)), arguments)
        self.record_if_ours(call, at)
        return holder and self.add(call)

    def on_lambda_literal(self, node: Node) -> int:
        expected, children = self.take_expected(), self.children(node)
        head = children.get("lambda_function_type")
        listed = parts(self.children(head).get("lambda_function_type_parameters"))
        scope = self.open(links.CALLABLE)
        scope.fewest, scope.most = len(listed), len(listed) or links.MANY
        with self.block():
            for captured in parts(children.get("capture_list")):
                if (given := captured.child_by_field_name("value")) and (
                    name := captured.child_by_field_name("name")
                ):
                    self.let(self.text(name), self.visit(given))
            for position in range(_SHORTHAND_PARAMETERS):
                self.let(f"${position}", UNKNOWN)
            for position in range(0 if listed else _SHORTHAND_PARAMETERS):
                if self.parsed.source.find(b"$%d" % position, node.start_byte, node.end_byte) >= 0:
                    self.let(f"${position}", self.parameter(expected, position))
            for position, one in enumerate(listed):
                value = self.stated_type(one) or self._closure_parameter(expected, position, len(listed))
                self.let(self.text(self.children(one).get("simple_identifier", one)), value)
            scope.result = self.stated_type(head)
            wanted = scope.result or (expected and self.add(links.Call(expected)))
            statements = parts(children.get("statements"))
            values = [self.visit_as(one, wanted) for one in statements]
            scope.result = scope.result or (values[0] if len(values) == 1 else UNKNOWN)
        return self.close()

    def _closure_parameter(self, expected: int, position: int, count: int) -> int:
        """Several parameters may take apart the one tuple that the closure is given."""
        whole = self.parameter(expected, position)
        return self.first(self.item(self.parameter(expected, 0), position), whole) if count > 1 else whole


_FRACTIONS = ("Double", "CGFloat", "Float", "TimeInterval")

RULES = LinkRules(
    "swift",
    SwiftExtractor,
    modules=ModuleRules(locate=modules.locate, space=modules.space),
    library=LibraryRules(prelude="swift/prelude.txt", capitalised_classes=True, extensible=True),
    implicit=ImplicitMethods(constructor=INITIALIZER, call="callAsFunction", iteration=("nextElement",)),
    overloads=OverloadRules(
        # A number's literal takes the type that is expected of it.
        conversions={
            "Int": ("Int64", "Int32", "UInt", "UInt64", "UInt32", "UInt8", *_FRACTIONS),
            "Double": _FRACTIONS,
        },
        root_type="Any",
        by_labels=True,
    ),
    bare_members="methods",
)
