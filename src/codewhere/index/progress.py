"""How far a build has come, and the means to stop it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from codewhere.storage import locked


class Cancelled(Exception):
    """The work was stopped on request. What was finished is kept."""


class Progress:
    """Counters that a build fills in, read by progress bars and job records."""

    def __init__(self) -> None:
        self.phase = "scanning"  # The others are waiting, parsing, linking, downloading and embedding.
        self.done = 0  # `done` and `total` count the present phase only.
        self.total = 0
        self.files_done = 0
        self.files_total = 0
        self.path = ""
        self.chunks = 0
        self.failed = 0
        self.cache_hits = 0
        self.cache_lookups = 0
        self.cancelled = False

    def begin(self, phase: str, total: int) -> None:
        self.phase, self.done, self.total = phase, 0, total
        self.cache_hits = self.cache_lookups = 0
        self.tick()

    @contextmanager
    def waiting_for(self, lock: Path) -> Iterator[None]:
        """Hold the lock. While another has it, the phase says so."""
        phase = self.phase

        def wait() -> None:
            self.phase = "waiting"
            self.tick()

        with locked(lock, wait):
            self.phase = phase
            yield

    def obstacle(self) -> str:
        """What holds the work up and will not pass by itself, with the remedy. Any thread may ask."""
        return ""

    def tick(self) -> None:
        """Called often while the work runs or waits."""
        if self.cancelled:
            raise Cancelled
