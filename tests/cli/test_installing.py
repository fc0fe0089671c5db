import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from shop import FILES, QUESTION

pytestmark = pytest.mark.service

PROJECT = Path(__file__).parents[2]


def test_a_wheel_and_a_git_url_both_run_outside_the_checkout(machine):
    source = machine.project(name="source")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore", "package.json", "cordis.patch.yml"):
        shutil.copy(PROJECT / name, source)
    shutil.copytree(PROJECT / "src", source.path / "src")
    source.commit()
    dist, environment = machine.folder / "dist", machine.folder / "environment"
    subprocess.run([sys.executable, "-m", "build", "--outdir", dist, source], check=True)
    venv.create(environment, with_pip=True)
    programs = environment / ("Scripts" if os.name == "nt" else "bin")

    for number, origin in enumerate([*dist.glob("*.whl"), f"git+{source.path.as_uri()}"]):
        subprocess.run([programs / "python", "-m", "pip", "install", "-q", origin], check=True)
        machine.program = shutil.which("codewhere", path=programs)
        machine.env["CODEWHERE_HOME"] = str(machine.folder / f"data{number}")
        shop = machine.project(FILES)
        for question in (QUESTION, "会话签名"):
            assert "sign_cookie" in machine.run("search", question, cwd=shop).out
        with machine.serve(cwd=shop) as server:
            assert "sign_cookie" in server.text("search_code", query=QUESTION)
        assert "dsh-mcp-client" in machine.run("install", "dsh", "--dry-run").out
        assert list(environment.rglob("codewhere/py.typed"))
        subprocess.run([programs / "python", "-m", "pip", "uninstall", "-qy", "codewhere"], check=True)
    assert number == 1
