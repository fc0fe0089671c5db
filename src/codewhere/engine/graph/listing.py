"""What the answers about usages and about uses share: rows under the definitions they belong to."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from codewhere.engine.graph.paging import Page, fitting, size
from codewhere.engine.replies.graph import DefinitionSummary, Row, SymbolAnswer
from codewhere.graph.queries.symbols import SymbolMatch

AnyRow = TypeVar("AnyRow", bound=Row)

MAX_DEFINITIONS = 10  # Further ones are listed only if they have a row on the page.
MAX_CODE_CHARACTERS = 140
COUNTS_BYTES = 40  # The counts in a definition's heading take this much.


def summary_of(match: SymbolMatch) -> DefinitionSummary:
    name, nodes, is_external, _ = match.subject
    kind = nodes[0].kind if nodes else "external" if is_external else "undefined"
    path, line = (nodes[0].path, nodes[0].line) if nodes else ("", 0)
    return DefinitionSummary(symbol=name, type=kind, repo_name=match.source.name, path=path, line=line)


def excerpt(code: str, name: str) -> str:
    if len(code) <= MAX_CODE_CHARACTERS:
        return code
    start = max(0, min(code.find(name) - MAX_CODE_CHARACTERS // 3, len(code) - MAX_CODE_CHARACTERS))
    end = start + MAX_CODE_CHARACTERS
    return "…" * (start > 0) + code[start:end] + "…" * (end < len(code))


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
    counted = set(listed)

    def with_heading(row: AnyRow) -> int:
        if row.definition is None or row.definition in counted:
            return cost(row)
        counted.add(row.definition)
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
