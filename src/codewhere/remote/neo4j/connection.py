"""The driver, kept to the one address that was checked, and its errors as ours."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError

from codewhere.errors import CodewhereError
from codewhere.network import check_address
from codewhere.remote.team import Superseded, store_down
from codewhere.settings import Settings

LABEL = "Neo4j"
SETTING = "CODEWHERE_NEO4J_URI"
CONNECT_SECONDS = 10

_SCHEMES = [name + security for name in ("bolt", "neo4j") for security in ("", "+s", "+ssc")]
_RACES = ("DeadlockDetected", "EntityNotFound", "AlreadyExists")

# Without a handler, the driver prints each failure as well.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Neo4jConnection:
    def __init__(self, settings: Settings) -> None:
        check_address(settings.neo4j_uri, SETTING, settings)
        address = urlsplit(settings.neo4j_uri)
        if address.scheme not in _SCHEMES or address.path.strip("/"):
            hint = "Write it as bolt://host:7687, or bolt+s://host:7687 for TLS."
            raise CodewhereError("bad_setting", f"{SETTING} is not a Bolt address.", hint)
        self._driver = neo4j.GraphDatabase.driver(
            # With neo4j://, the server would name further addresses to connect to.
            f"{address.scheme.replace('neo4j', 'bolt')}://{address.netloc}",
            auth=(settings.neo4j_user, settings.neo4j_password) if settings.neo4j_password else None,
            telemetry_disabled=True,
            notifications_min_severity="OFF",
            connection_timeout=CONNECT_SECONDS,
            connection_acquisition_timeout=CONNECT_SECONDS,
            liveness_check_timeout=0,  # This way a restart of Neo4j costs no request.
        )

    @contextmanager
    def transaction(self, *, writing: bool = False, seconds: float = 0) -> Iterator[neo4j.Transaction]:
        """It is committed when the block ends without an exception. 0 seconds means no limit."""
        mode = neo4j.WRITE_ACCESS if writing else neo4j.READ_ACCESS
        try:
            with (
                self._driver.session(default_access_mode=mode) as session,
                session.begin_transaction(timeout=seconds) as transaction,
            ):
                yield transaction
        except (Neo4jError, DriverError) as error:
            raise _translated(error) from None

    def run(self, query: str, *, writing: bool = False, **parameters: Any) -> list[list[Any]]:
        with self.transaction(writing=writing) as transaction:
            return transaction.run(query, parameters).values()

    def close(self) -> None:
        self._driver.close()


def first_line(error: Neo4jError) -> str:
    return " ".join((error.message or "").split("\n")[0].split())[:600].rstrip(".")


def _translated(error: Neo4jError | DriverError) -> Exception:
    if not isinstance(error, Neo4jError):
        return store_down(LABEL, SETTING, "it does not answer")
    code = error.code or ""
    if isinstance(error, AuthError) or ".Security." in code:
        hint = "Check CODEWHERE_NEO4J_USER and CODEWHERE_NEO4J_PASSWORD, and that user's rights."
        return CodewhereError("store_refused", f"Neo4j refused access ({code.rpartition('.')[2]}).", hint)
    if code.endswith(_RACES):
        return Superseded()
    if "Memory" in code:
        hint = "Give it a larger heap: about 5 kB for each edge of the largest repository. Nothing is lost."
        return CodewhereError("store_full", "Neo4j has too little memory for the transaction.", hint)
    return store_down(LABEL, SETTING, first_line(error))
