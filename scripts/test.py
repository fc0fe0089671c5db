"""Run the tests with nothing but Python: `python scripts/test.py [PYTEST ARGUMENTS]`.

The first run creates `.venv` and installs the project there. So does a change to `pyproject.toml`.
"""

import compileall
import os
import subprocess
import sys
import venv
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
ENVIRONMENT = PROJECT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install() -> int:
    wanted, installed = (PROJECT / "pyproject.toml").read_bytes(), ENVIRONMENT / "installed.toml"
    if installed.exists() and installed.read_bytes() == wanted:
        return 0
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    print(f"Installing codewhere and its test tools in {ENVIRONMENT}", flush=True)
    status = subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--editable", ".[dev]"], cwd=PROJECT)
    if status == 0:
        installed.write_bytes(wanted)
    return status


if __name__ == "__main__":
    # Tests start the command hundreds of times, and PYTHONDONTWRITEBYTECODE would have each compile it anew.
    compileall.compile_dir(PROJECT / "src", quiet=1)
    sys.exit(install() or subprocess.call([PYTHON, "-m", "pytest", "-n", "auto", *sys.argv[1:]], cwd=PROJECT))
