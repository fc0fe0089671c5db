"""What a symbol uses. A class or a file uses whatever its members do."""

from collections.abc import Iterator

from codewhere.engine.graph import listing, naming
from codewhere.engine.graph.naming import SymbolMatch
from codewhere.engine.graph.paging import Page, RowFilter, fitting, size
from codewhere.engine.packages.cross_repository import CrossRepositoryResolver
from codewhere.engine.replies.graph import DependenciesReply, Dependency
from codewhere.graph.queries.incoming import Basis
from codewhere.graph.queries.outgoing import OutgoingEdge, edges_from
from codewhere.graph.queries.reader import CALLS, Node, Reader
from codewhere.graph.schema import EDGE_TYPES
from codewhere.syntax.facts import TYPE_KINDS
from codewhere.workspace.graphs import GraphSource

UNRESOLVED_BYTES = 300
MAX_ROWS = 100


def dependencies(
    sources: list[GraphSource], crossing: CrossRepositoryResolver, symbol: str, depth: int, page: Page
) -> DependenciesReply:
    reply = DependenciesReply(symbol_name=symbol, spans_repositories=len(sources) > 1)
    found = naming.meanings(sources, symbol)
    meanings = [meaning for meaning in found if meaning.subject.nodes]
    if not meanings:
        outside = f"{symbol!r} is not defined in the indexed code, so what it uses is not known."
        reply.status, reply.hint = "empty", outside if found else naming.not_found(sources, symbol)
        return reply
    definitions = [meaning.definition() for meaning in meanings]
    unresolved: dict[str, None] = {}
    wanted, dropped = RowFilter(page, sources), 0
    turns = []
    for number, meaning in enumerate(meanings):
        rows = list(_rows(meaning, number, depth, unresolved))
        if wanted:  # an external target may turn out to lie in another repository
            placed = [crossing.followed(meaning.source, row) for row in rows]
            rows = [row for row in placed if wanted.admits(row.library or row.repo_name, row.target_path)]
            dropped += len(placed) - len(rows)
        definitions[number].total = len(rows)
        definitions[number].possible = sum(row.certainty == "possible" for row in rows)
        turns += [((row.depth, number >= naming.MAX_DEFINITIONS, turn), row) for turn, row in enumerate(rows)]
    turns.sort(key=lambda pair: pair[0])

    def cost(row: Dependency) -> int:
        return (
            size(
                row.relationship_type,
                row.target,
                row.target_file if row.library else row.target_path,
                row.signature,
                row.reason,
                row.via,
            )
            + 32
        )

    chosen = (
        crossing.followed(meanings[row.definition or 0].source, row) for _, row in turns[page.rows(MAX_ROWS)]
    )
    reply.dependencies = listing.fill(reply, definitions, chosen, cost, page)
    reply.total_dependencies = len(turns)
    reply.omitted = len(turns) - len(reply.dependencies)
    if page.offset or not wanted.admits("", ""):
        unresolved = {}  # they have no path, and the first page has listed them
    reply.unresolved = fitting(unresolved, size, UNRESOLVED_BYTES if page.limit is None else page.room)
    if not turns:
        reply.status, reply.hint = "empty", "" if dropped else "It uses nothing that is known."
    hidden = len(unresolved) - len(reply.unresolved)
    reply.hint = naming.joined(
        reply.hint,
        wanted.advice(len(turns), dropped, "dependency"),
        page.advice(len(reply.dependencies), len(turns), "dependencies"),
        f"{hidden:,} more called names have unknown targets." if hidden else "",
        naming.ambiguity(len(meanings)),
        naming.caveat(node for meaning in meanings for node in meaning.subject.nodes),
    )
    return reply


def _rows(meaning: SymbolMatch, number: int, depth: int, unresolved: dict[str, None]) -> Iterator[Dependency]:
    """Each target once, at its first use. Deeper levels follow calls."""
    source, reader = meaning.source, meaning.source.reader
    frontier = {part: False for node in meaning.subject.nodes for part in (node, *reader.inside(node))}
    seen: set[Node | str] = {part for part in frontier if part not in meaning.subject.nodes}
    expanded = set(frontier)
    for level in range(1, depth + 1):
        doubts, frontier = frontier, {}
        for link in sorted(edges_from(reader, doubts), key=lambda link: _order(link, doubts[link.source])):
            user, line, kind, target, basis = link
            node = target if isinstance(target, Node) else None
            is_doubtful = doubts[user] or basis > Basis.EXTERNAL
            if node is None and basis == Basis.BY_NAME:
                unresolved[str(target)] = None
                continue
            for part in _run_by_calling(reader, node) if node and kind == CALLS and level < depth else ():
                if part not in expanded:
                    expanded.add(part)
                    frontier[part] = is_doubtful
            if target in seen:
                continue
            seen.add(target)
            yield Dependency(
                target=node.qualified_name if node else str(target),
                target_file=source.file(node.path) if node else "",
                target_path=node.path if node else "",
                target_line=node.line if node else 0,
                is_external=node is None,
                repo_name=source.name,
                path=user.path,
                line_number=line,
                relationship_type=EDGE_TYPES[kind],
                certainty="possible" if node and is_doubtful else basis.certainty,
                reason=naming.REASONS.get(basis, ""),
                depth=level,
                via=user.qualified_name if level > 1 else "",
                definition=number,
            )


def _run_by_calling(reader: Reader, node: Node) -> list[Node]:
    return reader.constructors(node.id) if node.kind in TYPE_KINDS else [node, *reader.inside(node)]


def _order(link: OutgoingEdge, is_doubtful: bool) -> tuple[object, ...]:
    is_guess = is_doubtful or link.basis > Basis.EXTERNAL
    target = link.target.order if isinstance(link.target, Node) else (True, link.target, 0, "")
    return link.basis == Basis.EXTERNAL, is_guess, link.type, link.source.path, link.line, target
