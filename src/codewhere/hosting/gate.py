"""The checks that every request must pass. They are plain ASGI middleware, for speed."""

import re
from collections.abc import Iterable

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from codewhere.hosting.key import Key

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
_AUTHORITY = re.compile(r"(?:([\w.-]+)|\[([0-9a-f:.]+)\])(?::\d{1,5})?", re.ASCII)


def host_in(authority: str) -> str | None:
    """The name or address in `host[:port]`, without brackets."""
    match = _AUTHORITY.fullmatch(authority.lower())
    return (match[1] or match[2]) if match else None


class HostCheckMiddleware:
    """Keeps out the pages of other sites, also one whose name has been pointed at this machine."""

    def __init__(self, app: ASGIApp, hosts: Iterable[str]) -> None:
        self._app = app
        self._hosts = {*LOOPBACK_NAMES, *hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or self._is_meant_for_us(scope):
            answer = self._app
        else:
            hint = "If it is a name of this server, add it to CODEWHERE_HTTP_HOSTS."
            answer = _refusal(403, "forbidden_host", "The Host or Origin is not known.", hint)
        await answer(scope, receive, send)

    def _is_meant_for_us(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        hosts = headers.getlist("host")
        origins = [origin.partition("://")[2] for origin in headers.getlist("origin")]
        own_address = scope["server"][0]
        names = map(host_in, hosts + origins)
        return len(hosts) == 1 and all(name in self._hosts or name == own_address for name in names)


class BearerKeyMiddleware:
    def __init__(self, app: ASGIApp, key: Key) -> None:
        self._app, self._key = app, key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._key.accepts(Headers(scope=scope).get("authorization", "")):
            await self._app(scope, receive, send)
        else:
            hint = "Send `Authorization: Bearer KEY`. The server says where its key is when it starts."
            refusal = _refusal(401, "unauthorized", "The key is missing or wrong.", hint)
            refusal.headers["WWW-Authenticate"] = 'Bearer realm="codewhere"'
            await refusal(scope, receive, send)


def _refusal(status: int, code: str, error: str, hint: str) -> JSONResponse:
    body = {"success": False, "status": "error", "code": code, "error": error, "hint": hint}
    return JSONResponse(body, status)
