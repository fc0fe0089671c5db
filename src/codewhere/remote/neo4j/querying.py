"""Runs users' own Cypher in Neo4j. A worker process does it, since one row can be larger than the memory."""

import re
import sys
from functools import lru_cache
from itertools import islice
from typing import Any

from neo4j import Transaction
from neo4j.exceptions import Neo4jError
from neo4j.graph import Node, Path, Relationship

from codewhere.errors import CodewhereError
from codewhere.graph.cypher import worker
from codewhere.graph.cypher.statement import SCHEMA, Statement, refusal
from codewhere.remote.neo4j.commits import undisturbed
from codewhere.remote.neo4j.connection import Neo4jConnection, first_line
from codewhere.settings import Settings

MAX_COUNTED = 10_000  # So many rows beyond the limit are counted.

# Neo4j allows these clauses after a reading one, and Ladybug does not have them.
_REFUSED = {"USE", "SHOW", "TERMINATE", "INSERT"}
_REFUSED_STEPS = ("LoadCSV", "ProcedureCall", "Show", "Terminate")


def checked_text(statement: Statement) -> str:
    """Returns the statement without its comments, if Neo4j would read it as it was checked."""
    text = "".join(token.text for token in statement.tokens).strip()
    outline = "".join(token.text[0] if token.kind == "quoted" else token.text for token in statement.tokens)
    # Neo4j replaces these before it looks for quotes, so one could end a string early.
    if "\\u" in text.lower():
        raise CodewhereError("bad_query", "A \\u escape is not allowed.", "Write the character itself.")
    if not (outline.isascii() and outline.isprintable()):
        raise CodewhereError("bad_query", "A name has other than ASCII letters.", "Put it in backticks.")
    if words := _REFUSED.intersection(token.text.upper() for token in statement.tokens):
        raise refusal(f"{min(words)} is not allowed. If it is a name, put it in backticks.")
    if re.search(r"(\. *\w+|`) *\(", outline):
        raise refusal("Functions with a dot in their names, such as those of plug-ins, are not allowed.")
    return text


def run(settings: Settings, text: str, limit: int, seconds: float) -> worker.Table:
    """Raises `MemoryError` if it takes too much time or memory."""
    worker.limit_memory()
    connection = _connect(settings)
    with undisturbed(connection), connection.transaction(seconds=seconds) as transaction:
        try:
            require_reading_plan(transaction, text)
            result = transaction.run(text)
            columns = list(result.keys())
            rows = worker.plain_rows(_unwrapped(list(row)) for row in islice(result, min(limit, sys.maxsize)))
            total = len(rows) + sum(1 for _ in islice(result, MAX_COUNTED))
            transaction.rollback()
        except Neo4jError as error:
            code = error.code or ""
            if re.search("TimedOut|Terminated|Memory|StackOverFlow", code):
                raise MemoryError from None
            if ".Statement." in code and not code.endswith("EntityNotFound"):
                raise CodewhereError("bad_query", first_line(error) + ".", SCHEMA) from None
            raise
    return worker.Table(columns, rows, total)


@lru_cache(maxsize=1)
def _connect(settings: Settings) -> Neo4jConnection:
    return Neo4jConnection(settings)


def require_reading_plan(transaction: Transaction, text: str) -> None:
    """Checks again, by Neo4j's own reading of the text. A read transaction would still load a file."""
    summary = transaction.run(f"EXPLAIN {text}").consume()
    steps: list[dict[str, Any]] = [summary.plan or {}]
    for step in steps:
        steps += step.get("children", [])
        if summary.query_type != "r" or step.get("operatorType", "").startswith(_REFUSED_STEPS):
            raise refusal("The query does more than read the graph.")


def _unwrapped(value: Any) -> Any:
    """Gives the value the shape of the embedded engine's results, without what only codewhere reads."""
    if isinstance(value, Node | Relationship):
        label = value.type if isinstance(value, Relationship) else min(value.labels, default="")
        properties = {key: each for key, each in value.items() if key != "codewhere_id"}
        return {"label": label} | _unwrapped(properties)
    if isinstance(value, Path):
        return _unwrapped({"nodes": list(value.nodes), "relationships": list(value.relationships)})
    if isinstance(value, dict):
        return {key: _unwrapped(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_unwrapped(each) for each in value]
    return f"({len(value):,} bytes)" if isinstance(value, bytes) else value
