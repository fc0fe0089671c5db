import pkgutil

import pytest
from syntax.syntax_samples import OUTLINES, SAMPLES

from codewhere.syntax import languages
from codewhere.syntax.analysis import analyze
from codewhere.syntax.detect import known_languages


def outline(text, language):
    depths, rows = [], []
    for s in analyze(text, language).symbols:
        depths.append(depths[s.parent] + 1 if s.parent >= 0 else 0)
        rows.append(f"{'  ' * depths[-1]}{s.kind} {s.name} {s.first_line}-{s.last_line} {s.owner}".rstrip())
    return rows


@pytest.mark.parametrize("language", SAMPLES)
def test_outline(language):
    assert outline(SAMPLES[language], language) == OUTLINES[language].splitlines()


def test_every_language_folder_is_detected_and_has_a_sample():
    folders = {module.name for module in pkgutil.iter_modules(languages.__path__)}
    assert folders == SAMPLES.keys()
    assert folders <= set(known_languages())


@pytest.mark.parametrize(
    ("language", "text", "signature"),
    [
        ("python", "@a\ndef f(\n    x,\n    # why\n    y=1,\n) -> int:\n    pass", "def f(x, y=1) -> int"),
        ("python", "def f(\n    *xs,\n    **named,\n):\n    pass", "def f(*xs, **named)"),
        ("python", "def f(\n    x,\n    *,\n    y,\n):\n    pass", "def f(x, *, y)"),
        ("c", "int f(int x,\n  /*\n   *\n   * why\n   */\n  int y) {}", "int f(int x, int y)"),
        ("python", "class A(B):\n    # why\n    pass", "class A(B)"),
        ("typescript", "export const f = (a: T): U => { g() }", "export const f = (a: T): U =>"),
        ("go", "func (o *Oven) Heat(n int) error {\n}", "func (o *Oven) Heat(n int) error"),
    ],
)
def test_signature_is_the_head_on_one_line(language, text, signature):
    assert analyze(text, language).symbols[0].signature == signature


def test_comments_and_docstrings_are_byte_spans():
    text = 'x = "é"  # one\ndef f():\n    """Two."""\n    return "no"\n'
    spans = analyze(text, "python").comments
    assert [text.encode()[start:end] for start, end in spans] == [b"# one", b'"""Two."""']


def test_bad_syntax_leaves_the_other_symbols():
    rows = outline("def a():\n    pass\n\nx = = ?\n\ndef b():\n    pass\n", "python")
    assert {"function a 1-2", "function b 6-7"} <= set(rows)


def test_only_a_line_feed_ends_a_line():
    assert outline('a = "\u2028\r"\n\x0c\ndef f(): pass\n', "python")[-1] == "function f 3-3"


def test_macros_around_a_declaration_keep_its_name_and_comment():
    text = "// Heats.\nBAKE_DEPRECATED()\ninline void heat() BAKE_LOCKS(a) BAKE_COLD { go(); }\n"
    assert outline(text, "cpp") == ["function heat 1-3"]


def test_macros_in_a_class_do_not_end_it_or_rename_its_fields():
    text = (
        "class Oven {\n void a() {\n BAKE_TRY\n { b(); }\n BAKE_CATCH(...) {}\n }\n int c GUARDED_BY(m);\n};"
    )
    assert outline(text, "cpp") == ["class Oven 1-8", "  method a 2-6 class:Oven", "  field c 7-7 class:Oven"]
