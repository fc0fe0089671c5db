"""Graphs that are in the team's Neo4j: as sources for the graph tools, and under free Cypher."""

from contextlib import ExitStack
from functools import partial

from codewhere.engine.graph.querying import CypherRunner, reply_of
from codewhere.engine.replies.graph import QueryReply
from codewhere.graph.cypher.statement import Statement
from codewhere.graph.queries.reader import Reader
from codewhere.remote.team import PublishedRepository, retried
from codewhere.workspace.graphs import GraphSource
from codewhere.workspace.scope import ALL, roots_in_scope
from codewhere.workspace.sources import say_source
from codewhere.workspace.workspace import Workspace


def open_sources(
    workspace: Workspace, held: list[PublishedRepository], stack: ExitStack, deadline: float
) -> list[GraphSource]:
    """Not all, if the deadline comes while they are copied. The next request goes on from there."""
    from codewhere.remote.neo4j.store import edition

    store, sources = workspace.team.neo4j(), []
    for holding in held:
        copy, wanted = store.copy_of(holding.name), edition(holding)
        if not copy.has(wanted):
            if workspace.clock() > deadline:
                break
            copy.sync(wanted, remask=holding.is_outdated)
        reading = partial(copy.reading, wanted)
        sources.append(
            GraphSource(holding.name, Reader(stack.enter_context(reading())), wanted, copy.folder, reading)
        )
    return sources


def query(
    workspace: Workspace, cypher: CypherRunner, statement: Statement, limit: int, repo_name: str | None
) -> QueryReply | None:
    """None if it is to run embedded: nothing is published, or the request must not see all that is."""
    if repo_name != ALL and (repo_name or workspace.root):
        return None
    store = workspace.team.neo4j()
    from codewhere.remote.neo4j import querying

    text = querying.checked_text(statement)

    def attempt() -> QueryReply | None:
        if not store.repositories():
            return None
        reply = reply_of(statement, cypher.in_worker(querying.run, workspace.settings, text, limit))
        if reply.omitted == querying.MAX_COUNTED:
            reply.hint = f"At least {reply.hint}"
        held = store.repositories()
        local = {workspace.registry.name_for(root) for root in roots_in_scope(workspace, ALL)}
        if absent := sorted(local - {holding.name for holding in held}):
            reply.hint += f" Not published, and so left out: {', '.join(absent[:10])}."
        say_source(reply, store.label, held)
        return reply

    return retried(attempt)
