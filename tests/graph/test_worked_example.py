"""The manual's example of a new language works, with no change outside the language's folder."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import codewhere

MANUAL = Path(__file__).parents[2] / "docs" / "graph-languages.md"
CHECK = "import sys; from marked_project import check; check(sys.stdin.read())"


def test_one_file_in_its_own_folder_resolves_a_language(tmp_path):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL))
    package = shutil.copytree(Path(codewhere.__file__).parent, tmp_path / "codewhere")
    (package / "syntax/languages/kotlin/links.py").write_text(blocks["python"], encoding="utf-8")
    shutil.copy(Path(__file__).with_name("marked_project.py"), tmp_path)

    checked = subprocess.run(
        [sys.executable, "-c", CHECK],
        input=blocks["kotlin"],
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )

    assert checked.returncode == 0, checked.stderr
