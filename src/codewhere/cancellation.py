"""Stops the work of a request whose caller has left. Shared work, such as indexing, goes on."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class RequestCancelled(BaseException):
    """Like asyncio's `CancelledError`, this is no `Exception`, so that no fallback catches it."""


class CancellationToken:
    def __init__(self) -> None:
        self.is_cancelled = False
        self._lock = threading.Lock()
        self._interrupts: list[Callable[[], None]] = []

    def cancel(self) -> None:
        """Any thread may call this."""
        with self._lock:
            self.is_cancelled = True
            for interrupt in self._interrupts:
                interrupt()

    def check(self) -> None:
        if self.is_cancelled:
            raise RequestCancelled

    @contextmanager
    def interrupting(self, interrupt: Callable[[], None]) -> Iterator[None]:
        """Cancelling calls `interrupt`, which has to end the block."""
        with self._lock:
            self.check()
            self._interrupts.append(interrupt)
        try:
            yield
        finally:
            with self._lock:
                self._interrupts.remove(interrupt)
            self.check()


_current = ContextVar[CancellationToken | None]("cancellation", default=None)


def current_token() -> CancellationToken:
    """Outside a request, this is a token that nobody cancels."""
    return _current.get() or CancellationToken()


@contextmanager
def cancellable() -> Iterator[None]:
    """When the block ends, whatever still runs in a copy of its context is cancelled."""
    token = CancellationToken()
    previous = _current.set(token)
    try:
        yield
    finally:
        _current.reset(previous)
        token.cancel()
