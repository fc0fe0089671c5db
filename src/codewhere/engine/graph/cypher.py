"""Answers a read-only Cypher query, from the graphs in scope or from the team's Neo4j."""

from collections.abc import Sequence

from codewhere.engine.graph.cypher_runner import CypherRunner
from codewhere.engine.replies.graph import QueryReply
from codewhere.graph.cypher.statement import SCHEMA, Statement
from codewhere.graph.cypher.worker import Table
from codewhere.graph.queries.source import GraphSource
from codewhere.notices import graph as notices
from codewhere.workspace.scope import ALL, roots_in_scope
from codewhere.workspace.sources import say_source
from codewhere.workspace.workspace import Workspace


def query_embedded(
    runner: CypherRunner, sources: Sequence[GraphSource], statement: Statement, limit: int, deadline: float
) -> QueryReply:
    return _reply(statement, runner.run(sources, statement, limit, deadline))


def query_published(
    workspace: Workspace, runner: CypherRunner, statement: Statement, limit: int, repo_name: str | None
) -> QueryReply | None:
    """Returns None if nothing is published, or if the request must not see all that is."""
    if "neo4j" not in workspace.team.kinds or (repo_name != ALL and (repo_name or workspace.root)):
        return None
    store = workspace.team.neo4j()
    from codewhere.remote.neo4j import querying
    from codewhere.remote.team import retried

    text = querying.checked_text(statement)

    def attempt() -> QueryReply | None:
        if not store.repositories():
            return None
        reply = _reply(statement, runner.in_worker(querying.run, workspace.settings, text, limit))
        if reply.omitted == querying.MAX_COUNTED:
            reply.notices = [notices.MANY_MORE_RESULTS(count=reply.omitted)]
        published = store.repositories()
        local = {workspace.registry.name_for(root) for root in roots_in_scope(workspace, ALL)}
        if absent := sorted(local - {repository.name for repository in published}):
            reply.notices.append(notices.NOT_PUBLISHED(names=", ".join(absent[:10])))
        say_source(reply, store.label, published)
        return reply

    return retried(attempt)


def _reply(statement: Statement, table: Table) -> QueryReply:
    columns = statement.columns if len(statement.columns) == len(table.columns) else table.columns
    if any(column.endswith("*") for column in columns):
        columns = table.columns
    rows = table.rows
    reply = QueryReply(query=statement.text, total_results=len(rows), omitted=table.total - len(rows))
    reply.results = [dict(zip(columns, row, strict=True)) for row in rows]
    if not rows:
        reply.status, reply.notices = "empty", [notices.NO_RESULTS(schema=SCHEMA)]
    elif reply.omitted:
        reply.notices.append(notices.MORE_RESULTS(count=reply.omitted))
    return reply
