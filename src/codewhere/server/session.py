"""Learns the root, from the command line or the client, and starts the engine once the handshake is done."""

import logging
import os
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import anyio
import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.shared.exceptions import MCPError
from pydantic import ValidationError

from codewhere.errors import CodewhereError
from codewhere.settings import Settings

if TYPE_CHECKING:
    from codewhere import Engine

Context = ServerRequestContext[Any, Any]

ROOTS_SECONDS = 5
logger = logging.getLogger(__name__)


class Session:
    def __init__(self, settings: Settings, root: str | None, allowed: Sequence[str] | None = None) -> None:
        self.settings = settings
        self._allowed = allowed
        self._root = root or settings.root or None
        self._started = False
        self._asking = anyio.Lock()
        self._starting = threading.Lock()
        self._engine: Engine | None = None

    async def resolve_root(self, context: Context, answer: object = None) -> bool:
        """The result is False if the client has roots, and has to be asked for them in a reply."""
        if self._started:
            return True
        async with self._asking:
            capabilities = context.session.client_capabilities
            if not (self._started or self._root) and capabilities and capabilities.roots:
                if context.session.can_send_request:
                    answer = await _ask_for_roots(context)
                elif answer is None:
                    return False
                self._root = _first_folder(answer)
            self.start()
        return True

    def start(self) -> None:
        """Go on with the root as it is now, and ask no client for one."""
        if not self._started:
            self._started = True
            threading.Thread(target=self._warm_up, daemon=True).start()

    def engine(self) -> "Engine":
        with self._starting:
            if self._engine is None:
                from codewhere import Engine

                self._engine = Engine(
                    self._root, settings=self.settings, resident=True, allowed=self._allowed
                )
            return self._engine

    def close(self) -> None:
        if self._engine:
            self._engine.close()

    def _warm_up(self) -> None:
        try:
            self.engine().warm_up()
        except CodewhereError as error:
            logger.warning("%s", error)  # The first call meets it again, and reports it.


async def _ask_for_roots(context: Context) -> types.ListRootsResult | None:
    with anyio.move_on_after(ROOTS_SECONDS), suppress(MCPError, ValidationError):
        return await context.session.send_request(types.ListRootsRequest(), types.ListRootsResult)
    return None


def _first_folder(answer: object) -> str | None:
    roots = answer.roots if isinstance(answer, types.ListRootsResult) else []
    folders = (url2pathname(urlsplit(str(root.uri)).path) for root in roots)
    return next(filter(os.path.isdir, folders), None)
