"""Follows the root, from the command line or the client, and starts the engine once the handshake is done."""

import logging
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import anyio
import anyio.to_thread
from mcp.server.context import ServerRequestContext

from codewhere.errors import CodewhereError
from codewhere.server.roots import ask_for_roots, first_folder, roots_in
from codewhere.settings import Settings

if TYPE_CHECKING:
    from codewhere import Engine

Context = ServerRequestContext[Any, Any]

logger = logging.getLogger(__name__)


class Session:
    def __init__(self, settings: Settings, root: str | None, allowed: Sequence[str] | None = None) -> None:
        self.settings = settings
        self._allowed = allowed
        self._root = root or settings.root or None
        self._follows_client = not self._root
        self._must_ask = True
        self._started = False
        self._asking = anyio.Lock()
        self._lock = threading.RLock()
        self._engine: Engine | None = None
        self._calls: Counter[Engine] = Counter()

    async def resolve_root(self, context: Context, answer: object = None) -> bool:
        """The result is False if the client has roots, and has to be asked for them in a reply."""
        capabilities = context.session.client_capabilities
        if not (self._follows_client and capabilities and capabilities.roots):
            self._start()
            return True
        async with self._asking:
            if not context.session.can_send_request:
                # This protocol announces no change of roots, so every call asks for them.
                if answer is None:
                    return False
                await self._follow(roots_in(answer))
            elif self._must_ask:
                self._must_ask = False
                with anyio.CancelScope(shield=True):  # Later calls rely on the answer too.
                    await self._follow(await ask_for_roots(context.session))
            self._start()
        return True

    def forget_roots(self) -> None:
        self._must_ask = True

    def start(self) -> None:
        """Go on with the root as it is now, and ask no client for one."""
        self._follows_client = False
        self._start()

    def engine(self) -> "Engine":
        with self._lock:
            if self._engine is None:
                from codewhere import Engine

                self._engine = Engine(
                    self._root, settings=self.settings, resident=True, allowed=self._allowed
                )
            return self._engine

    @contextmanager
    def borrowed_engine(self) -> Iterator["Engine"]:
        """The engine stays open to the end of the block, even if the root changes meanwhile."""
        with self._lock:
            engine = self.engine()
            self._calls[engine] += 1
        try:
            yield engine
        finally:
            with self._lock:
                self._calls[engine] -= 1
                self._close_if_retired(engine)

    def close(self) -> None:
        for engine in filter(None, {self._engine, *self._calls}):
            engine.close()

    async def _follow(self, roots: list[str] | None) -> None:
        if roots is not None and (root := first_folder(roots)) != self._root:
            await anyio.to_thread.run_sync(self._move_to, root)

    def _move_to(self, root: str | None) -> None:
        with self._lock:
            retired, self._engine = self._engine, None
            self._root, self._started = root, False
            if retired:
                self._close_if_retired(retired)

    def _close_if_retired(self, engine: "Engine") -> None:
        if engine is not self._engine and not self._calls[engine]:
            del self._calls[engine]
            engine.close()

    def _start(self) -> None:
        if not self._started:
            self._started = True
            threading.Thread(target=self._warm_up, daemon=True).start()

    def _warm_up(self) -> None:
        try:
            with self.borrowed_engine() as engine:
                engine.warm_up()
        except CodewhereError as error:
            logger.warning("%s", error)  # The first call meets it again, and reports it.
