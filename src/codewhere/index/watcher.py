"""Spares answers the sweep where that is safe, and refreshes an index before anyone asks."""

import os
import sys
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from codewhere.files.scan import Rules, Scan
from codewhere.index.root_index import Check, RootIndex
from codewhere.index.snapshot import Snapshot

if TYPE_CHECKING:
    from codewhere.index.journal import Journal

DEBOUNCE_SECONDS = 0.3
LONGEST_DEBOUNCE_SECONDS = 5
# Each pair is the least pause between background sweeps, and the share of a core that they may take.
# An audit finds the few changes that give no event. Polling is for systems that have no events.
AUDIT_SECONDS, AUDIT_SHARE = 30, 0.0005
POLL_SECONDS, POLL_SHARE = 2, 0.002


class Watcher:
    """`refresh` is called from the watcher's thread, is expected to call `check`, and must not raise."""

    def __init__(self, index: RootIndex, refresh: Callable[[], None]) -> None:
        self._index, self._refresh = index, refresh
        self._journal: Journal | None = None
        if sys.platform == "linux":
            from codewhere.index import journal

            self._journal = journal.Journal(index.root)
            self._wake = os.eventfd(0, os.EFD_CLOEXEC)
        self._stopped = threading.Event()
        self._sweep_wanted = False
        self._swept_at, self._sweep_cost = time.monotonic(), 0.0
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    @property
    def has_events(self) -> bool:
        return self._journal is not None and not self._journal.problem

    @property
    def problem(self) -> str:
        return self._journal.problem if self._journal else ""

    @property
    def watch_count(self) -> int:
        return self._journal.watch_count if self._journal else 0

    def check(self, snapshot: Snapshot, rules: Rules) -> Check:
        """Compare with the disk. Calls must not overlap. After an update, pass its result to `settle`."""
        tree, journal = snapshot.head.tree, self._journal
        sweep = self._sweep_wanted and threading.current_thread() is self._thread
        if journal and not sweep and journal.proves(tree, rules):
            return Check(snapshot, Scan(tree, [], [], []))
        dirty_paths = journal.begin(tree, sweep=sweep) if journal else None
        started = time.thread_time()
        check = self._index.check(snapshot, rules, dirty_paths)
        if dirty_paths is None:
            self._swept_at, self._sweep_cost = time.monotonic(), time.thread_time() - started
        if check.fresh:
            self.settle(check.fresh)
        return check

    def settle(self, snapshot: Snapshot) -> None:
        if self._journal:
            self._journal.settle(snapshot.head.tree)

    def stop(self) -> None:
        """Call once. A refresh that is under way is not waited for."""
        if self._journal:
            os.eventfd_write(self._wake, 1)
        self._stopped.set()

    def join(self, seconds: float) -> None:
        """After `stop`, wait until its thread has ended and its descriptors are closed."""
        self._thread.join(seconds)

    def _run(self) -> None:
        again = True  # A refresh follows the start, and any refresh that found new folders to watch.
        while True:
            has_news = self._wait(DEBOUNCE_SECONDS if again else self._until_sweep())
            latest = time.monotonic() + LONGEST_DEBOUNCE_SECONDS
            while has_news and not self._stopped.wait(DEBOUNCE_SECONDS) and time.monotonic() < latest:
                if not self._wait(0):
                    break
            if self._stopped.is_set():
                break
            self._sweep_wanted = self._until_sweep() == 0
            if self._sweep_wanted:
                self._swept_at = time.monotonic()
            if has_news or again or self._sweep_wanted:
                self._refresh()
            again = bool(self._journal and self._journal.has_dirty_paths and self._index.snapshot())
        if self._journal:
            self._journal.close()
            os.close(self._wake)

    def _wait(self, seconds: float) -> bool:
        if self._journal:
            return self._journal.wait(seconds, self._wake)
        self._stopped.wait(seconds)
        return False

    def _until_sweep(self) -> float:
        least, share = (AUDIT_SECONDS, AUDIT_SHARE) if self.has_events else (POLL_SECONDS, POLL_SHARE)
        return max(0, self._swept_at + max(least, self._sweep_cost / share) - time.monotonic())
