"""Neo4j as a team's store. Each publication is one transaction, under a lock on the repository's node."""

import secrets
import shutil
import time
from functools import partial
from importlib.metadata import version

import msgspec

from codewhere.index.progress import Progress
from codewhere.index.store import INDEX_FORMAT, index_folder
from codewhere.remote.neo4j.commits import commit
from codewhere.remote.neo4j.connection import LABEL, Neo4jConnection
from codewhere.remote.neo4j.copies import GraphCopy
from codewhere.remote.neo4j.records import edition_of, quoted_lines, record_id, records_of
from codewhere.remote.neo4j.writing import SCHEMA, Changes, Sent
from codewhere.remote.team import Publication, PublishedRepository, require_origin
from codewhere.settings import Settings

_REPOSITORY = "(r:CodewhereRepository {repository: $name})"
# Setting a property takes the lock, and what is read after that is the last publisher's.
_LOCK = "SET r.revision = $revision RETURN r.origin"


class PublishedGraph(PublishedRepository, kw_only=True):
    edition: str  # of the graph, which also depends on the version that made it
    version: str


class Neo4jStore:
    label = LABEL

    def __init__(self, settings: Settings) -> None:
        self._connection = Neo4jConnection(settings)
        self._folder = index_folder(settings) / "neo4j" / record_id(settings.neo4j_uri, "")
        self._copies: dict[str, GraphCopy] = {}
        self._names: set[str] | None = None

    def repositories(self) -> list[PublishedRepository]:
        held = self._held("(r:CodewhereRepository)")
        if (names := {holding.name for holding in held}) != self._names:
            self._names = names
            for folder in set(self._folder.glob("*")) - {self.copy_of(name).folder for name in names}:
                shutil.rmtree(folder, ignore_errors=True)
        return list(held)

    def publish(self, publication: Publication, progress: Progress) -> str:
        name, origin, snapshot = publication.name, publication.origin, publication.snapshot
        for held in self._held(_REPOSITORY, name):
            require_origin(LABEL, name, held.origin, origin)
            if (held.snapshot, held.version, held.format) == (
                snapshot.id,
                version("codewhere"),
                INDEX_FORMAT,
            ):
                return ""
        with publication.graph() as reader:
            records = records_of(name, reader, progress)
        self._prepare()
        with self._connection.transaction(writing=True) as transaction:
            claim = f"MERGE {_REPOSITORY} ON CREATE SET r.origin = $origin {_LOCK}"
            (holder,) = transaction.run(
                claim, name=name, origin=origin, revision=secrets.token_hex(8)
            ).value()
            require_origin(LABEL, name, holder, origin)
            sent = Changes(name, records, transaction).apply(partial(quoted_lines, snapshot), progress)
            state = {
                "snapshot": snapshot.id,
                "published_at": time.time(),
                "files": snapshot.file_count,
                "edition": edition_of((path, record.digest) for path, record in records.items()),
                "version": version("codewhere"),
                "format": INDEX_FORMAT,
            }
            transaction.run(f"MATCH {_REPOSITORY} SET r += $state", name=name, state=state).consume()
            commit(self._connection, transaction, name)
        return _described(sent)

    def unpublish(self, name: str) -> bool:
        with self._connection.transaction(writing=True) as transaction:
            if not transaction.run(f"MATCH {_REPOSITORY} {_LOCK}", name=name, revision="").value():
                return False
            Changes(name, {}, transaction).apply(lambda path, facts: {}, Progress())
            transaction.run(f"MATCH {_REPOSITORY} DETACH DELETE r", name=name).consume()
            commit(self._connection, transaction, name)
        shutil.rmtree(self.copy_of(name).folder, ignore_errors=True)
        return True

    def health(self) -> str:
        return f"reachable; repositories: {len(self._held('(r:CodewhereRepository)')):,}"

    def close(self) -> None:
        self._connection.close()
        for copy in list(self._copies.values()):
            copy.close()

    def copy_of(self, name: str) -> GraphCopy:
        return self._copies.setdefault(
            name, GraphCopy(self._folder / record_id(name, ""), name, self._connection)
        )

    def _held(self, pattern: str, name: str = "") -> list[PublishedGraph]:
        query = f"MATCH {pattern} WHERE r.edition IS NOT NULL RETURN r{{.*, name: r.repository}} AS held"
        rows = self._connection.run(f"{query} ORDER BY held.name", name=name)
        return [msgspec.convert(held, PublishedGraph) for (held,) in rows]

    def _prepare(self) -> None:
        """Creating them needs a lock that would wait for other publishers, so it is done only once."""
        query = "SHOW INDEXES YIELD name, state WHERE name STARTS WITH 'codewhere_' RETURN state"
        if self._connection.run(query) != [["ONLINE"]] * len(SCHEMA):
            for statement in SCHEMA:
                self._connection.run(statement, writing=True)
            self._connection.run("CALL db.awaitIndexes()")


def edition(holding: PublishedRepository) -> str:
    assert isinstance(holding, PublishedGraph)
    holding.require_readable()
    return holding.edition


def _described(sent: Sent) -> str:
    removed = f", {sent.removed_files:,} removed" if sent.removed_files else ""
    return f"files {sent.files:,}{removed}, nodes {sent.nodes:,}, edges {sent.edges:,}" if any(sent) else ""
