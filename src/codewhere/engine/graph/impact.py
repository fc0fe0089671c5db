"""What may break if a symbol changes, or because of the changes since a commit, and which tests reach it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from codewhere.engine.graph import caveats, mentions
from codewhere.engine.graph.paging import HeadingCosts, Page, RowFilter, fitting, size
from codewhere.engine.replies.graph import Affected, Change, ImpactReply
from codewhere.errors import CodewhereError
from codewhere.graph.queries.reach import Reached, reach
from codewhere.graph.queries.reader import Node, is_test_file
from codewhere.graph.queries.resolution import SymbolResolver
from codewhere.graph.queries.source import GraphSource
from codewhere.notices import graph as notices
from codewhere.notices.base import Notice
from codewhere.syntax.facts import FUNCTION_KINDS

if TYPE_CHECKING:
    from codewhere.engine.graph.changes import CommitComparer

MAX_ROWS = 60
_URGENCY = ("removed", "modified", "assumed", "added")


class _Start(NamedTuple):
    """What has changed in one repository."""

    source: GraphSource
    changes: list[Change]
    nodes: list[Node]
    known: Iterable[Reached] = ()  # These use something that is gone, so no edge leads to them.
    broken: Iterable[str] = ()  # These files have new syntax errors.


def of_symbol(resolver: SymbolResolver, symbol: str, page: Page) -> ImpactReply:
    sources, matches = resolver.sources, resolver.matches(symbol)
    defined = [match for match in matches if match.subject.nodes]
    if not matches:
        mentions.add_for_unknown(reply := ImpactReply(), sources, symbol, page)
        return reply
    if not defined:
        return ImpactReply(status="empty", notices=[notices.IMPACT_UNKNOWN(symbol=symbol)])
    starts = []
    for source in sources:
        subjects = [match.subject for match in defined if match.source is source]
        changes = [
            Change(**_place(source, node, node.line), type=node.kind, change="assumed")
            for node in (subject.nodes[0] for subject in subjects)
        ]
        nodes = [node for subject in subjects for node in subject.nodes]
        members = (source.reader.inside(node) for node in nodes if node.kind not in FUNCTION_KINDS)
        starts.append(_Start(source, changes, [*nodes, *(node for each in members for node in each)]))
    return _reply(starts, page, caveats.ambiguity(len(defined)))


def of_changes(
    comparer: "CommitComparer", sources: Sequence[GraphSource], ref: str, page: Page
) -> ImpactReply:
    starts, errors = [], []
    for source in sources:
        try:
            starts.append(_since(comparer, source, ref))
        except CodewhereError as error:
            errors.append((source.name, error))
    if not starts:
        raise errors[0][1]
    remarks = []
    if broken := [repr(path[-100:]) for start in starts for path in start.broken]:
        remarks.append(notices.NEW_SYNTAX_ERRORS(paths=", ".join(broken[:3])))
    remarks += [notices.NOT_COMPARED(name=name, problem=error.message[:150]) for name, error in errors[:3]]
    if not any(start.changes for start in starts):
        return ImpactReply(status="empty", notices=[notices.NO_CHANGES(ref=ref[:100]), *remarks])
    return _reply(starts, page, remarks)


def _since(comparer: "CommitComparer", source: GraphSource, ref: str) -> _Start:
    from codewhere.graph.queries.removed import users_of_removed
    from codewhere.graph.queries.stale_names import FileText, users_of_dropped

    if not (snapshot := source.snapshot):
        problem = f"This machine has no checkout of {source.name}, only its published graph."
        raise CodewhereError("no_checkout", problem, "Ask about a symbol, or ask in a checkout.")
    changes, earlier, dropped_imports, broken = comparer.difference(source.name, snapshot, ref)
    files = {path: source.reader.file(path) for path in {change.path for change, _ in changes}}
    ids = [file.id | key for change, key in changes if (file := files[change.path])]
    nodes = sorted(source.reader.nodes(ids).values(), key=lambda node: node.order)
    known = list(users_of_removed(source.reader, snapshot, earlier)) if earlier else []
    for path, names in dropped_imports.items():
        entry = snapshot.entry(path)
        assert entry
        known += users_of_dropped(FileText(source.reader, path, snapshot.document(entry).lines), names)
    return _Start(source, [change for change, _ in changes], nodes, known, broken)


def _reply(starts: list[_Start], page: Page, remarks: list[Notice]) -> ImpactReply:
    wanted = RowFilter(page, [start.source for start in starts])
    changes = sorted((change for start in starts for change in start.changes), key=_urgency)
    asked = [change for change in changes if change.change == "assumed"]
    changed = asked or [change for change in changes if wanted.admits(change.repo_name, change.path)]
    unlisted = len(changes) - len(changed)
    reached = [pair for start in starts for pair in _reached_from(start)]
    admitted = [(row, is_test) for row, is_test in reached if wanted.admits(row.repo_name, row.path)]
    affected = [row for row, is_test in admitted if not is_test]
    tests = [row for row, is_test in admitted if is_test]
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
    reply.notices = wanted.notices(kept, unlisted + len(reached) - len(admitted), "row")
    if reply.notices and not kept:
        reply.status = "empty"
    if unlisted:
        reply.notices.append(notices.CHANGES_FILTERED(count=unlisted))
    sought = [each for start in starts for each in mentions.for_changes(*start[:4])]
    mentions.add_to_impact(reply, sought, page, wanted)
    reply.notices += _paging_notices(reply, page)
    if not (tests or wanted):
        reply.notices.append(notices.NO_TESTS())
    definitions = (node for start in starts for node in start.nodes if node.kind != "file")
    reply.notices += [*remarks, *caveats.weak_languages(definitions)]
    return reply


def _reached_from(start: _Start) -> Iterator[tuple[Affected, bool]]:
    """Yields each row, and whether it is a test. A test stands for its file and for what is nested in it."""
    source, nodes = start.source, start.nodes
    changed_tests = [
        Reached(node, 0, True, node.line, "", "") for node in nodes if node.is_test and node.family
    ]
    reached = {
        each.node.id: each for each in [*changed_tests, *reach(source.reader, nodes, start.known)]
    }.values()
    functions = {each.node.id for each in reached if each.node.kind in FUNCTION_KINDS}
    with_tests = {each.node.path for each in reached if each.node.kind != "file"}
    for node, depth, is_certain, line, relationship, via in reached:
        is_detail = node.parent in functions or (node.kind == "file" and node.path in with_tests)
        if not (node.is_test and is_detail):
            certainty = "resolved" if is_certain else "possible"
            place = _place(source, node, line)
            row = Affected(**place, depth=depth, certainty=certainty, relationship_type=relationship, via=via)
            yield row, node.is_test


def _paging_notices(reply: ImpactReply, page: Page) -> list[Notice]:
    totals = reply.total_changed, reply.total_affected, reply.total_tests
    if page.offset >= max(totals) > 0:
        return [] if reply.mentions or reply.code_mentions else [notices.PAST_THE_LONGEST(total=max(totals))]
    offset = page.offset + max(len(reply.changed), len(reply.affected), len(reply.tests))
    left = sum(max(0, total - offset) for total in totals)
    return [notices.MORE_AFFECTED(count=left, offset=offset)] if left else []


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
    headings = HeadingCosts()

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
    return {"symbol": node.title, "repo_name": source.name, "path": node.path, "line": line}
