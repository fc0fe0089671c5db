"""From an expression to what it may be.

`Evaluator` is built in layers, a file each: scopes, classes, lookup, inference, calls, and this one.
They recur into each other, so an earlier layer declares as abstract what it needs of a later one.
"""

from codewhere.graph.calls import MAX_GROUP, Calls
from codewhere.graph.values import (
    Function,
    Inherited,
    Module,
    Namespace,
    Object,
    Outside,
    Several,
    Shared,
    Type,
    Unit,
    Values,
    Variable,
    distinct,
    substitute,
)
from codewhere.syntax import links


class Evaluator(Calls):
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
                return (Shared(unit.rules.modules.space(unit.path, name), unit.rules),)
        return ()

    def _definition(self, unit: Unit, number: int) -> Values:
        scope = unit.scopes[number]
        if scope.kind == links.CALLABLE:
            return (Function(unit, number),)
        if scope.kind == links.EXTENSION:
            return self.evaluate(unit, scope.subject)
        return (Namespace(unit, number) if scope.kind == links.MODULE else Type(unit, number),)

    def _imported(self, unit: Unit, specifier: str) -> Values:
        place = unit.rules.modules.locate(self.files, unit.path, specifier)
        if place is None:
            return ()
        if place.kind == "path":
            return (Module(place.name, unit.rules),)
        return (Shared(place.name, unit.rules) if place.kind == "space" else Outside(place.name, unit.rules),)
