"""What types imply: instances, elements, results and type arguments."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from codewhere.graph.lookup import Lookup
from codewhere.graph.values import (
    Arguments,
    Declaration,
    Function,
    Namespace,
    Object,
    Outside,
    Scoped,
    Several,
    Shared,
    Type,
    Unit,
    Value,
    Values,
    Variable,
    distinct,
    has_variables,
    same_class,
    substitute,
)
from codewhere.syntax import links


class Inference(Lookup):
    def instances(self, values: Values) -> Values:
        result: list[Value] = []
        for value in values:
            if type(value) is Type:
                scope = value.unit.scopes[value.scope]
                if scope.kind == links.SYNONYM:
                    result += substitute(self.evaluate(value.unit, scope.result), value.arguments)
                else:
                    result.append(Object(value.unit, value.scope, value.arguments))
            elif type(value) is Outside:
                result.append(Outside(value.name, value.rules, is_instance=True))
            elif not isinstance(value, Namespace | Shared):
                result.append(value)
        return distinct(result)

    def _types_of(self, values: Values) -> Iterator[Value]:
        for value in values:
            for one in self.bounds(value):
                if isinstance(one, Object):
                    yield Type(one.unit, one.scope, one.arguments)

    def _applied(self, generic: Value, given: Sequence[Values]) -> Value:
        if not isinstance(generic, Type | Function):
            return generic
        parameters = generic.unit.scopes[generic.scope].generics
        variables = [v for p in parameters for v in self.evaluate(generic.unit, p) if isinstance(v, Variable)]
        pairs = zip(dict.fromkeys(variables), given, strict=False)
        return replace(generic, arguments=(*(pair for pair in pairs if pair[1]), *generic.arguments))

    # Containers and wrappers

    def _item(self, value: Value, position: int) -> Values:
        for group in self.ancestors(value):  # a named tuple has one among its bases
            if isinstance(group, Several):
                return group.items[position] if 0 <= position < len(group.items) else self._elements(group)
        return (
            self.call_method(value, value.unit.rules.implicit.indexing) if isinstance(value, Object) else ()
        )

    def _elements(self, value: Value) -> Values:
        if isinstance(value, Several):
            return tuple(one for item in value.items for one in item)
        if not isinstance(value, Object | Variable) or not value.unit.rules.implicit.iteration:
            return ()
        values: Values = (value,)
        for name in value.unit.rules.implicit.iteration:
            values = distinct([result for one in values for result in self.call_method(one, name)])
        return values

    def _unwrapped(self, value: Value, name: str) -> Values:
        is_wrapper = isinstance(value, Object) and any(
            type(d) is Declaration for d in self.member(value, name)
        )
        return self.call_method(value, name) if is_wrapper else (value,)

    # Functions

    def call_method(self, receiver: Value, name: str) -> Values:
        methods = self.held(self.member(receiver, name)) if name else ()
        return distinct([value for f in methods if isinstance(f, Function) for value in self._returned(f)])

    def _returned(self, function: Function) -> Values:
        values = self.evaluate(function.unit, function.unit.scopes[function.scope].result)
        return substitute(values, function.arguments) if function.arguments else values

    def _functions(self, values: Values) -> list[Function]:
        """What runs when these are called."""
        functions = []
        for value in (bound for one in values for bound in self.bounds(one)):
            if isinstance(value, Function):
                functions.append(value)
            elif isinstance(value, Object | Type):
                rules = value.unit.rules
                if name := rules.implicit.call if isinstance(value, Object) else rules.implicit.constructor:
                    functions += [f for f in self.held(self.member(value, name)) if isinstance(f, Function)]
        return functions

    def _parameter(self, callees: Values, position: int) -> Values:
        values: Values = ()
        for function in self._functions(callees):
            scope = function.unit.scopes[function.scope]
            at = min(position, len(scope.parameters) - 1) if scope.most == links.MANY else position
            if 0 <= at < len(scope.parameters):
                values += substitute(self.evaluate(function.unit, scope.parameters[at]), function.arguments)
        return distinct(values)

    def _inferred(self, function: Function, unit: Unit, call: links.Call) -> Arguments:
        """What the arguments show the function's type parameters to be."""
        inferred: dict[Variable, Values] = {}
        parameters = function.unit.scopes[function.scope].parameters
        for parameter, argument in zip(parameters, call.items, strict=False):
            wanted = self.evaluate(function.unit, parameter) if argument else ()
            if function.arguments:  # an extension has its own names for the class's type parameters
                wanted = substitute(wanted, function.arguments)
            if has_variables(wanted) or any(isinstance(value, Function) for value in wanted):
                self._match(wanted, self.evaluate(unit, argument), inferred, depth=3)
        return tuple(inferred.items())

    def _match(self, wanted: Values, given: Values, inferred: dict[Variable, Values], depth: int) -> None:
        if not given or not depth:
            return
        for pattern in sorted(wanted, key=lambda value: isinstance(value, Variable)):
            if isinstance(pattern, Variable):
                inferred.setdefault(pattern, given)
            elif isinstance(pattern, Function):
                for actual in given:
                    made = self._returned(actual) if isinstance(actual, Function) else ()
                    made = self.instances((actual,)) if isinstance(actual, Type) else made
                    self._match(self._returned(pattern), made, inferred, depth - 1)
            elif isinstance(pattern, Object):
                if pattern.unit.rules.strict_overloads and isinstance(given[0], Function | Type):
                    self._match(tuple(self._functions((pattern,))), given, inferred, depth)
                for actual in (ancestor for value in given for ancestor in self.ancestors(value)):
                    if same_class(actual, pattern):
                        assert isinstance(actual, Scoped)
                        known = dict(actual.arguments)
                        for variable, inner in pattern.arguments:
                            self._match(inner, known.get(variable, ()), inferred, depth - 1)
