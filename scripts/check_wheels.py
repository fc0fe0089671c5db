"""Check that a plain install needs no compiler on any supported system: `python scripts/check_wheels.py`.

An installer takes the newest version even if only its source fits the system. So each is resolved twice,
with and without source distributions, and the two must agree. Nothing is installed.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
# Each has the oldest macOS that it must fit.
PLATFORMS = {
    "x86_64-apple-darwin": "13.0",
    "aarch64-apple-darwin": "14.0",
    "x86_64-pc-windows-msvc": "",
    "x86_64-manylinux_2_28": "",
    "aarch64-manylinux_2_28": "",
}


def resolve(platform: str, python: str, *options: str) -> set[str]:
    command = ["uv", "pip", "compile", "pyproject.toml", "--quiet", "--no-header", "--no-annotate"]
    command += ["--no-python-downloads", "--python-platform", platform, "--python-version", python, *options]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": PLATFORMS[platform]}
    run = subprocess.run(command, cwd=PROJECT, env=environment, capture_output=True, text=True, check=True)
    return set(run.stdout.splitlines())


def problem(platform: str, python: str) -> str:
    try:
        wheels = resolve(platform, python, "--only-binary", ":all:")
        from_source = resolve(platform, python) - wheels
    except subprocess.CalledProcessError as error:
        return str(error.stderr)
    return f"no wheel fits {', '.join(sorted(from_source))}" if from_source else ""


if __name__ == "__main__":
    targets = list(product(PLATFORMS, PYTHONS))
    with ThreadPoolExecutor(4) as threads:
        problems = list(threads.map(lambda target: problem(*target), targets))
    for (platform, python), found in zip(targets, problems, strict=True):
        print(f"{platform}, Python {python}: {found or 'ok'}")
    sys.exit(any(problems))
