"""What is safe to delete."""

from collections.abc import Sequence

from codewhere.engine.graph import gaps
from codewhere.engine.graph.paging import Page, RowFilter, fitting, size
from codewhere.engine.replies.graph import UnusedReply, UnusedSymbol
from codewhere.errors import CodewhereError
from codewhere.graph.queries.dead_code import DeadCode, is_examined
from codewhere.graph.queries.mentions import Kind, mentions_of
from codewhere.graph.queries.reader import Node
from codewhere.graph.queries.source import GraphSource
from codewhere.notices import graph as notices

MAX_ROWS = 200


def unused(sources: Sequence[GraphSource], page: Page) -> UnusedReply:
    if not any(source.snapshot for source in sources):
        problem = "A published graph has no text, so it cannot show that nothing mentions a name."
        raise CodewhereError("no_checkout", problem, "Ask in a checkout.")
    found, public = [], 0
    for source in sources:
        if source.snapshot:
            dead = DeadCode(source.reader, source.snapshot)
            others = [other for other in sources if other is not source]
            found += [(source, node) for node in dead.definitions() if not _is_spelled_in(others, node)]
            public += dead.public
    hidden = gaps.spelled_in_skipped(sources, {node.name for _, node in found})
    rows = [
        UnusedSymbol(symbol=node.title, repo_name=source.name, path=node.path, line=node.line, type=node.kind)
        for source, node in found
        if node.name not in hidden
    ]
    wanted = RowFilter(page, sources)
    kept = [row for row in rows if wanted.admits(row.repo_name, row.path)]
    shown = fitting(
        kept[page.rows(MAX_ROWS)], lambda row: size(row.repo_name, row.path, row.symbol) + 16, page.room
    )
    reply = UnusedReply(total_unused=len(kept), unused=shown, spans_repositories=len(sources) > 1)
    reply.omitted = len(kept) - len(shown)
    if not rows:
        reply.notices.append(notices.NOTHING_UNUSED())
    reply.status = "ready" if kept else "empty"
    reply.notices += wanted.notices(len(kept), len(rows) - len(kept), "definition")
    reply.notices += page.notices(len(shown), len(kept), "definitions")
    if public:
        reply.notices.append(notices.PUBLIC_LEFT_OUT(count=public))
    query = "SELECT DISTINCT language FROM files WHERE family != ''"
    languages = {language for source in sources for (language,) in source.reader.execute(query)}
    if unexamined := sorted(language for language in languages if not is_examined(language)):
        reply.notices.append(notices.NOT_EXAMINED(languages=", ".join(unexamined[:8])))
    reply.notices += gaps.unread(sources, (), ())
    return reply


def _is_spelled_in(sources: Sequence[GraphSource], node: Node) -> bool:
    """Another repository in scope would know it as an external name, which counts as a mention here."""
    return any(
        source.reader.execute("SELECT 1 FROM external_edges WHERE name = ?", (node.name,)).fetchall()
        or any(each.kind != Kind.PROSE for each in mentions_of(source.reader, snapshot, node.name, (), ()))
        for source in sources
        if (snapshot := source.snapshot)
    )
