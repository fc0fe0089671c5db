"""Asks a client for its roots, and reads them in the forms that clients really send."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import unquote, urlsplit

import anyio
import mcp_types as types
from mcp.server.session import ServerSession
from mcp.shared.exceptions import MCPError
from pydantic import BaseModel, ValidationError

ROOTS_SECONDS = 5


class _Root(BaseModel):
    uri: str  # The SDK's type refuses the whole list for one root that is no `file:` URI.


class _Roots(BaseModel):
    roots: list[_Root]


async def ask_for_roots(session: ServerSession) -> list[str] | None:
    """None if the client gives no answer."""
    with anyio.move_on_after(ROOTS_SECONDS), suppress(MCPError, ValidationError):
        return [root.uri for root in (await session.send_request(types.ListRootsRequest(), _Roots)).roots]
    return None


def roots_in(answer: object) -> list[str] | None:
    """Read the answer that a call carries."""
    return [str(root.uri) for root in answer.roots] if isinstance(answer, types.ListRootsResult) else None


def first_folder(roots: Iterable[str]) -> str | None:
    paths = (path_of(root, windows=os.name == "nt") for root in roots)
    return next(
        (os.path.normpath(path) for path in paths if os.path.isabs(path) and os.path.isdir(path)), None
    )


def path_of(root: str, *, windows: bool) -> str:
    """Cursor sends a bare path, and VS Code escapes a drive's colon. Only Windows can reach another host."""
    path = root
    if root.lower().startswith("file:"):
        _, host, path, _, _ = urlsplit(root)
        host, path = unquote(host), unquote(path)
        if host.lower() not in ("", "localhost"):
            if not windows:
                return ""
            path = f"/{host}{path}" if host.endswith(":") else f"//{host}{path}"
    return re.sub(r"^/(?=[A-Za-z]:)", "", path).replace("/", "\\") if windows else path
