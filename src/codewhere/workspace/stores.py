"""The team's stores that the settings name. Each is opened, and its client imported, on first use."""

from typing import TYPE_CHECKING, Literal

from codewhere.lazy import Lazy
from codewhere.settings import Settings

if TYPE_CHECKING:
    from codewhere.remote.neo4j.store import Neo4jStore
    from codewhere.remote.qdrant.store import QdrantStore
    from codewhere.remote.team import TeamStore

StoreKind = Literal["qdrant", "neo4j"]


class TeamStores:
    """`qdrant()` and `neo4j()` give each store as its own type. `store(kind)` gives what they share."""

    def __init__(self, settings: Settings) -> None:
        addresses: dict[StoreKind, str] = {"qdrant": settings.qdrant_url, "neo4j": settings.neo4j_uri}
        self.kinds = [kind for kind, address in addresses.items() if address]
        self.qdrant = Lazy(lambda: _open_qdrant(settings))
        self.neo4j = Lazy(lambda: _open_neo4j(settings))

    def store(self, kind: StoreKind) -> "TeamStore":
        return self.qdrant() if kind == "qdrant" else self.neo4j()

    def close(self) -> None:
        for store in (self.qdrant.built, self.neo4j.built):
            if store:
                store.close()


def _open_qdrant(settings: Settings) -> "QdrantStore":
    from codewhere.remote.team import require_extra

    require_extra("qdrant_client", "qdrant", "CODEWHERE_QDRANT_URL")
    from codewhere.remote.qdrant.store import QdrantStore

    return QdrantStore(settings)


def _open_neo4j(settings: Settings) -> "Neo4jStore":
    from codewhere.remote.team import require_extra

    require_extra("neo4j", "neo4j", "CODEWHERE_NEO4J_URI")
    from codewhere.remote.neo4j.store import Neo4jStore

    return Neo4jStore(settings)
