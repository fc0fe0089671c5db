import os
import subprocess
import sys

import pytest
from shop import FILES

WEIGH = "def weigh(loaf):\n    return loaf.grams\n"
AS_SAVED = {
    "bom.py": (f"# 🥖\n\f\n{WEIGH}".replace("\n", "\r\n").encode("utf-8-sig"), 3),
    "wide.py": (f"\n{WEIGH}".encode("utf-16"), 2),
    "gbk.py": (f"# 计算每个面包的重量，并且返回克数\n\n{WEIGH}".encode("gbk"), 3),
    "sjis.py": (f"# パンの重さを量って、グラム数を返します\n\n{WEIGH}".encode("shift_jis"), 3),
    "latin.py": (f"# Größe und Gewicht für die Bäckerei prüfen\n\n{WEIGH}".encode("latin-1"), 3),
    "LOUD.PY": (WEIGH, 1),
    "script": (f"#!/usr/bin/env python3\n\n{WEIGH}", 3),
    "merged.py": (f"<<<<<<< HEAD\nx = 1\n=======\nx = 2\n>>>>>>> other\n\n\n{WEIGH}", 8),
    "-odd [name] #1.py": (WEIGH, 1),
    "Scale.vue": (
        "<template>\n\n</template>\n<script>\n</script>\n<script setup>\nfunction weigh() {}\n</script>\n",
        7,
    ),
    "Scale.svelte": ("<p>x</p>\n<script lang='ts'>\nfunction weigh(a: number) {}\n</script>\n", 3),
    "scale.ipynb": (
        '{\n"cells": [\n{"cell_type": "code",\n"outputs": [{"data": {"image/png": "'
        + "iVBORw0K" * 9000
        + '"}}],\n'
        '"source": [\n"def weigh(loaf):\\n",\n"    return 1"\n]}\n],\n"nbformat": 4}\n',
        6,
    ),
}


def test_files_as_people_save_them_are_found_on_their_true_lines(machine):
    engine = machine.engine(machine.project({path: data for path, (data, _) in AS_SAVED.items()}))
    hits = engine.search("weigh", 50, max_tokens=20_000).results
    lines = {hit.path: hit.span[0] for hit in hits if hit.symbol == "weigh"}
    assert lines == {path: line for path, (_, line) in AS_SAVED.items()}
    assert engine.search("重量").results[0].path == "gbk.py"
    assert b"iVBORw0K" not in machine.stored_bytes()


@pytest.mark.skipif(sys.platform != "linux", reason="needs limits on memory and CPU time")
def test_extreme_files_fit_in_bounded_memory_and_time(machine):
    extremes = {
        "deep.py": "x = " + "(" * 20_000 + ")" * 20_000 + "\n",
        "deep.ts": "let x = " + "[\n" * 20_000 + "]\n" * 20_000,
        "line.js": "var a=1;" * 400_000,
        "keys.py": "password = token = 'a://b:" * 20_000,
        "huge.py": "",
    }
    shop = machine.project(FILES | extremes)
    os.truncate(shop.path / "huge.py", 1 << 34)
    capped = ["sh", "-c", 'ulimit -d 1000000; ulimit -t 20; exec "$@"', "sh", machine.program, "search"]

    def search(*arguments, **env):
        return subprocess.run(
            [*capped, *arguments], cwd=shop, env=machine.env | env, capture_output=True, text=True
        )

    run = search("sign_cookie")
    assert run.stdout.startswith("shop/sessions.py:9") and not run.stderr
    skipped = search("sign_cookie", "--json").stdout
    assert '"too_large": 1' in skipped and "crashed" not in skipped
    assert "the limit is 3" in search("sign_cookie", CODEWHERE_MAX_FILES="3").stderr


def test_settings_and_ignore_files_are_read_without_loading_the_detector(machine):
    shop = machine.project(FILES)
    machine.project({"config.toml": "budget = 500\n"}, "data")
    machine.run("search", "tally", cwd=shop)
    shop.write({"logo.png": b"", "private/more.py": "", "empty/.keep.png": b""})
    run = machine.run("status", "--why", "private/more.py", cwd=shop, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "ignored" in run.out and "msgspec" in run.err and "chardet" not in run.err
