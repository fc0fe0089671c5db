"""What may break if a symbol changes, or because of the changes since a commit, and which tests reach it."""

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from codewhere.engine.graph import naming
from codewhere.engine.graph.paging import Headings, Page, RowFilter, fitting, how_to_go_on, size
from codewhere.engine.replies.graph import Affected, Change, ImpactReply
from codewhere.errors import CodewhereError
from codewhere.graph.queries.reach import Reached, reach
from codewhere.graph.queries.reader import Node, is_test_file
from codewhere.syntax.facts import FUNCTION_KINDS
from codewhere.workspace.graphs import GraphSource

if TYPE_CHECKING:
    from codewhere.engine.graph.changes import Comparer

MAX_ROWS = 60
_URGENCY = ("removed", "modified", "assumed", "added")


class _Start(NamedTuple):
    source: GraphSource
    changes: list[Change]
    nodes: list[Node]
    known: Iterable[Reached] = ()
    broken: Iterable[str] = ()


def of_symbol(sources: list[GraphSource], symbol: str, page: Page) -> ImpactReply:
    meanings = naming.meanings(sources, symbol)
    defined = [meaning for meaning in meanings if meaning.subject.nodes]
    if not defined:
        outside = f"{symbol!r} is not defined in the indexed code. Ask for its usages."
        return ImpactReply(status="empty", hint=outside if meanings else naming.not_found(sources, symbol))
    starts = []
    for source in sources:
        subjects = [meaning.subject for meaning in defined if meaning.source is source]
        changes = [
            Change(**_place(source, node, node.line), type=node.kind, change="assumed")
            for node in (subject.nodes[0] for subject in subjects)
        ]
        nodes = [node for subject in subjects for node in subject.nodes]
        members = (source.reader.inside(node) for node in nodes if node.kind not in FUNCTION_KINDS)
        starts.append(_Start(source, changes, [*nodes, *(node for each in members for node in each)]))
    return _reply(starts, page, naming.ambiguity(len(defined)))


def of_changes(comparer: "Comparer", sources: list[GraphSource], ref: str, page: Page) -> ImpactReply:
    starts, errors = [], []
    for source in sources:
        try:
            starts.append(_since(comparer, source, ref))
        except CodewhereError as error:
            errors.append((source.name, error))
    if not starts:
        raise errors[0][1]
    note = " ".join(f"{name} is left out: {error.message}" for name, error in errors)[:300]
    if broken := [repr(path[-100:]) for start in starts for path in start.broken][:3]:
        note = naming.joined(
            f"New syntax errors in {', '.join(broken)} may make definitions seem removed.", note
        )
    if not any(start.changes for start in starts):
        hint = f"No indexed file differs from {ref[:100]}. For committed work, give a ref such as HEAD~1."
        return ImpactReply(status="empty", hint=naming.joined(hint, note))
    return _reply(starts, page, note)


def _since(comparer: "Comparer", source: GraphSource, ref: str) -> _Start:
    from codewhere.graph.queries.removed import users_of_removed
    from codewhere.graph.queries.stale_names import FileText, users_of_dropped

    changes, earlier, dropped_imports, broken = comparer.difference(source, ref)
    files = {path: source.reader.file(path) for path in {change.path for change, _ in changes}}
    ids = [
        file.id | key
        for change, key in changes
        if (file := files[change.path]) and change.change != "removed"
    ]
    nodes = sorted(source.reader.nodes(ids).values(), key=lambda node: node.order)
    known = list(users_of_removed(source.reader, source.snapshot, earlier)) if earlier else []
    for path, names in dropped_imports.items():
        entry = source.snapshot.entry(path)
        assert entry
        known += users_of_dropped(FileText(source.reader, path, source.snapshot.document(entry).lines), names)
    return _Start(source, [change for change, _ in changes], nodes, known, broken)


def _reply(starts: list[_Start], page: Page, note: str) -> ImpactReply:
    wanted = RowFilter(page, [start.source for start in starts])
    changes = sorted((change for start in starts for change in start.changes), key=_urgency)
    asked = [change for change in changes if change.change == "assumed"]
    changed = asked or [change for change in changes if wanted.admits(change.repo_name, change.path)]
    dropped = unlisted = len(changes) - len(changed)
    affected: list[Affected] = []
    tests: list[Affected] = []
    for source, _, nodes, known, _ in starts:
        itself = [Reached(node, 0, True, node.line, "", "") for node in nodes if node.is_test and node.family]
        reached = list(
            {each.node.id: each for each in [*itself, *reach(source.reader, nodes, known)]}.values()
        )
        functions = {each.node.id for each in reached if each.node.kind in FUNCTION_KINDS}
        with_tests = {each.node.path for each in reached if each.node.kind != "file"}
        for node, depth, is_certain, line, relationship, via in reached:
            is_detail = node.parent in functions or (node.kind == "file" and node.path in with_tests)
            if node.is_test and is_detail:
                continue
            if not wanted.admits(source.name, node.path):
                dropped += 1
            else:
                certainty = "resolved" if is_certain else "possible"
                row = Affected(
                    **_place(source, node, line),
                    depth=depth,
                    certainty=certainty,
                    relationship_type=relationship,
                    via=via,
                )
                (tests if node.is_test else affected).append(row)
    affected.sort(
        key=lambda row: (
            row.depth > 1,
            row.certainty == "possible",
            row.depth,
            row.relationship_type == "IMPORTS",
        )
    )
    tests = _a_few_from_each_file_first(tests)
    reply = ImpactReply(
        total_changed=len(changed),
        total_affected=len(affected),
        total_tests=len(tests),
        possible_affected=sum(row.certainty == "possible" for row in affected),
        possible_tests=sum(row.certainty == "possible" for row in tests),
        total_test_files=len({(test.repo_name, test.path) for test in tests}),
        spans_repositories=len(starts) > 1,
    )
    _fill(reply, changed, affected, tests, page)
    kept = len(changed) - len(asked) + len(affected) + len(tests)
    filtered = wanted.advice(kept, dropped, "row")
    if filtered and not kept:
        reply.status = "empty"
    reply.hint = naming.joined(
        filtered,
        f"Changes outside the path filter ({unlisted:,}) are followed, but not listed." if unlisted else "",
        _advice(reply, page),
        "" if tests or wanted else "No test reaches this through calls that can be seen.",
        note,
        naming.caveat(node for start in starts for node in start.nodes if node.kind != "file"),
    )
    return reply


def _advice(reply: ImpactReply, page: Page) -> str:
    totals = reply.total_changed, reply.total_affected, reply.total_tests
    if page.offset >= max(totals) > 0:
        return f"The longest list has only {max(totals):,} rows; lower the offset."
    offset = page.offset + max(len(reply.changed), len(reply.affected), len(reply.tests))
    left = sum(max(0, total - offset) for total in totals)
    return f"{left:,} more rows are left out, the farthest first. {how_to_go_on(offset)}" if left else ""


def _urgency(change: Change) -> tuple[int, bool, bool]:
    return _URGENCY.index(change.change), change.type == "file", is_test_file(change.path, "text")


def _a_few_from_each_file_first(tests: list[Affected]) -> list[Affected]:
    """Files are what gets run, so as many as can be are named."""
    seen: Counter[tuple[str, str]] = Counter()

    def key(test: Affected) -> tuple[bool, bool, bool]:
        seen[test.repo_name, test.path] += 1
        is_helper = not is_test_file(test.path.rpartition("/")[2], "text")
        return seen[test.repo_name, test.path] > 2, is_helper, test.certainty == "possible"

    return sorted(sorted(tests, key=lambda test: (test.certainty == "possible", test.depth)), key=key)


def _fill(
    reply: ImpactReply, changed: list[Change], affected: list[Affected], tests: list[Affected], page: Page
) -> None:
    """One offset pages all three lists, so a page ends at the same row of each."""
    headings = Headings()

    def cost(row: Change | Affected) -> int:
        if isinstance(row, Change):
            return size(row.repo_name, row.path, row.symbol, row.type, row.renamed_to) + 24
        return size(row.repo_name, row.path, row.symbol, row.relationship_type, row.via) + 24

    def test_cost(row: Affected) -> int:
        return headings.cost(row.repo_name, row.path) + size(row.symbol) + 11

    def cost_at(at: int) -> int:
        rows: list[Change | Affected] = [*changed[at : at + 1], *affected[at : at + 1]]
        return sum(map(cost, rows)) + sum(map(test_cost, tests[at : at + 1]))

    positions = range(max(len(changed), len(affected), len(tests)))[page.rows(MAX_ROWS)]
    shown = slice(page.offset, page.offset + len(fitting(positions, cost_at, page.room)))
    reply.changed, reply.affected, reply.tests = changed[shown], affected[shown], tests[shown]
    reply.omitted = len(changed) + len(affected) + len(tests)
    reply.omitted -= len(reply.changed) + len(reply.affected) + len(reply.tests)


def _place(source: GraphSource, node: Node, line: int) -> dict[str, Any]:
    return {"symbol": naming.title(node), "repo_name": source.name, "path": node.path, "line": line}
