"""Says why a symbol was not found, and how far the graph can be trusted for one that was."""

from collections.abc import Iterable, Sequence

from codewhere.graph.queries import subjects
from codewhere.graph.queries.reader import Node, is_linked, is_resolved
from codewhere.graph.queries.source import GraphSource
from codewhere.notices import graph as notices
from codewhere.notices.base import Notice
from codewhere.syntax.detect import role_of


def not_found(sources: Sequence[GraphSource], symbol: str) -> list[Notice]:
    readers = [source.reader for source in sources]
    near = ", ".join(subjects.near_names(readers, symbol.rpartition(":")[2] or symbol))[:500]
    found = [notices.NEAR_NAMES(symbol=symbol, names=near) if near else notices.NOT_FOUND(symbol=symbol)]
    query = "SELECT DISTINCT language FROM files WHERE family = ''"
    if uncovered := _uncovered({language for reader in readers for (language,) in reader.execute(query)}):
        found.append(notices.LANGUAGES_LEFT_OUT(languages=uncovered))
    return found


def weak_languages(nodes: Iterable[Node]) -> list[Notice]:
    """Says why the edges of these definitions tell less than usual, if they do."""
    weak = {node.language for node in nodes if not is_resolved(node.language)}
    found = []
    if by_name := sorted(filter(is_linked, weak)):
        found.append(notices.MATCHED_BY_NAME(languages=", ".join(by_name)))
    if uncovered := _uncovered(weak):
        found.append(notices.NOT_COVERED(languages=uncovered))
    return found


def ambiguity(total: int) -> list[Notice]:
    return [notices.AMBIGUOUS(total=total)] if total > 1 else []


def _uncovered(languages: set[str]) -> str:
    return ", ".join(
        sorted(each for each in languages if role_of(each) == "code" and not is_linked(each))[:8]
    )
