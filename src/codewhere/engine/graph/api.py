"""The engine's operations on the call graph. Each imports what only it needs."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from codewhere.engine.guard import operation
from codewhere.engine.replies.base import Answer
from codewhere.errors import require_between
from codewhere.lazy import Lazy
from codewhere.workspace.workspace import Workspace

if TYPE_CHECKING:
    from codewhere.engine.graph.changes import Comparer
    from codewhere.engine.graph.querying import CypherRunner
    from codewhere.engine.packages.libraries import Libraries
    from codewhere.engine.replies.graph import (
        DependenciesReply,
        Edge,
        ImpactReply,
        QueryReply,
        TraceReply,
        UsagesReply,
    )
    from codewhere.workspace.graphs import Graphs, GraphSource

MAX_DEPTH = 10


class GraphOperations:
    """A symbol is `name`, `Class.name`, `path:name`, `path:line` or a file.

    With no `limit`, a list is cut to what suits an agent's reply; 0 means all. `path` filters the rows.
    """

    workspace: Workspace
    graphs: "Lazy[Graphs]"
    cypher_runner: "Lazy[CypherRunner]"
    libraries: "Lazy[Libraries]"

    @operation
    def usages(
        self,
        symbol: str,
        *,
        depth: int = 1,
        repo_name: str | None = None,
        path: str = "",
        limit: int | None = None,
        offset: int = 0,
    ) -> "UsagesReply":
        """Who calls, extends, implements or refers to a symbol."""
        from codewhere.engine.graph import naming, paging, usages
        from codewhere.engine.packages.cross_repository import answer_across
        from codewhere.engine.replies.graph import UsagesReply

        require_between("depth", depth, 1, MAX_DEPTH)
        symbol, page = naming.checked(symbol), paging.Page(limit, offset, path).checked()
        return answer_across(
            self.graphs(),
            self.libraries,
            repo_name,
            lambda sources, crossing: usages.usages(sources, crossing, symbol, depth, page),
            UsagesReply(symbol_name=symbol),
        )

    @operation
    def uses(
        self,
        symbol: str,
        *,
        depth: int = 1,
        repo_name: str | None = None,
        path: str = "",
        limit: int | None = None,
        offset: int = 0,
    ) -> "DependenciesReply":
        """What a symbol calls, extends, imports or refers to."""
        from codewhere.engine.graph import dependencies, naming, paging
        from codewhere.engine.packages.cross_repository import answer_across
        from codewhere.engine.replies.graph import DependenciesReply

        require_between("depth", depth, 1, MAX_DEPTH)
        symbol, page = naming.checked(symbol), paging.Page(limit, offset, path).checked()
        return answer_across(
            self.graphs(),
            self.libraries,
            repo_name,
            lambda sources, crossing: dependencies.dependencies(sources, crossing, symbol, depth, page),
            DependenciesReply(symbol_name=symbol),
        )

    @operation
    def impact(
        self,
        symbol: str | None = None,
        *,
        ref: str = "HEAD",
        repo_name: str | None = None,
        path: str = "",
        limit: int | None = None,
        offset: int = 0,
    ) -> "ImpactReply":
        """What may break if `symbol` changes, or with none, because of all that differs from `ref`."""
        from codewhere.engine.graph import impact, naming, paging
        from codewhere.engine.replies.graph import ImpactReply

        page = paging.Page(limit, offset, path).checked()

        def read(sources: "list[GraphSource]") -> "ImpactReply":
            if symbol is None:
                return impact.of_changes(self._comparer, sources, ref.strip() or "HEAD", page)
            return impact.of_symbol(sources, naming.checked(symbol), page)

        return self.graphs().answer(repo_name, read, ImpactReply())

    @operation
    def trace(self, source: str, target: str, *, repo_name: str | None = None) -> "TraceReply":
        """The shortest call paths from one symbol to another."""
        from codewhere.engine.graph import naming, tracing
        from codewhere.engine.replies.graph import TraceReply

        source, target = naming.checked(source), naming.checked(target)
        blank = TraceReply(source=source, target=target)
        return self.graphs().answer(repo_name, lambda graphs: tracing.trace(graphs, source, target), blank)

    @operation
    def cypher(self, query: str, limit: int = 100, *, repo_name: str | None = None) -> "QueryReply":
        """A read-only query."""
        from codewhere.engine.replies.graph import QueryReply
        from codewhere.graph.cypher.statement import checked

        require_between("limit", limit, 1)
        statement, graphs, deadline = checked(query), self.graphs(), self.workspace.deadline()
        reply = None
        if "neo4j" in self.workspace.team.kinds:
            from codewhere.engine.team import published_graphs

            reply = published_graphs.query(self.workspace, self.cypher_runner(), statement, limit, repo_name)
        reply = reply or graphs.answer(
            repo_name,
            lambda sources: self.cypher_runner().query(sources, statement, limit, deadline),
            QueryReply(query=query),
        )
        reply.query = query
        return reply

    @operation
    def export_edges(self, write: "Callable[[Edge], object]", *, repo_name: str | None = None) -> Answer:
        """Calls `write` with every edge."""
        from codewhere.engine.replies.graph import Edge
        from codewhere.graph.queries.elements import Elements

        def read(sources: "list[GraphSource]") -> Answer:
            for each in sources:
                for kind, source, target, path, line, certainty in Elements(each.reader).edges():
                    place = target.file_path or None, target.start_line or None
                    names = source.qualified_name, target.qualified_name
                    write(Edge(kind, certainty, path, line, target.name, *place, *names, each.name))
            return Answer()

        return self.graphs().answer(repo_name, read, Answer())

    @cached_property
    def _comparer(self) -> "Comparer":
        from codewhere.engine.graph.changes import Comparer

        return Comparer(self.workspace.store)
