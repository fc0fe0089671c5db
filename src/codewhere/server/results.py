"""Runs one tool call and renders its reply, as text or as JSON."""

import logging
from typing import Any

import mcp_types as types
import msgspec

from codewhere.cancellation import current_token
from codewhere.engine.replies.base import Failure
from codewhere.errors import CodewhereError
from codewhere.notices.interface import Interface, using_interface
from codewhere.render import as_text
from codewhere.server.session import Session
from codewhere.server.tool import Tool
from codewhere.settings import DEFAULT_BUDGET

MAX_TEXT_BYTES = 7990
logger = logging.getLogger(__name__)


def result_of(
    session: Session, tools: dict[str, Tool], params: types.CallToolRequestParams, *, as_json: bool
) -> types.CallToolResult:
    with using_interface(Interface("mcp", tools)):
        return _result(session, tools, params, as_json=as_json)


def _result(
    session: Session, tools: dict[str, Tool], params: types.CallToolRequestParams, *, as_json: bool
) -> types.CallToolResult:
    arguments: dict[str, Any] = {}
    try:
        tool, budget = tools[params.name], session.settings.budget
        arguments = tool.checked(params.arguments or {})
        # A tool's own default may be more than clients show of a text.
        if tool.takes("max_tokens") and (budget != DEFAULT_BUDGET or not as_json):
            arguments.setdefault("max_tokens", budget)
        with session.borrowed_engine() as engine:
            current_token().check()
            reply = tool.function(engine, **arguments)
    except Exception as error:
        if not isinstance(error, CodewhereError):
            logger.exception("%s failed", params.name)
        reply = Failure.of(error)
    failed = isinstance(reply, Failure)
    if as_json:
        text = types.TextContent(text=msgspec.json.encode(reply).decode())
        return types.CallToolResult(
            content=[text], structured_content=msgspec.to_builtins(reply), is_error=failed
        )
    max_bytes = max(MAX_TEXT_BYTES, 4 * arguments.get("max_tokens", session.settings.budget) - 10)
    return types.CallToolResult(
        content=[types.TextContent(text=_cut(as_text(reply), max_bytes))], is_error=failed
    )


def _cut(text: str, max_bytes: int) -> str:
    """Replies about code budget for themselves. This bounds all the others."""
    data = text.encode(errors="replace")
    if len(data) <= max_bytes:
        return data.decode()
    kept = data[: max_bytes - 80].decode(errors="ignore")
    whole_lines = kept.rpartition("\n")[0]
    if len(whole_lines) < len(kept) / 2:  # One long line holds most of the answer.
        return f"{kept}\n({len(text) - len(kept):,} more characters are left out. Ask for less at once.)"
    left_out = len(text.splitlines()) - len(whole_lines.splitlines())
    return f"{whole_lines}\n({left_out} more lines are left out. Ask for less at once.)"
