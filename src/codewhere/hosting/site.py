"""One listening socket, and the app behind it."""

import os
import signal
import socket
from collections.abc import Sequence

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.types import Lifespan

from codewhere.errors import CodewhereError
from codewhere.hosting.gate import LOOPBACK_NAMES, BearerKeyMiddleware, HostCheckMiddleware, host_in
from codewhere.hosting.key import load_key
from codewhere.settings import Settings

MAX_REQUEST_BYTES = 1 << 20
# With the engine's own time to stop, this stays under the ten seconds that a container is given.
DRAIN_SECONDS = 4
# This is longer than common proxies keep an idle connection, so they never write to a closed one.
KEEP_ALIVE_SECONDS = 130


class Site:
    """Listens on `[HOST:]PORT` from the moment it is made. Port 0 takes any free one."""

    def __init__(self, address: str, settings: Settings) -> None:
        self._host, port = _parse(address)
        self._names = [_name(name) for name in settings.http_hosts.replace(",", " ").split()]
        self.key = load_key(settings)
        self._socket = _listen(self._host, port)

    @property
    def url(self) -> str:
        host = f"[{self._host}]" if ":" in self._host else self._host
        return f"http://{host}:{self._socket.getsockname()[1]}"

    @property
    def is_loopback(self) -> bool:
        return self._host in LOOPBACK_NAMES

    def serve(
        self,
        routes: Sequence[BaseRoute],
        *,
        public: Sequence[BaseRoute] = (),
        lifespan: Lifespan[Starlette] | None = None,
    ) -> None:
        """Answer until SIGINT or SIGTERM, then finish the requests that are under way and return.

        `public` routes need no key, so they must hold no data. They are matched first.
        Every other path needs the key, also one that does not exist.
        """
        private = Mount("", routes=routes, middleware=[Middleware(BearerKeyMiddleware, self.key)])
        # Browsers send 0.0.0.0 to this machine without counting it as local.
        names = {self._host, *self._names} - {"0.0.0.0", "::"}
        app = Starlette(
            routes=[Route("/healthz", _alive), *public, private],
            middleware=[Middleware(HostCheckMiddleware, names)],
            lifespan=lifespan,
            max_body_size=MAX_REQUEST_BYTES,
        )
        config = uvicorn.Config(
            app,
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=DRAIN_SECONDS,
        )
        server = uvicorn.Server(config)
        for stop in (signal.SIGINT, signal.SIGTERM):
            # Uvicorn raises the signal again when it is done, which would skip the caller's cleaning up.
            signal.signal(stop, lambda *_: setattr(server, "should_exit", True))
        with self._socket:
            server.run([self._socket])


async def _alive(request: Request) -> JSONResponse:
    return JSONResponse({"status": "ok"})


def _parse(address: str) -> tuple[str, int]:
    given, _, port = address.rpartition(":")
    host = host_in(given or "127.0.0.1")
    if not (host and port.isascii() and port.isdigit() and int(port[:6]) < 1 << 16):
        raise CodewhereError(
            "bad_argument",
            f"{address[:80]!r} is not an address to listen on.",
            "Give PORT or HOST:PORT, such as 8765, 0.0.0.0:8765 or [::1]:8765.",
        )
    return host, int(port)


def _name(given: str) -> str:
    if name := host_in(given):
        return name
    raise CodewhereError(
        "bad_setting",
        f"CODEWHERE_HTTP_HOSTS holds {given[:80]!r}, which is no host name.",
        "List names such as code.example.com, with no scheme and no wildcard.",
    )


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, TypeError) as error:  # A name that cannot be encoded gives TypeError.
        number = getattr(error, "errno", None) or 0
        reason = os.strerror(number) if number > 0 else "unknown host"
        raise CodewhereError(
            "cannot_listen",
            f"Cannot listen on port {port} of {host} ({reason}).",
            "Choose another port, or an address of this machine.",
        ) from None
    # Connections inherit this. Without it a reply's body waits 40 ms for its header to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
