"""From an expression to what it may be: through declarations, calls and type arguments."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from codewhere.graph.lookup import Lookup
from codewhere.graph.overloads import IMPOSSIBLE, UNSURE, Overloads, function_of
from codewhere.graph.values import (
    Arguments,
    Declaration,
    Foreign,
    Function,
    Inherited,
    Module,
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
    substitute,
)
from codewhere.syntax import links

MAX_GROUP = 12


class Evaluator(Lookup):
    def evaluate(self, unit: Unit, number: int) -> Values:
        if not number:
            return ()
        values: Values = self.remembered(self._evaluate, unit, number)
        return values

    def _evaluate(self, unit: Unit, number: int) -> Values:
        evaluate = self.evaluate
        match unit.expressions[number]:
            case links.Name() | links.Member() | links.Indexed():
                return self.held(self.find(unit, number))
            case links.Call() as call:
                return self._result(unit, call)
            case links.Instance(of):
                return self.instances(evaluate(unit, of))
            case links.Definition(scope):
                return self._definition(unit, scope)
            case links.Import(specifier):
                return self._imported(unit, specifier)
            case links.Either(items):
                return distinct([value for item in items for value in evaluate(unit, item)])
            case links.First(items):
                return next(filter(None, (evaluate(unit, item) for item in items)), ())
            case links.Builtin(name):
                return self.held(self.in_prelude(unit.rules, name))
            case links.Apply(of, items):
                given = [evaluate(unit, item) for item in items[:MAX_GROUP]]
                if not unit.rules.classes_are_values:
                    given = list(map(self.instances, given))
                return substitute(tuple(self._applied(value, given) for value in evaluate(unit, of)), ())
            case links.Group(items):
                return substitute((Several(tuple(evaluate(unit, item) for item in items[:MAX_GROUP])),), ())
            case links.Item(of, position):
                return distinct(
                    [item for value in evaluate(unit, of) for item in self._item(value, position)]
                )
            case links.Element(of):
                return distinct([item for value in evaluate(unit, of) for item in self._elements(value)])
            case links.Unwrap(of, name):
                return distinct(
                    [item for value in evaluate(unit, of) for item in self._unwrapped(value, name)]
                )
            case links.Parameter(of, position):
                return self._parameter(evaluate(unit, of), position)
            case links.Expected(of, position):
                return self._expected(unit, of, position)
            case links.TypeParameter():
                return (Variable(unit, number),)
            case links.TypeOf(of):
                return distinct(self._types_of(evaluate(unit, of)))
            case links.Super(scope):
                objects = self.evaluate_scope(unit, scope)
                return tuple(
                    Inherited(o.unit, o.scope, o.arguments) for o in objects if isinstance(o, Object)
                )
            case links.Space(name):
                return (Shared(unit.rules.space(unit.path, name), unit.rules),)
        return ()

    def held(self, found: Values) -> Values:
        """The values of what a lookup found."""
        values: Values = ()
        for one in found:
            if type(one) is Declaration:
                own = self.evaluate(one.unit, one.binding.value)
                values += substitute(own, one.arguments) if one.arguments else own
            elif type(one) is Foreign:
                values += self.held(one.values)
            else:
                values += (one,)
        return distinct(values)

    def _definition(self, unit: Unit, number: int) -> Values:
        scope = unit.scopes[number]
        if scope.kind == links.CALLABLE:
            return (Function(unit, number),)
        if scope.kind == links.EXTENSION:
            return self.evaluate(unit, scope.subject)
        return (Namespace(unit, number) if scope.kind == links.MODULE else Type(unit, number),)

    def _imported(self, unit: Unit, specifier: str) -> Values:
        place = unit.rules.locate(self.files, unit.path, specifier)
        if place is None:
            return ()
        if place.kind == "path":
            return (Module(place.name, unit.rules),)
        return (Shared(place.name, unit.rules) if place.kind == "space" else Outside(place.name, unit.rules),)

    # Types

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

    def bounds(self, value: Value) -> Values:
        """What is known of a type parameter's values. Other values are themselves."""
        if not isinstance(value, Variable):
            return (value,)
        parameter = value.unit.expressions[value.expression]
        assert isinstance(parameter, links.TypeParameter)
        return self.instances(self.evaluate(value.unit, parameter.of))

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
        return self.call_method(value, value.unit.rules.indexing) if isinstance(value, Object) else ()

    def _elements(self, value: Value) -> Values:
        if isinstance(value, Several):
            return tuple(one for item in value.items for one in item)
        if not isinstance(value, Object | Variable) or not value.unit.rules.iteration:
            return ()
        values: Values = (value,)
        for name in value.unit.rules.iteration:
            values = distinct([result for one in values for result in self.call_method(one, name)])
        return values

    def _unwrapped(self, value: Value, name: str) -> Values:
        is_wrapper = isinstance(value, Object) and any(
            type(d) is Declaration for d in self.member(value, name)
        )
        return self.call_method(value, name) if is_wrapper else (value,)

    # Calls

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
                if name := rules.call if isinstance(value, Object) else rules.constructor:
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

    def _expected(self, unit: Unit, number: int, position: int) -> Values:
        call = unit.expressions[number]
        assert type(call) is links.Call
        functions: Values = tuple(self._functions(self._called(unit, call)))
        values: Values = ()
        for function in self._fitting(functions, unit, call):
            assert isinstance(function, Function)
            values += substitute(self._parameter((function,), position), self._inferred(function, unit, call))
        return distinct(values)

    def _called(self, unit: Unit, call: links.Call) -> Values:
        """What `callees` hold, with the type arguments that the call gives them."""
        callee = unit.expressions[call.of]
        if type(callee) is not links.Apply:
            return self.held(self.callees(unit, call))
        if not unit.rules.conversions:
            return self.evaluate(unit, call.of)
        given = [self.evaluate(unit, item) for item in callee.items[:MAX_GROUP]]
        return substitute(tuple(self._applied(one, given) for one in self.held(self.callees(unit, call))), ())

    def _chosen(self, unit: Unit, call: links.Call) -> Values:
        """`callees`, where arguments choose strictly. A method that does not fit may hide a library's."""
        applied = unit.expressions[call.of]
        number, type_count = (
            (applied.of, len(applied.items)) if type(applied) is links.Apply else (call.of, 0)
        )
        callee, found = unit.expressions[number], self.find(unit, number)
        candidates = _taking(found, len(call.items), type_count)
        extensions = self.extension_methods(unit, callee) if type(callee) is links.Member else ()
        if not extensions and len(candidates) == 1:
            return (candidates[0][0],)
        overloads = Overloads(self, unit.rules)
        given = [self.evaluate(unit, item) for item in call.items] if candidates or extensions else []
        if best := overloads.best(candidates, given):
            return best
        if extensions and type(callee) is links.Member:
            fitting = _taking(extensions, len(call.items), type_count)
            cost, extended = self._extending(fitting, self.evaluate(unit, callee.of), overloads)
            if cost < UNSURE and (best := overloads.best(extended, given)):
                return best
            if cost <= UNSURE and not candidates and any(function.unit.path for _, function in extended):
                # It may be the library's method or ours.
                return tuple(replace(one, undeclared=True) for one in found if isinstance(one, Foreign))
        others = tuple(one for one in found if not (f := function_of(one)) or not f.unit.path)
        return tuple(one for one, _ in candidates) or self._one_part(others)

    def _one_part(self, found: Values) -> Values:
        """A class that is declared in parts is called once, at the one with the shortest path."""
        kinds = [one for one in self.held(found) if isinstance(one, Type)] if len(found) > 1 else []
        spaces = {one.unit.scopes[one.scope].shares for one in kinds}
        return (
            (min(kinds, key=lambda one: (len(one.unit.path), one.unit.path)),)
            if len(spaces) == 1 and None not in spaces
            else found
        )

    def _extending(
        self, methods: list[tuple[Value, Function]], receiver: Values, overloads: Overloads
    ) -> tuple[int, list[tuple[Value, Function]]]:
        """The extension methods that suit a receiver best, with what it shows of their type parameters."""
        by_cost: dict[int, list[tuple[Value, Function]]] = {}
        for found, function in methods if receiver else ():
            subject = self.evaluate(function.unit, function.unit.scopes[function.scope].subject)
            inferred: dict[Variable, Values] = {}
            self._match(subject, receiver, inferred, depth=3)
            (found,) = substitute((found,), tuple(inferred.items()))
            by_cost.setdefault(overloads.cost(receiver, subject), []).append((found, function))
        cost = min(by_cost, default=IMPOSSIBLE)
        return cost, by_cost.get(cost, [])

    def callees(self, unit: Unit, call: links.Call) -> Values:
        """The declarations that a call may mean, with the overloads that do not fit left out."""
        if unit.rules.conversions:
            chosen: Values = self.remembered(self._chosen, unit, call)
            return chosen
        callee = unit.expressions[call.of]
        found = self.find(unit, callee.of if type(callee) is links.Apply else call.of)
        return self._fitting(found, unit, call) if len(found) > 1 else found

    def _result(self, unit: Unit, call: links.Call) -> Values:
        results: Values = ()
        for callee in self._called(unit, call):
            if isinstance(callee, Type):
                results += self._constructed(callee, unit, call)
            elif isinstance(callee, Outside):
                own_name = callee.name.rpartition(callee.rules.separator)[2]
                if unit.rules.calls_construct and own_name[:1].isupper() and not callee.is_instance:
                    results += self.instances((callee,))
            else:
                for function in self._fitting(tuple(self._functions((callee,))), unit, call):
                    assert isinstance(function, Function)
                    values = self._returned(function)
                    if call.items and has_variables(values):
                        values = substitute(values, self._inferred(function, unit, call))
                    results += values
        return distinct(results)

    def _constructed(self, kind: Type, unit: Unit, call: links.Call) -> Values:
        if call.items and not kind.arguments and kind.unit.scopes[kind.scope].generics:
            for constructor in self._functions((kind,))[:1]:
                return substitute(
                    self.instances((replace(kind, arguments=self._inferred(constructor, unit, call)),)), ()
                )
        return self.instances((kind,))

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
                if pattern.unit.rules.conversions and isinstance(given[0], Function | Type):
                    self._match(tuple(self._functions((pattern,))), given, inferred, depth)
                for actual in (ancestor for value in given for ancestor in self.ancestors(value)):
                    if _same_class(actual, pattern):
                        assert isinstance(actual, Scoped)
                        known = dict(actual.arguments)
                        for variable, inner in pattern.arguments:
                            self._match(inner, known.get(variable, ()), inferred, depth - 1)

    def _fitting(self, candidates: Values, unit: Unit, call: links.Call) -> Values:
        """Those that take this many arguments; where overloads are distinct, those that suit them best."""
        if len(candidates) < 2:
            return candidates
        count = len(call.items)
        fitting: list[tuple[Value, Function | None]] = []
        for candidate in candidates:
            function = function_of(candidate)
            scope = function and function.unit.scopes[function.scope]
            if not scope or (count <= scope.most and (count >= scope.fewest or call.spread)):
                fitting.append((candidate, function))
        if len(fitting) > 1 and unit.rules.overloads:
            given = [self.evaluate(unit, item) for item in call.items]
            scores = [self._suitability(function, given) if function else 0 for _, function in fitting]
            best = [pair for pair, score in zip(fitting, scores, strict=True) if score == max(scores)]
            # Of equals, an override comes before what it overrides.
            nearest = best[0][0]
            is_free = type(nearest) is Declaration and nearest.unit.scopes[nearest.scope].kind == links.MODULE
            fitting = [pair for pair in best if is_free or _same_class(pair[0], nearest)] or best
        return tuple(candidate for candidate, _ in fitting) or candidates

    def _suitability(self, function: Function, given: Sequence[Values]) -> int:
        scope = function.unit.scopes[function.scope]
        score = int(scope.most != links.MANY)
        for parameter, values in zip(scope.parameters, given, strict=False):
            wanted = self.evaluate(function.unit, parameter)
            if not values or not wanted or isinstance(wanted[0], Variable):
                continue
            if any(_same_class(value, want) for value in values for want in wanted):
                score += 8
            elif any(_same_class(a, want) for v in values for a in self.ancestors(v) for want in wanted):
                score += 4
            else:
                score -= 4
        return score


def _taking(found: Values, count: int, type_count: int) -> list[tuple[Value, Function]]:
    """The functions that take this many arguments, and type arguments if any are given."""
    fitting = []
    for one in found:
        if function := function_of(one):
            scope = function.unit.scopes[function.scope]
            if scope.fewest <= count <= scope.most and type_count in (0, len(scope.generics)):
                fitting.append((one, function))
    return fitting


def _same_class(one: Value, other: Value) -> bool:
    if isinstance(one, Scoped | Declaration) and isinstance(other, Scoped | Declaration):
        return one.unit is other.unit and one.scope == other.scope
    return one == other
