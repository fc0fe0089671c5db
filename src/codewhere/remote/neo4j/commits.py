"""Keeps readers from seeing part of a commit.

Neo4j's readers take no snapshot: they see each change as soon as a commit has applied it. So a
publisher leaves a note for as long as it commits, and a query that overlapped one is run again.
"""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager

import neo4j

from codewhere.errors import CodewhereError
from codewhere.remote.neo4j.connection import Neo4jConnection
from codewhere.remote.team import Superseded

WAIT_SECONDS = 20

# An older note was left by a publisher that died.
_IS_RECENT = "note.since > timestamp() - 60000"


def commit(connection: Neo4jConnection, transaction: neo4j.Transaction, name: str) -> None:
    """The transaction must hold the repository's lock."""
    token = secrets.token_hex(8)
    connection.run(
        "CREATE (:CodewhereCommit {repository: $name, token: $token, since: timestamp()})",
        writing=True,
        name=name,
        token=token,
    )
    transaction.commit()
    connection.run(
        "MATCH (own:CodewhereCommit {token: $token}), (note:CodewhereCommit)"
        f" WHERE note = own OR (note.repository = $name AND note.since < own.since) OR NOT {_IS_RECENT}"
        " DELETE note",
        writing=True,
        name=name,
        token=token,
    )


def wait_for_commits(connection: Neo4jConnection) -> None:
    deadline = time.monotonic() + WAIT_SECONDS
    while _is_committing(connection):
        if time.monotonic() > deadline:
            raise CodewhereError("busy", "Neo4j is taking in a repository.", "Ask again shortly.")
        time.sleep(0.1)


@contextmanager
def undisturbed(connection: Neo4jConnection) -> Iterator[None]:
    """Raises `Superseded` if a commit overlapped the block."""
    wait_for_commits(connection)
    before = _revisions(connection)
    if _is_committing(connection):
        raise Superseded
    yield
    if _is_committing(connection) or _revisions(connection) != before:
        raise Superseded


def _is_committing(connection: Neo4jConnection) -> bool:
    return bool(connection.run(f"MATCH (note:CodewhereCommit) WHERE {_IS_RECENT} RETURN 1 LIMIT 1"))


def _revisions(connection: Neo4jConnection) -> list[list[str]]:
    return connection.run("MATCH (r:CodewhereRepository) RETURN r.revision ORDER BY r.revision")
