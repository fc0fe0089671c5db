"""What a call may mean, takes and returns."""

from msgspec.structs import replace

from codewhere.graph.inference import Inference
from codewhere.graph.overloads import IMPOSSIBLE, UNSURE, Overloads, fitting, function_of, taking
from codewhere.graph.values import (
    Foreign,
    Function,
    Outside,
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

MAX_GROUP = 12  # type arguments, or items of a tuple


class Calls(Inference):
    def callees(self, unit: Unit, call: links.Call) -> Values:
        """The declarations that a call may mean, with the overloads that do not fit left out."""
        if unit.rules.strict_overloads:
            chosen: Values = self.remembered(self._chosen, unit, call)
            return chosen
        callee = unit.expressions[call.of]
        found = self.find(unit, callee.of if type(callee) is links.Apply else call.of)
        return fitting(self, found, unit, call) if len(found) > 1 else found

    def _chosen(self, unit: Unit, call: links.Call) -> Values:
        """`callees`, where arguments choose strictly. A method that does not fit may hide a library's."""
        applied = unit.expressions[call.of]
        number, type_count = (
            (applied.of, len(applied.items)) if type(applied) is links.Apply else (call.of, 0)
        )
        callee, found = unit.expressions[number], self.find(unit, number)
        candidates = taking(found, len(call.items), type_count)
        extensions = self.extension_methods(unit, callee) if type(callee) is links.Member else ()
        if not extensions and len(candidates) == 1:
            return (candidates[0][0],)
        assert unit.rules.strict_overloads
        overloads = Overloads(self, unit.rules.strict_overloads, unit.rules.implicit)
        given = [self.evaluate(unit, item) for item in call.items] if candidates or extensions else []
        if best := overloads.best(candidates, given):
            return best
        if extensions and type(callee) is links.Member:
            applicable = taking(extensions, len(call.items), type_count)
            cost, extended = self._extending(applicable, self.evaluate(unit, callee.of), overloads)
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

    def _called(self, unit: Unit, call: links.Call) -> Values:
        """What `callees` hold, with the type arguments that the call gives them."""
        callee = unit.expressions[call.of]
        if type(callee) is not links.Apply:
            return self.held(self.callees(unit, call))
        if not unit.rules.strict_overloads:
            return self.evaluate(unit, call.of)
        given = [self.evaluate(unit, item) for item in callee.items[:MAX_GROUP]]
        return substitute(tuple(self._applied(one, given) for one in self.held(self.callees(unit, call))), ())

    def _result(self, unit: Unit, call: links.Call) -> Values:
        results: Values = ()
        for callee in self._called(unit, call):
            if isinstance(callee, Type):
                results += self._constructed(callee, unit, call)
            elif isinstance(callee, Outside):
                own_name = callee.name.rpartition(callee.rules.library.separator)[2]
                if (
                    unit.rules.library.capitalised_classes
                    and own_name[:1].isupper()
                    and not callee.is_instance
                ):
                    results += self.instances((callee,))
            else:
                for function in fitting(self, tuple(self._functions((callee,))), unit, call):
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

    def _expected(self, unit: Unit, number: int, position: int) -> Values:
        call = unit.expressions[number]
        assert type(call) is links.Call
        functions: Values = tuple(self._functions(self._called(unit, call)))
        values: Values = ()
        for function in fitting(self, functions, unit, call):
            assert isinstance(function, Function)
            values += substitute(self._parameter((function,), position), self._inferred(function, unit, call))
        return distinct(values)
