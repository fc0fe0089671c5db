"""What the answers about usages and about dependencies share: rows under the definitions they belong to."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from codewhere.engine.graph.naming import MAX_DEFINITIONS
from codewhere.engine.graph.paging import Page, fitting, size
from codewhere.engine.replies.graph import DefinitionSummary, Row, SymbolAnswer

AnyRow = TypeVar("AnyRow", bound=Row)

COUNTS_BYTES = 40  # of a definition's heading


def fill(
    reply: SymbolAnswer,
    definitions: list[DefinitionSummary],
    rows: Iterable[AnyRow],
    cost: Callable[[AnyRow], int],
    page: Page,
) -> list[AnyRow]:
    """Lists the first definitions and those that have a row. Returns the rows that fit beside them."""

    def heading(number: int) -> int:
        each = definitions[number]
        return size(each.type, each.symbol, each.repo_name, each.path, each.line) + COUNTS_BYTES

    first = range(len(definitions) if page.limit == 0 else min(len(definitions), MAX_DEFINITIONS))
    listed = set(fitting(first, heading, page.room / 3))
    paid = set(listed)

    def with_heading(row: AnyRow) -> int:
        if row.definition is None or row.definition in paid:
            return cost(row)
        paid.add(row.definition)
        return cost(row) + heading(row.definition)

    kept = fitting(rows, with_heading, page.room - sum(map(heading, listed)))
    numbers = sorted(listed.union(row.definition for row in kept if row.definition is not None))
    positions = {number: position for position, number in enumerate(numbers)}
    for row in kept:
        row.definition = None if row.definition is None else positions[row.definition]
    reply.definitions = [definitions[number] for number in numbers]
    reply.total_definitions = len(definitions)
    return sorted(
        kept, key=lambda row: (row.depth, row.certainty == "possible", row.definition is None, row.definition)
    )
