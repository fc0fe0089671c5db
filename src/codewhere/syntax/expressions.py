"""The table of one file's expressions, with a method for each usual way to make one."""

from collections.abc import Iterable

from codewhere.syntax.links import (
    SELF,
    UNKNOWN,
    AnyExpression,
    Apply,
    Builtin,
    Definition,
    Either,
    Element,
    First,
    Group,
    Instance,
    Item,
    Parameter,
    TypeParameter,
    Unknown,
    Unwrap,
)

MAX_CHOICES = 8  # A value is one of this many others at most.


class ExpressionTable:
    """Each method returns an expression's number. What is made of `UNKNOWN` alone is `UNKNOWN` too."""

    __slots__ = ("_builtins", "_numbers", "builtin_values", "expressions")

    def __init__(self) -> None:
        self.expressions: list[AnyExpression] = [Unknown()]
        self._numbers: dict[AnyExpression, int] = {}
        self._builtins: dict[tuple[str, tuple[int, ...]], int] = {}
        self.builtin_values: set[int] = set()

    def add(self, expression: AnyExpression) -> int:
        count = len(self.expressions)
        number = self._numbers.setdefault(expression, count)
        if number == count:
            self.expressions.append(expression)
        return number

    # Types

    def definition(self, scope: int) -> int:
        return self.add(Definition(scope))

    def instance(self, of: int) -> int:
        return of and self.add(Instance(of))

    def instance_of(self, class_scope: int) -> int:
        return class_scope and self.instance(self.definition(class_scope))

    def self_type(self, class_scope: int) -> int:
        """Returns the receiver's own type, which may be a subclass."""
        return class_scope and self.add(TypeParameter(class_scope, SELF, self.definition(class_scope)))

    def applied(self, generic: int, arguments: tuple[int, ...]) -> int:
        """Returns a generic type or function with its type arguments, if any of them is known."""
        return self.add(Apply(generic, arguments)) if generic and any(arguments) else generic

    def bare(self, value: int) -> int:
        """Returns the same type without its type arguments."""
        expression = self.expressions[value]
        return expression.of if type(expression) is Apply else value

    def builtin(self, name: str, *arguments: int) -> int:
        """Returns an instance of a type in the prelude."""
        value = self._builtins.get((name, arguments))
        if value is None:
            generic = self.add(Builtin(name))
            value = self.instance(self.applied(generic, arguments))
            self._builtins[name, arguments] = value
            self.builtin_values.add(value)
        return value

    # Choices

    def either(self, values: Iterable[int]) -> int:
        """Returns a value that may be each of these."""
        known = tuple(filter(None, values))
        if len(known) > 1:
            known = tuple(dict.fromkeys(known))[:MAX_CHOICES]
        return self.add(Either(known)) if len(known) > 1 else known[0] if known else UNKNOWN

    def first(self, preferred: int, otherwise: int) -> int:
        if preferred and otherwise and preferred != otherwise:
            return self.add(First((preferred, otherwise)))
        return preferred or otherwise

    def any_of(self, values: Iterable[int]) -> int:
        """Of values that must have one type, this stands for the first whose type is known."""
        known = tuple(dict.fromkeys(filter(None, values)))[:MAX_CHOICES]
        return self.add(First(known)) if len(known) > 1 else known[0] if known else UNKNOWN

    # Wholes and their parts

    def group(self, values: Iterable[int]) -> int:
        items = tuple(values)
        return self.add(Group(items)) if any(items) else UNKNOWN

    def item(self, of: int, position: int = -1) -> int:
        return of and self.add(Item(of, position))

    def element(self, of: int) -> int:
        """Returns what a loop over the value yields."""
        return of and self.add(Element(of))

    def unwrap(self, of: int, method: str) -> int:
        return of and self.add(Unwrap(of, method))

    def parameter(self, function: int, position: int) -> int:
        return function and self.add(Parameter(function, position))
