"""Waits for Ollama to load a model, since Ollama gives a load up when its last caller hangs up.

This is a process of its own, so that it outlasts a command whose question could not wait.
"""

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import httpx2

from codewhere import network
from codewhere.settings import Settings
from codewhere.storage import is_locked, locked

LOAD_SECONDS = 300  # This is Ollama's own limit for a load that stalls.


def start(address: str, model: str, settings: Settings) -> None:
    """Nothing starts while an earlier process still waits."""
    if is_locked(_lock(settings)):
        return
    with suppress(OSError):  # The next timeout tries again.
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=os.path.dirname(sys.executable),
            start_new_session=True,
        )
        threading.Thread(target=process.wait, daemon=True).start()
        assert process.stdin
        with process.stdin:
            pickle.dump((address, model, settings), process.stdin)


def _lock(settings: Settings) -> Path:
    return settings.data / "locks/ollama"


def _wait_for_load(address: str, model: str, settings: Settings) -> None:
    with (
        locked(_lock(settings), while_waiting=sys.exit),
        network.http_client(address, "OLLAMA_HOST", settings) as client,
        suppress(httpx2.HTTPError),
    ):
        # A request without input only loads the model.
        client.post("api/embed", json={"model": model, "input": []}, timeout=LOAD_SECONDS)


if __name__ == "__main__":
    _wait_for_load(*pickle.load(sys.stdin.buffer))
