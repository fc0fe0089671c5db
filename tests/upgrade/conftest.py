import os
import shutil
import subprocess

import pytest


@pytest.fixture(scope="session")
def released():
    """Runs a command of the first release on a machine, and gives what it printed."""
    link = shutil.which("codewhere-released")
    assert link, "Run `.ci/install-release DIR`, and put DIR/bin on PATH."

    def run(machine, *arguments, cwd=None):
        command = [os.path.realpath(link), *map(os.fspath, arguments)]
        done = subprocess.run(
            command, cwd=cwd or machine.home, env=machine.env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
