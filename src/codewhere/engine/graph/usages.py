"""Who uses a symbol. All usages are counted and ordered as arrays; only those shown become objects."""

import json
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from codewhere.engine.graph import listing, naming
from codewhere.engine.graph.naming import SymbolMatch
from codewhere.engine.graph.paging import Headings, Page, RowFilter, size
from codewhere.engine.packages.cross_repository import CrossRepositoryResolver
from codewhere.engine.replies.graph import DefinitionSummary, Usage, UsagesReply
from codewhere.graph.queries import subjects
from codewhere.graph.queries.incoming import OVERRIDES, USE_TYPES, Basis, Numbers, Uses, uses_of
from codewhere.graph.queries.reader import AMONG, IMPORTS, Node, is_test_file
from codewhere.graph.queries.subjects import Subject
from codewhere.graph.schema import KEY_BITS, KEY_MASK
from codewhere.workspace.graphs import GraphSource

MAX_CODE_CHARACTERS = 140
SHARED = -1  # in place of a definition's number


class _Level(NamedTuple):
    """One repository's usages at one depth."""

    source: GraphSource
    depth: int
    subjects: list[Subject]
    uses: Uses
    definition: Numbers  # for each use
    is_doubtful: Numbers
    dropped: int  # how many more the path filter left out


def usages(
    sources: list[GraphSource], crossing: CrossRepositoryResolver, symbol: str, depth: int, page: Page
) -> UsagesReply:
    reply = UsagesReply(symbol_name=symbol, spans_repositories=len(sources) > 1)
    meanings = crossing.meanings(symbol)
    if not meanings:
        reply.status, reply.hint = "empty", naming.not_found(sources, symbol)
        return reply
    definitions = list(map(crossing.described, meanings))
    reply.spans_repositories |= any(each.repo_name != sources[0].name for each in definitions)
    users = dict.fromkeys([*sources, *(each.source for each in meanings if each.subject.is_external)])
    wanted = RowFilter(page, list(users))
    levels = [
        level for user in users for level in _levels(user, crossing, meanings, definitions, depth, wanted)
    ]
    ranking = sorted(range(len(meanings)), key=lambda at: _rank(meanings[at], definitions[at]))
    ranks = np.append(np.argsort(ranking), SHARED)
    levels = [level._replace(definition=ranks[level.definition]) for level in levels]
    order = _ordered(levels)
    headings = Headings()

    def cost(row: Usage) -> int:
        heading = headings.cost(row.definition, row.depth, row.certainty, row.repo_name, row.path)
        return (
            heading
            + size(row.line_number, row.caller, row.relationship_type, row.reason, row.via, row.code)
            + 8
        )

    rows = _rows(levels, order[:, page.rows()])
    reply.usages = listing.fill(reply, [definitions[at] for at in ranking], rows, cost, page)
    reply.total_usages = order.shape[1]
    reply.omitted = reply.total_usages - len(reply.usages)
    nodes = [node for meaning in meanings for node in meaning.subject.nodes]
    dropped = sum(level.dropped for level in levels)
    if not reply.total_usages:
        reply.status, reply.hint = "empty", "" if dropped else _why_unused(nodes)
    reply.hint = naming.joined(
        reply.hint,
        wanted.advice(reply.total_usages, dropped, "usage"),
        page.advice(len(reply.usages), reply.total_usages, "usages"),
        naming.ambiguity(len({each.subject for each in meanings})),
        naming.caveat(nodes),
        _namesakes(sources, symbol) if nodes else "",
    )
    return reply


def _rank(meaning: SymbolMatch, definition: DefinitionSummary) -> tuple[bool, int]:
    return any(node.is_test for node in meaning.subject.nodes), definition.possible - definition.total


def _levels(
    source: GraphSource,
    crossing: CrossRepositoryResolver,
    meanings: list[SymbolMatch],
    definitions: list[DefinitionSummary],
    depth: int,
    wanted: RowFilter,
) -> Iterator[_Level]:
    """Also counts each definition's usages that pass the filter. Those that do not are still followed.

    What lies beyond a possible usage is only possible.
    """
    reached = [
        (at, subject)
        for at, meaning in enumerate(meanings)
        for subject in ([meaning.subject] if meaning.source is source else crossing.imports(source, meaning))
    ]
    origins, asked = [at for at, _ in reached], [subject for _, subject in reached]
    doubts = [False] * len(asked)
    seen = {node.id for subject in asked for node in subject.nodes}
    for level in range(1, depth + 1):
        if not asked:
            return
        uses = uses_of(source.reader, asked)
        if level > 1:
            uses = uses.select((uses.type != OVERRIDES) & (uses.type != IMPORTS))
        meant = [{origins[at] for at in group} for group in uses.groups]
        owners = np.array([min(each) if len(each) == 1 else SHARED for each in meant])[uses.group]
        doubtful = (uses.basis > Basis.EXTERNAL) | np.array([doubts[g[0]] for g in uses.groups])[uses.group]
        passes = _passing(source, uses, wanted)
        groups = uses.group[passes], uses.group[passes & doubtful]
        counts = (np.bincount(part, minlength=len(meant)).tolist() for part in groups)
        for numbers, total, possible in zip(meant, *counts, strict=True):
            for number in numbers:
                definitions[number].total += total
                definitions[number].possible += possible
        kept = uses.select(passes), owners[passes], doubtful[passes].astype(np.int64)
        yield _Level(source, level, asked, *kept, dropped=int((~passes).sum()))
        if level < depth:
            onward = (owners != SHARED) & (uses.source & KEY_MASK != 0) & (uses.type != OVERRIDES)
            users: dict[int, tuple[bool, int]] = {}
            for doubt, origin, user in sorted(
                zip(*(a[onward].tolist() for a in (doubtful, owners, uses.source)), strict=True)
            ):
                if user not in seen:
                    users.setdefault(user, (doubt, origin))
            seen.update(users)
            nodes = sorted(source.reader.nodes(users).values(), key=lambda node: node.order)
            asked = [Subject(node.qualified_name, (node,)) for node in nodes]
            doubts, origins = [users[n.id][0] for n in nodes], [users[n.id][1] for n in nodes]


def _files(source: GraphSource, uses: Uses) -> tuple[list[tuple[str, str]], Numbers]:
    """The path and the language of each file that has a use, and each use's position among them."""
    ids, file_of_use = np.unique(uses.source >> KEY_BITS, return_inverse=True)
    query = f"SELECT path, language FROM files WHERE id {AMONG} ORDER BY id"
    return source.reader.execute(query, (json.dumps(ids.tolist()),)).fetchall(), file_of_use


def _passing(source: GraphSource, uses: Uses, wanted: RowFilter) -> NDArray[np.bool_]:
    if not wanted:
        return np.ones(len(uses.source), bool)
    files, file_of_use = _files(source, uses)
    return np.array([wanted.admits(source.name, path) for path, _ in files], bool)[file_of_use]


def _ordered(levels: list[_Level]) -> Numbers:
    """The level and the row of each usage. Definitions take turns, so that one with many usages does not
    hide the others."""
    parts = [np.empty((3, 0), np.int64)]
    for number, (source, depth, _, uses, definition, doubtful, _) in enumerate(levels):
        files, file_of_use = _files(source, uses)
        keys = [(is_test_file(path, language), path) for path, language in files]
        file_rank = np.argsort(sorted(range(len(keys)), key=keys.__getitem__))[file_of_use]
        tier = ((doubtful * 8 + uses.basis) * 2 + (uses.type == IMPORTS)) << 32 | file_rank
        rows = np.lexsort((uses.line << 4 | uses.type, tier, definition))
        owner = definition[rows]
        turn = np.arange(len(rows)) - np.searchsorted(owner, owner)
        stage = (depth * 2 + doubtful[rows]) * 2 + ((owner >= naming.MAX_DEFINITIONS) | (owner == SHARED))
        parts.append(np.stack((np.full(len(rows), number), rows, stage << 40 | turn)))
    table = np.concatenate(parts, axis=1)
    return table[:2, np.argsort(table[2], kind="stable")]


def _rows(levels: list[_Level], chosen: Numbers) -> Iterator[Usage]:
    callers = [
        level.source.reader.nodes(level.uses.source[chosen[1, chosen[0] == number]].tolist())
        for number, level in enumerate(levels)
    ]
    for number, row in chosen.T.tolist():
        source, depth, asked, uses, definition, doubtful, _ = levels[number]
        group, user, line, kind, basis = uses.columns[:, row].tolist()
        caller = callers[number][user]
        code = source.line(caller.path, line)
        used = asked[uses.groups[group][0]].name
        yield Usage(
            caller=naming.title(caller),
            caller_file=source.file(caller.path),
            repo_name=source.name,
            path=caller.path,
            line_number=line,
            relationship_type=USE_TYPES[kind],
            certainty="possible" if doubtful[row] else Basis(basis).certainty,
            reason=naming.REASONS.get(basis, ""),
            depth=depth,
            via=used if depth > 1 else "",
            definition=None if definition[row] == SHARED else int(definition[row]),
            code=_excerpt(code, subjects.parts_of(used)[-1]),
        )


def _excerpt(code: str, name: str) -> str:
    if len(code) <= MAX_CODE_CHARACTERS:
        return code
    start = max(0, min(code.find(name) - MAX_CODE_CHARACTERS // 3, len(code) - MAX_CODE_CHARACTERS))
    end = start + MAX_CODE_CHARACTERS
    return "…" * (start > 0) + code[start:end] + "…" * (end < len(code))


def _why_unused(nodes: list[Node]) -> str:
    if naming.caveat(nodes):
        return "No usage was found."
    if all(node.kind in ("field", "property", "variable", "constant") for node in nodes):
        return (
            "No usage was found. Reads through a receiver of unknown type are not seen, so also grep for it."
        )
    return (
        "Nothing here uses it, and no call of unknown target has its name. It may still be reached "
        "unseen: by the language, a framework, a decorator, a string, a template or another project."
    )


def _namesakes(sources: list[GraphSource], symbol: str) -> str:
    names = sorted({each.name for source in sources for each in subjects.external(source.reader, symbol)})
    others = [name for name in names if name != symbol]
    return f"External things of that name are not listed: {', '.join(others[:3])[:200]}." if others else ""
