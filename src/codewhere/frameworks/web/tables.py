"""Unrolls a loop over a table that the file spells out, as in `for prefix, router in [...]`."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from codewhere.frameworks import flow
from codewhere.frameworks.call_reader import ancestors
from codewhere.frameworks.calls import Call, Elements, Site, Value

MAX_ROWS = 200


@dataclass(frozen=True)
class _Turn(Call):
    """A call as one turn of a loop makes it."""

    values: dict[str, Value] = field(compare=False)  # The key is how the loop's body spells the value.

    @cached_property
    def _elements(self) -> Elements:
        written = Call(self.reader, self.node)
        return Elements(
            [self.values.get(each.text, each) for each in written.arguments],
            {key: self.values.get(each.text, each) for key, each in written.keywords.items()},
        )


def turns(call: Call) -> list[Call]:
    """Gives the call once for each row of the table, or else as it is."""
    # A loop gives the path or the router first, and its call begins a chain.
    if flow.previous_call(call) or not (call.keywords or any(each.name for each in call.arguments[:1])):
        return [call]
    variables, table = _loop_around(call)
    rows = (table.assigned or table).items[:MAX_ROWS] if table else []
    values = [_values(variables, row) for row in rows]
    given = {each.text for each in (*call.arguments, *call.keywords.values())}
    is_used = any(given & each.keys() for each in values)
    return [_Turn(call.reader, call.node, each) for each in values] if is_used else [call]


def _loop_around(call: Call) -> tuple[str, Value | None]:
    """Gives the text that declares the loop's variables, and what it runs over."""
    reader = call.reader
    for node in ancestors(call.node):
        if node.type in reader.syntax.functions:
            taker = flow.passed_to(Site(reader, node))
            listed = node.child_by_field_name("parameters") or node.child_by_field_name("parameter")
            if not (taker and listed and taker[0].name in ("forEach", "map")):
                break
            return reader.parsed.text((reader.children(listed) or [listed])[0]), taker[0].receiver
        if node.type.startswith("for_"):
            for head in (node, *node.named_children[:1]):
                left, right = head.child_by_field_name("left"), head.child_by_field_name("right")
                if left and right:
                    return reader.parsed.text(left).removeprefix("_, "), Value(
                        reader, reader.innermost(right)
                    )
    return "", None


def _values(variables: str, row: Value) -> dict[str, Value]:
    fields = {each.text: each for each in row.items} | row.entries
    if variables.startswith("{"):
        return fields
    names = re.findall(r"\w+", variables.partition(":")[0])
    if len(names) != 1:
        return dict(zip(names, row.items, strict=False))
    return {names[0]: row} | {f"{names[0]}.{key}": value for key, value in fields.items()}
