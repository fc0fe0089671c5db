"""The interfaces that a type satisfies without saying so, by having their methods."""

from collections.abc import Iterator

from codewhere.graph.evaluation import Evaluator
from codewhere.graph.project import ANY_BOUND
from codewhere.graph.values import Function, Object, Scoped, Several, Shared, Unit, Values, Variable
from codewhere.syntax.links import FUNCTION, INTERFACES


def satisfied_interfaces(evaluator: Evaluator, unit: Unit, number: int) -> Iterator[Object]:
    """Each interface is provided under one of its methods' names, in the space `INTERFACES`."""
    own, provided = Object(unit, number), Shared(INTERFACES, unit.rules)
    ancestors = evaluator.ancestors(own)
    for name in _method_names(evaluator, own):
        for declaration in evaluator.member(provided, name):
            for candidate in evaluator.instances(evaluator.held((declaration,))):
                if isinstance(candidate, Object) and candidate not in ancestors:
                    wanted = _method_names(evaluator, candidate)
                    if all(_has_method(evaluator, own, candidate, method) for method in wanted):
                        yield candidate


def _method_names(evaluator: Evaluator, instance: Object) -> dict[str, None]:
    evaluator.files.memo.note(ANY_BOUND)
    return {
        name: None
        for ancestor in evaluator.ancestors(instance)
        if isinstance(ancestor, Object) and ancestor.unit.path
        for part in (ancestor, *evaluator.extensions(ancestor))
        for name, bindings in part.unit.scopes[part.scope].bindings.items()
        if bindings[0].role & FUNCTION
    }


def _has_method(evaluator: Evaluator, own: Object, interface: Object, name: str) -> bool:
    given, wanted = (evaluator.held(evaluator.member(holder, name, FUNCTION)) for holder in (own, interface))
    if not given or not isinstance(given[0], Function) or not wanted or not isinstance(wanted[0], Function):
        return False
    signatures = [_signature(evaluator, function) for function in (given[0], wanted[0])]
    return len(signatures[0]) == len(signatures[1]) and all(map(_agree, *signatures))


def _signature(evaluator: Evaluator, function: Function) -> list[Values]:
    scope = function.unit.scopes[function.scope]
    return [evaluator.evaluate(function.unit, part) for part in (scope.result, *scope.parameters)]


def _agree(one: Values, other: Values) -> bool:
    """Whether two types may be the same. Unnamed types and type parameters are given the benefit."""
    if not one or not other:
        return all(isinstance(value, Variable) for value in one + other)
    first, second = one[0], other[0]
    if isinstance(first, Variable) or isinstance(second, Variable):
        return True
    if isinstance(first, Several) and isinstance(second, Several):
        return len(first.items) == len(second.items) and all(map(_agree, first.items, second.items))
    if isinstance(first, Scoped) and isinstance(second, Scoped):
        if not first.unit.scopes[first.scope].name:
            return type(first) is type(second)
        arguments = ([given for _, given in value.arguments] for value in (first, second))
        is_same = any(
            isinstance(twin, Scoped) and (twin.unit, twin.scope) == (second.unit, second.scope)
            for twin in one
        )
        return is_same and all(map(_agree, *arguments))
    return first == second
