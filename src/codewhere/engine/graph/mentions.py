"""Adds mentions to a reply, so that every line which spells a name is accounted for."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from codewhere.engine.graph import caveats, gaps
from codewhere.engine.graph.listing import excerpt
from codewhere.engine.graph.paging import HeadingCosts, Page, RowFilter, fitting, size
from codewhere.engine.replies.graph import Change, ImpactReply, Location, MentionRow, MentionsAnswer
from codewhere.graph.queries.incoming import Uses, uses_of
from codewhere.graph.queries.mentions import Kind, Mention, Place, mentions_of
from codewhere.graph.queries.reach import Reached
from codewhere.graph.queries.reader import Node, is_test_file
from codewhere.graph.queries.source import GraphSource
from codewhere.graph.queries.subjects import Subject, external_parts, subjects_of
from codewhere.graph.schema import KEY_BITS
from codewhere.index.occurrences import files_spelling
from codewhere.index.traits import TESTS, Trait, traits_of
from codewhere.notices import graph as notices

FIRST_ROWS = 20  # A page that has other rows lists at most this many mentions.
MAX_NAMES = 40
NOTICE_BYTES = 300  # This much of a page's room is kept for saying what was not read.
_SIDELINES = int(TESTS | Trait.FOREIGN)


class Sought(NamedTuple):
    """One name in one repository."""

    source: GraphSource
    name: str
    nodes: Sequence[Node] = ()
    usages: frozenset[Place] = frozenset()
    qualifier: str = ""  # Files that spell this too, such as a field's class, come first.


class _Found(NamedTuple):
    sought: Sought
    mention: Mention


class EarlierRows(NamedTuple):
    """Mentions follow a reply's other rows, and one offset pages through both."""

    total: int = 0
    shown: int = 0
    size: int = 0


def places_of(uses: Uses) -> frozenset[Place]:
    return frozenset(zip((uses.source >> KEY_BITS).tolist(), uses.line.tolist(), strict=True))


def for_text(sources: Sequence[GraphSource], symbol: str) -> list[Sought]:
    """Seeks a symbol that no graph knows. A key such as `mail.host`, a path or a phrase is sought whole."""
    symbol = re.sub(r"^[^:]+\.\w+:(?=[^\W\d])", "", symbol)
    name, qualifier = _last_part(symbol)
    if re.search(r"[\s/]", symbol) or re.fullmatch(r"[a-z]+|\d+", name):
        name, qualifier = symbol, ""
    return [Sought(source, name, qualifier=qualifier) for source in sources]


def for_subjects(source: GraphSource, subjects: Iterable[Subject], usages: frozenset[Place]) -> list[Sought]:
    nodes: dict[str, list[Node]] = {}
    qualifiers: dict[str, str] = {}
    for subject in subjects:
        for name, qualifier in _spellings(subject):
            nodes.setdefault(name, []).extend(subject.nodes)
            qualifiers.setdefault(name, qualifier)
    return [Sought(source, name, nodes[name], usages, qualifiers[name]) for name in nodes]


def for_changes(
    source: GraphSource, changes: Sequence[Change], nodes: Sequence[Node], known: Iterable[Reached]
) -> list[Sought]:
    """Seeks what is gone, and then what has changed. `known` are the users of what is gone."""
    users = frozenset((each.node.id >> KEY_BITS, each.line) for each in known)
    named = [
        change
        for change in changes
        if change.change == "assumed" or (change.type != "file" and not is_test_file(change.path, "text"))
    ]
    names = dict.fromkeys(_last_part(change.symbol) for change in named if change.change == "removed")
    gone = [Sought(source, name, (), users, qualifier) for name, qualifier in names]
    changed = {(change.path, change.symbol) for change in named if change.change in ("modified", "assumed")}
    subjects = [
        subject
        for subject in subjects_of(list(nodes))
        if (subject.nodes[0].path, subject.nodes[0].title) in changed
    ]
    return gone + for_subjects(source, subjects, places_of(uses_of(source.reader, subjects)))


def add(
    reply: MentionsAnswer, sought: Sequence[Sought], page: Page, wanted: RowFilter, earlier: EarlierRows
) -> int:
    """Lists the mentions, and says what was not read. Returns how many the path filter dropped."""
    if len(names := list(dict.fromkeys(each.name for each in sought))) > MAX_NAMES:
        reply.notices.append(notices.NAMES_LEFT_OUT(sought=MAX_NAMES, total=len(names)))
        sought = [each for each in sought if each.name in names[:MAX_NAMES]]
    every = _collect(sought)
    found = [each for each in every if wanted.admits(each.sought.source.name, each.mention.path)]
    reply.total_mentions = len(found)
    reply.prose_mentions = sum(each.mention.kind == Kind.PROSE for each in found)
    listable = found if page.limit is not None else found[: len(found) - reply.prose_mentions]
    shown = _on_page(listable, page, earlier)
    reply.mentions = [row for _, row in shown]

    total, end = earlier.total + len(listable), page.offset + earlier.shown + len(shown)
    if listable and page.offset >= total:
        reply.notices.append(notices.PAST_THE_END(total=total, noun="rows"))
    elif earlier.total <= end < total:
        reply.notices.append(notices.MORE_ROWS(count=total - end, noun="mentions", offset=end))
    in_code = (each for each, _ in shown if each.mention.kind == Kind.CODE)
    reply.notices += gaps.partly_parsed((each.sought.source, each.mention.path) for each in in_code)
    sources = list(dict.fromkeys(each.source for each in sought))
    families = {node.family for each in sought for node in each.nodes}
    reply.notices += gaps.unread(sources, names[:MAX_NAMES], families)
    return len(every) - len(found)


def add_to_impact(reply: ImpactReply, sought: Sequence[Sought], page: Page, wanted: RowFilter) -> None:
    lists: list[Sequence[Location]] = [reply.changed, reply.affected, reply.tests]
    total = max(reply.total_changed, reply.total_affected, reply.total_tests)
    spent = sum(size(row.path, row.symbol) + 60 for rows in lists for row in rows)
    add(reply, sought, page, wanted, EarlierRows(total, max(map(len, lists)), spent))
    if reply.code_mentions:
        reply.status = "ready"


def add_for_unknown(reply: MentionsAnswer, sources: Sequence[GraphSource], symbol: str, page: Page) -> None:
    """Answers for a symbol that no graph has."""
    wanted = RowFilter(page, sources)
    reply.notices += caveats.not_found(sources, symbol)
    dropped = add(reply, for_text(sources, symbol), page, wanted, EarlierRows())
    reply.notices += wanted.notices(reply.total_mentions, dropped, "mention")
    reply.status = "weak" if reply.code_mentions else "empty"


def _last_part(symbol: str) -> tuple[str, str]:
    """Gives the name, and what qualifies it."""
    *qualifiers, name = external_parts(symbol)
    return name, "".join(qualifiers[-1:])


def _spellings(subject: Subject) -> Iterator[tuple[str, str]]:
    if not subject.nodes:
        yield _last_part(subject.name)
    for node in subject.nodes[:1]:
        owner = node.qualified_name.removesuffix(node.name).rstrip(".").rpartition(".")[2]
        if node.kind == "file":
            yield node.path.rpartition("/")[2], ""
        elif node.is_constructor:
            yield from ((node.name, owner), (owner, ""))
        else:
            yield node.name, owner


def _collect(sought: Sequence[Sought]) -> list[_Found]:
    """A line that spells several of the names is listed once."""
    ranked: dict[tuple[str, str, int], tuple[tuple[object, ...], _Found]] = {}
    for number, each in enumerate(sought):
        source, name, nodes, usages, qualifier = each
        if not (snapshot := source.snapshot):
            continue
        near = {node.path for node in nodes}
        near.update(entry.path for entry in (files_spelling(snapshot, qualifier) if qualifier else ()))
        languages = {node.language for node in nodes}
        file_ranks: dict[str, tuple[bool, bool, bool]] = {}
        with snapshot.content.database.reading():  # Borrowing a connection costs as much as reading a file.
            mentions = list(mentions_of(source.reader, snapshot, name, nodes, usages))
        for mention in mentions:
            kind, path, language, line, _ = mention
            if path not in file_ranks:
                is_sideline = bool(traits_of(path, language) & _SIDELINES)
                file_ranks[path] = path not in near, language not in languages, is_sideline
            rank = kind, number, file_ranks[path], path, line
            ranked.setdefault((source.name, path, line), (rank, _Found(each, mention)))
    return [found for _, found in sorted(ranked.values(), key=lambda pair: pair[0])]


def _on_page(found: list[_Found], page: Page, earlier: EarlierRows) -> list[tuple[_Found, MentionRow]]:
    if page.offset + earlier.shown < earlier.total:
        return []
    rows = page.rows(earlier.shown + FIRST_ROWS) if earlier.shown else page.rows()
    stop = rows.stop and max(0, rows.stop - earlier.total)
    candidates = ((each, _row(each)) for each in found[max(0, page.offset - earlier.total) : stop])
    headings, room = HeadingCosts(), page.room - earlier.size - NOTICE_BYTES

    def cost(pair: tuple[_Found, MentionRow]) -> int:
        row = pair[1]
        return headings.cost(row.kind, row.repo_name, row.path) + size(row.line_number, row.code) + 2

    return fitting(candidates, cost, room) if room > 0 else []


def _row(found: _Found) -> MentionRow:
    sought, mention = found
    return MentionRow(
        repo_name=sought.source.name,
        path=mention.path,
        line_number=mention.line,
        kind=mention.kind.name.lower(),
        code=excerpt(mention.text.strip(), sought.name),
    )
