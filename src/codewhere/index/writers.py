"""Finds a writer that is suspended. It keeps its locks, so the others wait for as long as it sleeps."""

from contextlib import suppress
from pathlib import Path

import psutil


def suspended_writer(data: Path) -> str:
    """Return a sentence that names one and the remedy, or "". This looks at every process, so it is slow."""
    data = data.resolve()
    for pid in psutil.pids():
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            if process.status() in (psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP):
                paths = (Path(file.path) for file in process.open_files())
                locks = (path for path in paths if path.suffix == ".lock" or path.parent.name == "locks")
                if any(lock.is_relative_to(data) for lock in locks):
                    remedy = f"resume it (`fg`, or `kill -CONT {pid}`) or end it"
                    return f"process {pid} was suspended while writing an index; {remedy}"
    return ""
