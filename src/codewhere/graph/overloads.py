"""Chooses among overloads: strictly where the rules list `conversions`, and by likeness elsewhere."""

from collections.abc import Sequence
from typing import NamedTuple

from codewhere.graph.lookup import Lookup
from codewhere.graph.values import (
    Declaration,
    Function,
    Object,
    Outside,
    Scoped,
    Type,
    Unit,
    Value,
    Values,
    Variable,
    same_class,
    substitute,
)
from codewhere.syntax import links
from codewhere.syntax.link_rules import ImplicitMethods, OverloadRules

# What passing a value costs: 0 for its own type, then more for each step away.
_GENERIC, _ROOT, UNSURE, IMPOSSIBLE = 100, 200, 1000, 2000
_MAX_COMPARED = 16  # arguments


class _Overload(NamedTuple):
    found: Value
    function: Function
    wanted: list[Values]
    costs: list[int]
    spare: int  # defaults that are filled in, or `MANY` if arguments are gathered


class Overloads:
    """The strict choice. An overload is left out only if it surely loses."""

    def __init__(self, lookup: Lookup, rules: OverloadRules, implicit: ImplicitMethods) -> None:
        self._lookup = lookup
        self._rules = rules
        self._implicit = implicit

    def best(self, candidates: Sequence[tuple[Value, Function]], given: Sequence[Values]) -> Values:
        """Those that the call may mean, in their order. None, if the arguments suit none."""
        rated = [self._rate(found, function, given[:_MAX_COMPARED]) for found, function in candidates]
        rated = [one for one in rated if IMPOSSIBLE not in one.costs]
        left: list[_Overload] = []
        for one in rated:
            if not any(self._beats(other, one) or _overrides(other, one) for other in left):
                left = [*(other for other in left if not self._beats(one, other)), one]
        return tuple(one.found for one in left)

    def _rate(self, found: Value, function: Function, given: Sequence[Values]) -> _Overload:
        scope = function.unit.scopes[function.scope]
        declared = [self._lookup.evaluate(function.unit, one) for one in scope.parameters[: len(given)]]
        if function.arguments:
            declared = [substitute(one, function.arguments) for one in declared]
        wanted = declared + (declared[-1:] or [()]) * (len(given) - len(declared))
        costs = [self.cost(values, types) for values, types in zip(given, wanted, strict=True)]
        spare = links.MANY if scope.most == links.MANY else scope.most - len(given)
        if spare == links.MANY and given and len(given) == len(scope.parameters):
            # The last argument may be the whole array. If its type is not known, that cannot be ruled out.
            elements = tuple(one for value in given[-1] for one in self._elements(value))
            if (elements or not given[-1]) and (cost := self.cost(elements, wanted[-1])) <= costs[-1]:
                costs[-1], wanted[-1], spare = cost, (*wanted[-1], function), 0
        return _Overload(found, function, wanted, costs, spare)

    def _elements(self, value: Value) -> Values:
        is_array = isinstance(value, Object) and self._name(value) == "Array" and value.arguments
        return value.arguments[0][1] if is_array and isinstance(value, Object) else ()

    def _beats(self, one: _Overload, other: _Overload) -> bool:
        if other.spare == links.MANY > one.spare and UNSURE not in one.costs:
            return True
        is_better = one.spare < other.spare
        for position, (cost, rival) in enumerate(zip(one.costs, other.costs, strict=True)):
            if one.wanted[position] and one.wanted[position] == other.wanted[position]:
                continue
            # A rival that may not even apply loses to the argument's own type alone.
            if cost == UNSURE or cost > rival or (rival == UNSURE and cost):
                return False
            is_better = is_better or cost < rival
        return is_better and not (one.spare == links.MANY > other.spare)

    def cost(self, given: Values, wanted: Values) -> int:
        """Of passing what may be any of these values."""
        if not wanted:
            return UNSURE
        if not given:
            is_root = self._name(wanted[0]) == self._rules.root_type
            return _ROOT if is_root else UNSURE
        costs = [min(self._cost(value, one) for one in wanted) for value in given]
        # Numbers are promoted to the widest. Of other values, it may be only some that are passed.
        is_one_type = len(set(costs)) == 1 or all(self._name(one) in self._rules.primitives for one in given)
        return max(costs) if is_one_type else min(max(costs), UNSURE)

    def _cost(self, value: Value, wanted: Value) -> int:
        rules, lookup = self._rules, self._lookup
        if value == wanted:
            return 0
        if isinstance(wanted, Variable):
            bounds = lookup.bounds(wanted)
            cost = max((self._cost(value, bound) for bound in bounds), default=_GENERIC)
            return cost + 1 if cost < _GENERIC else cost
        own, name = self._name(value), self._name(wanted)
        if own in rules.conversions and name in rules.conversions[own]:
            return rules.conversions[own].index(name) + 1
        if name == rules.root_type:
            return _ROOT
        if isinstance(value, Variable):
            return min((self._cost(bound, wanted) for bound in lookup.bounds(value)), default=IMPOSSIBLE)
        if isinstance(value, Function | Type):
            return self._function_cost(value, wanted)
        ancestors = lookup.ancestors(value)
        for distance, ancestor in enumerate(ancestors):
            if isinstance(wanted, Object) and isinstance(ancestor, Object) and _is_same(ancestor, wanted):
                inner = self._argument_cost(ancestor, wanted)
                return inner if inner >= UNSURE else distance + min(inner, _GENERIC - 1)
            if ancestor == wanted:
                return distance
        conversion = self._implicit.conversion
        if isinstance(wanted, Object) and conversion and lookup.member(wanted, conversion):
            return UNSURE
        if not name or name in rules.conversions or own in rules.conversions or own == rules.root_type:
            return IMPOSSIBLE
        # What a library's class extends is not known, and the prelude leaves out what it does not declare.
        is_open = any(
            isinstance(one, Outside) or (self._name(one) and isinstance(wanted, Outside)) for one in ancestors
        )
        return UNSURE if is_open else IMPOSSIBLE

    def _argument_cost(self, value: Object, wanted: Object) -> int:
        known, costs = dict(value.arguments), [0]
        is_array = self._name(value) == "Array"
        for variable, inner in wanted.arguments:
            given = known.get(variable, ())
            cost = self.cost(given, inner)
            if not is_array:  # variance is not known, so these only break ties
                cost = min(cost, 1)
            elif cost and given and self._name(given[0]) in self._rules.primitives:
                cost = IMPOSSIBLE if not isinstance(inner[0], Variable) else cost
            elif cost and given and inner and self._name(inner[0]) in self._rules.primitives:
                cost = IMPOSSIBLE
            costs.append(cost)
        return max(costs)

    def _function_cost(self, value: Function | Type, wanted: Value) -> int:
        """A lambda suits an interface whose method takes as many arguments."""
        if self._name(wanted) in self._rules.conversions:
            return IMPOSSIBLE
        if not isinstance(wanted, Object):
            return UNSURE
        methods = [
            f for found in self._lookup.member(wanted, self._implicit.call) if (f := function_of(found))
        ]
        own = value.unit.scopes[value.scope]
        if len(methods) != 1 or own.name:
            return UNSURE if methods else IMPOSSIBLE
        return 0 if methods[0].unit.scopes[methods[0].scope].most == own.most else IMPOSSIBLE

    def _name(self, value: Value) -> str:
        """The full name of a library's type. Ours have none."""
        if isinstance(value, Outside):
            return value.name
        return (
            value.unit.scopes[value.scope].name if isinstance(value, Object) and not value.unit.path else ""
        )


def taking(found: Values, count: int, type_count: int) -> list[tuple[Value, Function]]:
    """The functions that take this many arguments, and type arguments if any are given."""
    left = []
    for one in found:
        if function := function_of(one):
            scope = function.unit.scopes[function.scope]
            if scope.fewest <= count <= scope.most and type_count in (0, len(scope.generics)):
                left.append((one, function))
    return left


def fitting(lookup: Lookup, candidates: Values, unit: Unit, call: links.Call) -> Values:
    """Those that take this many arguments; where overloads are distinct, those that suit them best."""
    if len(candidates) < 2:
        return candidates
    count = len(call.items)
    left: list[tuple[Value, Function | None]] = []
    for candidate in candidates:
        function = function_of(candidate)
        scope = function and function.unit.scopes[function.scope]
        if not scope or (count <= scope.most and (count >= scope.fewest or call.spread)):
            left.append((candidate, function))
    if len(left) > 1 and unit.rules.overloads:
        given = [lookup.evaluate(unit, item) for item in call.items]
        scores = [_suitability(lookup, function, given) if function else 0 for _, function in left]
        best = [pair for pair, score in zip(left, scores, strict=True) if score == max(scores)]
        # Of equals, an override comes before what it overrides.
        nearest = best[0][0]
        is_free = type(nearest) is Declaration and nearest.unit.scopes[nearest.scope].kind == links.MODULE
        left = [pair for pair in best if is_free or same_class(pair[0], nearest)] or best
    return tuple(candidate for candidate, _ in left) or candidates


def _suitability(lookup: Lookup, function: Function, given: Sequence[Values]) -> int:
    scope = function.unit.scopes[function.scope]
    score = int(scope.most != links.MANY)
    for parameter, values in zip(scope.parameters, given, strict=False):
        wanted = lookup.evaluate(function.unit, parameter)
        if not values or not wanted or isinstance(wanted[0], Variable):
            continue
        if any(same_class(value, want) for value in values for want in wanted):
            score += 8
        elif any(same_class(a, want) for v in values for a in lookup.ancestors(v) for want in wanted):
            score += 4
        else:
            score -= 4
    return score


def function_of(found: Value) -> Function | None:
    if isinstance(found, Declaration):
        value = found.unit.expressions[found.binding.value]
        if type(value) is links.Definition and found.unit.scopes[value.scope].kind == links.CALLABLE:
            return Function(found.unit, value.scope, found.arguments)
    return found if isinstance(found, Function) else None


def _is_same(one: Scoped, other: Scoped) -> bool:
    """Whether they are one class, of which they may be different parts."""
    shares = one.unit.scopes[one.scope].shares
    is_part = shares is not None and shares == other.unit.scopes[other.scope].shares
    return is_part or same_class(one, other)


def _overrides(nearer: _Overload, further: _Overload) -> bool:
    """Lookups give a class's methods before those of its bases."""
    own, other = (one.function.unit.scopes[one.function.scope] for one in (nearer, further))
    owner, base = nearer.function.unit.scopes[own.parent], further.function.unit.scopes[other.parent]
    if (owner.name == base.name and len(owner.generics) == len(base.generics)) or own.most != other.most:
        return False
    return all(map(_is_alike, nearer.wanted, further.wanted))


def _is_alike(one: Values, other: Values) -> bool:
    if not one or not other or isinstance(other[0], Variable):
        return True
    if isinstance(one[0], Object) and isinstance(other[0], Object):
        inner = dict(other[0].arguments)
        return _is_same(one[0], other[0]) and all(
            _is_alike(given, inner.get(key, ())) for key, given in one[0].arguments
        )
    return one[0] == other[0]
