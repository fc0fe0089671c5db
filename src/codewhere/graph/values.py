"""What expressions evaluate to. Having no value means that nothing is known."""

from collections.abc import Iterable

import msgspec
from msgspec.structs import replace

from codewhere.syntax.link_rules import LinkRules
from codewhere.syntax.links import DECLARED, PROTOTYPE, Binding, Links

MAX_VALUES = 8
MAX_DECLARATIONS = 64  # of one name
MAX_TYPE_DEPTH = 4  # of type arguments inside type arguments


class Unit:
    """A file's links, loaded. The prelude's path is empty."""

    __slots__ = ("exports", "expressions", "path", "references", "rules", "scopes")

    def __init__(self, path: str, links: Links, rules: LinkRules) -> None:
        self.path = path
        self.rules = rules
        self.scopes = links.scopes
        self.exports = links.exports
        self.expressions = links.expressions
        self.references = links.references


class Value(msgspec.Struct, frozen=True, gc=False):
    pass


Values = tuple[Value, ...]


class Variable(Value, frozen=True):
    """A type parameter that nothing has been put in for."""

    unit: Unit
    expression: int


Arguments = tuple[tuple[Variable, Values], ...]  # what type parameters stand for


class Scoped(Value, frozen=True):
    unit: Unit
    scope: int
    arguments: Arguments = ()


class Type(Scoped, frozen=True):
    """A class itself."""


class Object(Scoped, frozen=True):
    """An instance of a class."""


class Inherited(Scoped, frozen=True):
    """An instance, seen through `super`."""


class Function(Scoped, frozen=True):
    pass


class Namespace(Scoped, frozen=True):
    """A scope of one file that has members and no instances."""


class Module(Value, frozen=True):
    path: str  # of a file, or of a folder that only holds modules
    rules: LinkRules


class Shared(Value, frozen=True):
    """A space that many files may add to."""

    name: str
    rules: LinkRules


class Outside(Value, frozen=True):
    """Something in a library, or an instance of it."""

    name: str
    rules: LinkRules
    is_instance: bool = False


class Several(Value, frozen=True):
    items: tuple[Values, ...]


class Declaration(Value, frozen=True):
    """A binding that a name led to. Only lookups give these; evaluating gives what they hold."""

    unit: Unit
    scope: int
    name: str
    binding: Binding
    arguments: Arguments = ()


class Foreign(Value, frozen=True):
    """What a lookup gives for a name that leads out of the indexed code."""

    name: str
    values: Values = ()
    undeclared: bool = False  # nothing says where it comes from, so it may be a global of another file


def is_indexed(found: Value) -> bool:
    return not isinstance(found, Foreign | Outside)


def is_ours(value: Value) -> bool:
    return isinstance(value, Scoped) and bool(value.unit.path)


def has_flag(found: Value, flag: int) -> bool:
    return isinstance(found, Declaration) and bool(found.binding.flags & flag)


def same_class(one: Value, other: Value) -> bool:
    if isinstance(one, Scoped | Declaration) and isinstance(other, Scoped | Declaration):
        return one.unit is other.unit and one.scope == other.scope
    return one == other


def preferred(found: Iterable[Value]) -> Values:
    """Definitions rather than prototypes, and a declared type rather than what is assigned."""
    found = tuple(found)
    if len(found) < 2:
        return found
    found = tuple(dict.fromkeys(found))
    found = tuple(d for d in found if not has_flag(d, PROTOTYPE)) or found
    return (tuple(d for d in found if has_flag(d, DECLARED)) or found)[:MAX_DECLARATIONS]


def distinct(values: Iterable[Value]) -> Values:
    found = tuple(values)
    return tuple(dict.fromkeys(found))[:MAX_VALUES] if len(found) > 1 else found


def substitute(values: Values, arguments: Arguments, depth: int = MAX_TYPE_DEPTH) -> Values:
    """Puts types in for type parameters, and cuts off what nests too deeply."""
    if not depth:
        return ()
    result: list[Value] = []
    for value in values:
        if isinstance(value, Variable):
            given = next((given for key, given in arguments if key == value), None)
            result += (value,) if given is None else substitute(given, (), depth)
        elif isinstance(value, Several):
            result.append(Several(tuple(substitute(item, arguments, depth - 1) for item in value.items)))
        elif isinstance(value, Scoped | Declaration):
            own = tuple((key, substitute(given, arguments, depth - 1)) for key, given in value.arguments)
            if not isinstance(value, Type) and arguments and _is_open(value):
                known = {key for key, _ in own}
                own += tuple(
                    (key, substitute(given, (), depth - 1)) for key, given in arguments if key not in known
                )[: max(0, MAX_VALUES - len(own))]
            result.append(replace(value, arguments=own) if own else value)
        else:
            result.append(value)
    return distinct(result)


def _is_open(value: Scoped | Declaration) -> bool:
    """Whether it may use the type parameters around it, as a function or an unnamed type does."""
    return not isinstance(value, Object) or not value.unit.scopes[value.scope].name


def has_variables(values: Values) -> bool:
    for value in values:
        if isinstance(value, Variable):
            return True
        if isinstance(value, Several) and any(map(has_variables, value.items)):
            return True
        if isinstance(value, Scoped) and any(has_variables(given) for _, given in value.arguments):
            return True
    return False
