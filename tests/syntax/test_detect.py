import subprocess
import sys

import pytest

from codewhere.syntax.detect import known_languages, language_of, languages_named, role_of


@pytest.mark.parametrize(
    ("path", "head", "language"),
    [
        ("src/APP.PY", b"", "python"),
        ("a.d.ts", b"", "typescript"),
        ("notes.ipynb", b"", "python"),
        ("lib/CMakeLists.txt", b"", "cmake"),
        ("Dockerfile.dev", b"", "dockerfile"),
        ("bin/run", b"#!/usr/bin/env -S python3.11 -u\n", "python"),
        ("bin/run", b"#!/bin/bash\n", "shell"),
        ("shop.module", b"\xef\xbb\xbf<?php\n", "php"),
        ("shop.admin.inc", b"<?php\n", "php"),
        ("tables.inc", b"int a[] = {1};", "text"),
        ("Oven.C", b"", "cpp"),
        ("OVEN.C", b"int new;", "c"),
        ("Oven.h", b"@interface Oven : NSObject\n@end", "objc"),
        ("Load.h", b"USTRUCT(BlueprintType)\nstruct FLoad {};", "cpp"),
        ("v1.py/go", b"", "text"),
        ("oven.h", b"/*\nusing an oven is easy\n*/\n#include <stdio.h>\nint heat(void);", "c"),
        ("oven.h", b"#ifdef X\nclass BAKE_PUBLIC Oven\n{\n};", "cpp"),
    ],
)
def test_language_of(path, head, language):
    assert language_of(path, head) == language


def test_languages_named():
    assert languages_named("TS") == languages_named("typescript") == {"typescript", "tsx"}
    assert [*map(languages_named, ["C++", "c#", "bash", ".py"])] == [
        {"cpp"},
        {"csharp"},
        {"shell"},
        {"python"},
    ]
    assert languages_named("klingon") == languages_named("") == set()
    assert all(name in languages_named(name) for name in known_languages())


def test_roles():
    assert [*map(role_of, ["dart", "rst", "text", "yaml", "css"])] == [
        "code",
        "prose",
        "prose",
        "data",
        "data",
    ]


def test_detection_loads_no_parser():
    code = "import sys, codewhere.syntax.detect; sys.exit('tree_sitter' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
