import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from product import Run

QUIET = {
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "CLINE_NO_AUTO_UPDATE": "1",
    "DISABLE_AUTOUPDATER": "1",
    "DISABLE_TELEMETRY": "1",
    "DO_NOT_TRACK": "1",
    "DSH_TELEMETRY_DISABLED": "1",
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "OPENCODE_DISABLE_MODELS_FETCH": "1",
    "npm_config_update_notifier": "false",
}


@pytest.fixture
def at_home(machine, monkeypatch):
    """Makes this process the machine's user, for tests that call the package directly."""
    for name in set(os.environ) - set(machine.env):
        monkeypatch.delenv(name)
    for name, value in machine.env.items():
        monkeypatch.setenv(name, value)


class Offline:
    """Runs other makers' programs with a scratch home and only loopback. All their children end with them."""

    def __init__(self, machine):
        self._log = machine.folder / "requests.json"
        kept = ("PATH", "HOME", "CODEWHERE_HOME", "CODEWHERE_EMBEDDINGS")
        self.env = {name: machine.env[name] for name in kept} | QUIET
        self.env |= {"DSH_HOME": str(machine.home / ".dsh"), "DEEPSEEK_API_KEY": "for-the-mock"}

    def __call__(self, *command, cwd, env=None) -> Run:
        isolated = ["unshare", "--map-root-user", "--net", "--pid", "--kill-child", "--mount-proc"]
        done = subprocess.run(
            [*isolated, sys.executable, Path(__file__).with_name("offline.py"), self._log, *command],
            cwd=cwd,
            env=self.env | (env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=180,
        )
        return Run(done.returncode, done.stdout, done.stderr)

    @property
    def requests(self):
        """What the mock model was sent by the last command."""
        return json.loads(self._log.read_text())


@pytest.fixture
def offline(machine):
    return Offline(machine)
