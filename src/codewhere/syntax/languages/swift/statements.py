"""Swift's conditions, loops and patterns."""

from collections.abc import Sequence
from itertools import takewhile

from tree_sitter import Node

from codewhere.syntax import links
from codewhere.syntax.extractor import parts
from codewhere.syntax.languages.swift.declarations import SwiftDeclarations
from codewhere.syntax.languages.swift.names import is_type
from codewhere.syntax.links import FUNCTION, UNKNOWN, VALUE, Member


class SwiftStatements(SwiftDeclarations):
    on_statements = SwiftDeclarations.visit_block

    def on_control_transfer_statement(self, node: Node) -> int:
        if "return" in self.children(node):
            return self.on_return_statement(node)
        return self.visit_children(node)

    def on_guard_statement(self, node: Node) -> int:
        self._conditions(node)
        return self.visit(self.children(node).get("statements"))

    def on_if_statement(self, node: Node) -> int:
        """What the conditions declare ends before the `else`."""
        end = self.children(node).get("else", node.children[-1]).start_byte
        with self.block():
            self._conditions(node)
            values = [
                self.visit(one) for one in parts(node) if one.type == "statements" and one.start_byte < end
            ]
        return self.either(values + [self.visit(one) for one in parts(node) if one.start_byte > end])

    on_while_statement = on_if_statement

    def _conditions(self, node: Node) -> None:
        """The grammar lays the tokens of all conditions side by side."""
        clauses: list[list[Node]] = [[]]
        depth = 0
        for child in node.children[1:]:
            if child.type in ("{", "else"):
                break
            depth += (child.type == "(") - (child.type == ")")
            if child.type == "," and not depth:
                clauses.append([])
            elif not child.is_extra:
                clauses[-1].append(child)
        for clause in filter(None, clauses):
            kinds = [one.type for one in clause]
            if "=" in kinds:
                self._match(clause[: kinds.index("=")], self.visit(clause[-1]), declares=False)
            elif kinds[0] != "value_binding_pattern":  # `if let a` keeps the meaning of `a`.
                self.visit(clause[-1])
            elif self.text(clause[1]) not in self.variables:
                self.visit(clause[1])

    def on_for_statement(self, node: Node) -> int:
        item, items = node.children_by_field_name("item")[0], node.child_by_field_name("collection")
        with self.block():
            self.bind_pattern(
                item, self.element(self.visit(items)), declares="case" not in self.children(item)
            )
            self.visit(self.children(node).get("where_clause"))
            self.visit(self.children(node).get("statements"))
        return UNKNOWN

    def on_switch_statement(self, node: Node) -> int:
        subject = self.field(node, "expr")
        return self.either([self._case(one, subject) for one in parts(node) if one.type == "switch_entry"])

    def on_catch_block(self, node: Node) -> int:
        with self.block():
            self.let("error", self.instance(self.free_name("Error", links.TYPE)))
            return self._case(node, UNKNOWN)

    def _case(self, node: Node, subject: int) -> int:
        value = UNKNOWN
        with self.block():
            for one in parts(node):
                if one.type in ("switch_pattern", "pattern"):
                    self.bind_pattern(one, subject, declares=False)
                else:
                    value = self.visit(one)
        return value

    def bind_pattern(self, node: Node, value: int, *, declares: bool) -> None:
        self.within(self._match_children, node, value, declares)

    def _match_children(self, node: Node, value: int, declares: bool) -> int:
        self._match([one for one in node.children if not one.is_extra], value, declares=declares)
        return UNKNOWN

    def _match(self, tokens: Sequence[Node], value: int, *, declares: bool) -> None:
        """Declares the variables of a pattern, and refers to the cases that it names."""
        declares = declares or any(one.type == "value_binding_pattern" for one in tokens)
        tokens = [one for one in tokens if one.type not in ("case", "value_binding_pattern", "?")]
        kinds = [one.type for one in tokens]
        if "as" in kinds or "is" in kinds or "type_annotation" in kinds:
            value = self.visit(tokens[-1])
            tokens = tokens[:1] if kinds[0] != "is" else []
        elif "." in kinds or "(" in kinds:
            self._match_parts(tokens, value, declares)
            return
        for one in tokens:
            if one.type == "pattern":
                self.bind_pattern(one, value, declares=declares)
            elif declares and one.type == "simple_identifier":
                self.let(self.text(one).strip("`"), value)
            else:
                self.visit_as(one, value)

    def _match_parts(self, tokens: Sequence[Node], value: int, declares: bool) -> None:
        """Matches a tuple, or a case with its values."""
        head = list(takewhile(lambda one: one.type != "(", tokens))
        items, case = [one for one in tokens if one.type == "pattern"], UNKNOWN
        if head:
            holder, name = self.visit(head[0]) if is_type(head[0]) else value, self.text(head[-1]).strip("`")
            self.refer(links.QUALIFIES, holder and self.add(Member(holder, name, VALUE)), head[-1])
            case = holder and self.add(Member(holder, name, FUNCTION))
            if name == "some":
                case = self.function_type((value,), UNKNOWN)
        for position, one in enumerate(items):
            part = self.parameter(case, position) if head else self.item(value, position)
            self.bind_pattern(one, part, declares=declares)
