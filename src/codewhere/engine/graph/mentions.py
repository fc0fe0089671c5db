"""Adds mentions to a reply, so that every line which spells a name is accounted for."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from codewhere.engine.graph import gaps
from codewhere.engine.graph.listing import excerpt
from codewhere.engine.graph.paging import HeadingCosts, Page, RowFilter, fitting, size
from codewhere.engine.replies.graph import MentionRow, MentionsAnswer
from codewhere.graph.queries.incoming import Uses
from codewhere.graph.queries.mentions import Kind, Mention, Place, mentions_of
from codewhere.graph.queries.reader import Node
from codewhere.graph.queries.source import GraphSource
from codewhere.graph.queries.subjects import Subject, external_parts
from codewhere.graph.schema import KEY_BITS
from codewhere.index.occurrences import files_spelling
from codewhere.index.traits import TESTS, Trait, traits_of
from codewhere.notices import graph as notices

FIRST_ROWS = 20  # A page that has other rows lists at most this many mentions.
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
    """Seeks a symbol that no graph knows."""
    name, qualifier = _spelling(symbol)
    return [Sought(source, name, qualifier=qualifier) for source in sources]


def for_subjects(source: GraphSource, subjects: Iterable[Subject], usages: frozenset[Place]) -> list[Sought]:
    nodes: dict[str, list[Node]] = {}
    qualifiers: dict[str, str] = {}
    for subject in subjects:
        for name, qualifier in _spellings(subject):
            nodes.setdefault(name, []).extend(subject.nodes)
            qualifiers.setdefault(name, qualifier)
    return [Sought(source, name, nodes[name], usages, qualifiers[name]) for name in nodes]


def add(
    reply: MentionsAnswer, sought: Sequence[Sought], page: Page, wanted: RowFilter, earlier: EarlierRows
) -> int:
    """Lists the mentions, and says what was not read. Returns how many the path filter dropped."""
    every = _collect(sought)
    found = [each for each in every if wanted.admits(each.sought.source.name, each.mention.path)]
    reply.total_mentions = len(found)
    reply.prose_mentions = sum(each.mention.kind == Kind.PROSE for each in found)
    listable = found if page.limit is not None else found[: len(found) - reply.prose_mentions]
    shown = _on_page(listable, page, earlier)
    reply.mentions = [row for _, row in shown]

    total, end = earlier.total + len(listable), page.offset + earlier.shown + len(shown)
    if page.offset >= total > 0:
        reply.notices.append(notices.PAST_THE_END(total=total, noun="rows"))
    elif earlier.total <= end < total:
        reply.notices.append(notices.MORE_ROWS(count=total - end, noun="mentions", offset=end))
    in_code = (each for each, _ in shown if each.mention.kind == Kind.CODE)
    reply.notices += gaps.partly_parsed((each.sought.source, each.mention.path) for each in in_code)
    sources = list(dict.fromkeys(each.source for each in sought))
    families = {node.family for each in sought for node in each.nodes}
    reply.notices += gaps.unread(sources, {each.name for each in sought}, families)
    return len(every) - len(found)


def _spelling(symbol: str) -> tuple[str, str]:
    """Gives the name and what qualifies it. What is no dotted name, such as a URL, is sought whole."""
    if re.search(r"\s|^/", symbol):
        return symbol, ""
    *qualifiers, name = external_parts(symbol)
    return name, "".join(qualifiers[-1:])


def _spellings(subject: Subject) -> Iterator[tuple[str, str]]:
    if not subject.nodes:
        yield _spelling(subject.name)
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
        for mention in mentions_of(source.reader, snapshot, name, nodes, usages):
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
