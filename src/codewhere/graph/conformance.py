"""The interfaces that a type satisfies without saying so, by having their methods."""

from collections.abc import Iterator

from codewhere.graph.evaluation import Evaluator
from codewhere.graph.project import ANY_BOUND
from codewhere.graph.values import (
    Function,
    LoadedFile,
    Object,
    ScopeValue,
    SharedNamespace,
    TupleValue,
    TypeVariable,
    Values,
    is_in_project,
)
from codewhere.syntax.links import FUNCTION, INTERFACES


def satisfied_interfaces(evaluator: Evaluator, file: LoadedFile, number: int) -> Iterator[Object]:
    """Finds candidates in the space `INTERFACES`, where each is bound to one of its methods' names."""
    own, interfaces = Object(file, number), SharedNamespace(INTERFACES, file.rules)
    ancestors = evaluator.ancestors(own)
    for name in _method_names(evaluator, own):
        for declaration in evaluator.member(interfaces, name):
            for candidate in evaluator.instances(evaluator.values_of((declaration,))):
                if isinstance(candidate, Object) and candidate not in ancestors:
                    expected = _method_names(evaluator, candidate)
                    if all(_has_method(evaluator, own, candidate, method) for method in expected):
                        yield candidate


def _method_names(evaluator: Evaluator, instance: Object) -> dict[str, None]:
    evaluator.files.cache.record(ANY_BOUND)
    return {
        name: None
        for ancestor in evaluator.ancestors(instance)
        if isinstance(ancestor, Object) and is_in_project(ancestor)
        for part in (ancestor, *evaluator.extensions(ancestor))
        for name, bindings in part.definition.bindings.items()
        if bindings[0].role & FUNCTION
    }


def _has_method(evaluator: Evaluator, own: Object, interface: Object, name: str) -> bool:
    actual, expected = (
        evaluator.values_of(evaluator.member(owner, name, FUNCTION)) for owner in (own, interface)
    )
    if (
        not actual
        or not isinstance(actual[0], Function)
        or not expected
        or not isinstance(expected[0], Function)
    ):
        return False
    signatures = [_signature(evaluator, function) for function in (actual[0], expected[0])]
    return len(signatures[0]) == len(signatures[1]) and all(map(_may_be_same_type, *signatures))


def _signature(evaluator: Evaluator, function: Function) -> list[Values]:
    scope = function.definition
    return [evaluator.evaluate(function.file, part) for part in (scope.result, *scope.parameters)]


def _may_be_same_type(one: Values, other: Values) -> bool:
    """Unnamed types of one kind, and type parameters, are taken to be the same."""
    if not one or not other:
        return all(isinstance(value, TypeVariable) for value in one + other)
    first, second = one[0], other[0]
    if isinstance(first, TypeVariable) or isinstance(second, TypeVariable):
        return True
    if isinstance(first, TupleValue) and isinstance(second, TupleValue):
        return len(first.items) == len(second.items) and all(
            map(_may_be_same_type, first.items, second.items)
        )
    if isinstance(first, ScopeValue) and isinstance(second, ScopeValue):
        if not first.definition.name:
            return type(first) is type(second)
        arguments = ([actual for _, actual in value.arguments] for value in (first, second))
        is_same = any(
            isinstance(variant, ScopeValue) and (variant.file, variant.scope) == (second.file, second.scope)
            for variant in one
        )
        return is_same and all(map(_may_be_same_type, *arguments))
    return first == second
