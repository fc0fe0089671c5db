"""A value that is built on first use, so that a command imports and opens only what it needs."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Lazy(Generic[Value]):
    """Calling it returns the value. It is built once, even if several threads ask at the same time."""

    def __init__(self, build: Callable[[], Value]) -> None:
        self._build = build
        self._lock = threading.Lock()
        self.built: Value | None = None

    def __call__(self) -> Value:
        with self._lock:
            if self.built is None:
                self.built = self._build()
            return self.built
