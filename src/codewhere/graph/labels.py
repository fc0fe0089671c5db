"""Matches the arguments of a call to the parameters of a function, by their labels."""

from collections.abc import Sequence

from codewhere.syntax.links import TRAILING, Call, Label, Scope


def parameters_for(function: Scope, call: Call | None) -> tuple[int, ...]:
    """Returns the function's parameters in the order of the call's arguments."""
    if call is None or call.labels is None or function.labels is None:
        return function.parameters
    return tuple(function.parameters[place] for place in places(function.labels, call.labels) or ())


def takes_labels(function: Scope, call: Call) -> bool:
    return function.labels is None or places(function.labels, call.labels or ()) is not None


def places(declared: Sequence[Label], given: Sequence[str]) -> list[int] | None:
    """Returns the position of each argument's parameter, or None if the labels do not fit."""
    free, found = dict(enumerate(declared)), list[int]()
    for position, name in enumerate(given):
        last = found[-1] if found else -1
        if name == TRAILING:
            later = given[position + 1 :]
            takers = [at for at, one in free.items() if at > last and one.may_trail and one.name not in later]
            place = next((at for at in takers if not free[at].is_optional), takers[0] if takers else None)
        elif not name and found and declared[last].is_variadic:
            place = last
        else:
            place = next((at for at, one in free.items() if one.name == name), None)
        if place is None:
            return None
        free.pop(place, None)
        found.append(place)
    return found if all(one.is_optional for one in free.values()) else None
