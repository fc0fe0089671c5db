"""The base for languages such as Swift and Dart, whose arguments find their parameters by labels."""

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from codewhere.syntax import links
from codewhere.syntax.extractor import MAX_SCOPES
from codewhere.syntax.links import CALLABLE, UNKNOWN, Label, Scope
from codewhere.syntax.nominal import NominalExtractor


class Argument(NamedTuple):
    label: str
    node: Node


class LabelledExtractor(NominalExtractor):
    library_types = {}  # noqa: RUF012

    def add_parameter(self, scope: Scope, label: Label, value: int) -> None:
        scope.labels = (*(scope.labels or ()), label)
        scope.parameters += (value,)
        scope.fewest += not label.is_optional
        scope.most = links.MANY if label.is_variadic or scope.most == links.MANY else len(scope.parameters)

    def open_function(self, name: Node | None) -> Scope:
        scope = self.open(CALLABLE, name)
        scope.labels, scope.most = (), 0
        return scope

    def applied_to(self, callee: int, arguments: Sequence[Argument]) -> links.Call:
        """Reads the arguments. Those that need a context come last, as the others choose the overload."""
        labels = tuple(one.label for one in arguments)
        values = [UNKNOWN if self.is_contextual(node) else self.visit(node) for _, node in arguments]
        for position, (_, node) in enumerate(arguments):
            if self.is_contextual(node):
                is_placed = callee and position < MAX_SCOPES
                call = self.add(links.Call(callee, tuple(values), labels=labels)) if is_placed else UNKNOWN
                values[position] = self.visit_as(node, call and self.add(links.Expected(call, position)))
        return links.Call(callee, tuple(values), labels=labels)

    def record(self, call: links.Call, at: Node) -> int:
        """Returns the result of a call, with its reference."""
        value = call.of and self.add(call)
        self.refer(links.CALLS, value, at)
        return value

    def record_if_ours(self, call: links.Call, at: Node) -> None:
        """Records a call whose name is not written, such as a constructor's, if the project declares it."""
        if call.of:
            self.record(links.Call(self.add(links.Indexed(call.of)), call.items, labels=call.labels), at)
