"""Finds a writer that is suspended. It keeps its locks, so the others wait for as long as it sleeps."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


def suspended_writer(data: Path) -> str:
    """A sentence that names one and the remedy, or nothing. It looks at every process, so ask sparingly."""
    for process in _suspended_lock_holders(data.resolve()):
        return (
            f"process {process} was suspended while writing an index; "
            f"resume it (`fg`, or `kill -CONT {process}`) or end it"
        )
    return ""


def _suspended_lock_holders(data: Path) -> Iterator[int]:
    import psutil

    for pid in psutil.pids():
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            if process.status() in (psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP):
                paths = (Path(file.path) for file in process.open_files())
                locks = (path for path in paths if path.suffix == ".lock" or path.parent.name == "locks")
                if any(lock.is_relative_to(data) for lock in locks):
                    yield pid
