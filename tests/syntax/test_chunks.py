import random
import re

import pytest
from syntax.syntax_samples import SAMPLES

from codewhere.syntax.analysis import analyze, analyze_plain
from codewhere.syntax.facts import KINDS


def chunks(text, language):
    facts = analyze(text, language)
    check_invariants(text, facts)
    return [
        (c.first_line, c.last_line, facts.symbols[c.symbol].name if c.symbol >= 0 else "")
        for c in facts.chunks
    ]


def check_invariants(text, facts):
    lines = text.split("\n")
    uncovered = set(range(1, len(lines) + 1))
    previous = 0
    for chunk in facts.chunks:
        body = lines[chunk.first_line - 1 : chunk.last_line]
        assert previous < chunk.first_line <= chunk.last_line <= len(lines)
        assert body[0].strip() and body[-1].strip()
        assert len(body) <= 120
        assert len(body) == 1 or len("\n".join(body)) <= 8000
        if chunk.symbol >= 0:
            symbol = facts.symbols[chunk.symbol]
            assert symbol.first_line <= chunk.first_line and chunk.last_line <= symbol.last_line
        uncovered -= set(range(chunk.first_line, chunk.last_line + 1))
        previous = chunk.last_line
    for line in uncovered:
        assert re.findall(r"\w+", lines[line - 1]) in ([], ["end"], ["endif"])
    for index, symbol in enumerate(facts.symbols):
        assert symbol.name and symbol.kind in KINDS and "\n" not in symbol.signature
        assert 1 <= symbol.first_line <= symbol.line <= symbol.last_line <= len(lines)
        assert -1 <= symbol.parent < index
    edges = [edge for span in facts.comments for edge in span]
    assert edges == sorted(edges)


def test_a_class_head_is_apart_from_its_methods():
    assert chunks(SAMPLES["python"], "python") == [(1, 3, ""), (5, 9, "Oven"), (11, 14, "heat"), (16, 16, "")]


def test_a_closing_line_joins_no_method():
    assert chunks("class A\n  def b; end\n\n  def c; end\nend\n", "ruby") == [
        (1, 1, "A"),
        (2, 2, "b"),
        (4, 4, "c"),
    ]


def test_short_constants_merge_and_commented_ones_do_not():
    assert chunks("A = 1\nB = 2\n# Why.\nC = 3\nD = 4\n", "python") == [(1, 2, ""), (3, 4, "C"), (5, 5, "")]


def test_a_function_of_a_hundred_lines_stays_whole():
    assert chunks("def f():\n" + "    g()\n" * 99, "python") == [(1, 100, "f")]


def test_a_long_function_is_split_at_statements():
    statement = "    # Why.\n    if a:\n        b(\n            c,\n        )\n        d()\n        e()\n"
    text = "def f():\n" + statement * 40
    parts = chunks(text, "python")
    assert all(name == "f" and 30 <= last - first < 75 for first, last, name in parts)
    assert {text.split("\n")[first - 1] for first, _, _ in parts[1:]} == {"    # Why."}


def test_a_long_function_gives_its_nested_functions_chunks():
    inner = "  function inner() {\n" + "    g();\n" * 58 + "  }\n"
    assert chunks(f"function outer() {{\n{inner}{inner}}}\n", "javascript") == [
        (1, 1, "outer"),
        (2, 61, "inner"),
        (62, 121, "inner"),
    ]


def test_test_blocks_are_cut_between_cases():
    case = "  it('works', () => {\n    function helper() {}\n" + "    g();\n" * 10 + "  });\n"
    text = "describe('oven', () => {\n" + case * 12 + "});\n"
    starts = {text.split("\n")[first - 1] for first, _, _ in chunks(text, "typescript")[1:]}
    assert starts == {"  it('works', () => {"}


def test_plain_text_is_cut_at_blank_lines():
    text = ("word\n" * 12 + "\n") * 20
    parts = chunks(text, "rst")
    assert len(parts) > 4 and all(first % 13 == 1 for first, _, _ in parts)
    assert analyze_plain(text) == analyze(text, "rst")


@pytest.mark.parametrize("language", ["python", "typescript", "cpp", "markdown", "text"])
def test_extreme_shapes(language):
    deep = "x = " + "(" * 20_000 + "1" + ")" * 20_000
    tall = "x = " + "[\n" * 3000 + "]\n" * 3000
    nested = "function f() {\n" * 2000 + "}\n" * 2000
    wide = ("a = '" + "b" * 3000 + "'\n") * 50
    for text in deep, tall, nested, wide, "\ud800":
        assert chunks(text, language)
    assert chunks("", language) == chunks(" \n\n", language) == []


def mutate(text, rng):
    for _ in range(rng.randint(1, 6)):
        start = rng.randint(0, len(text))
        end = min(len(text), start + rng.randint(0, 80))
        noise = rng.choice(
            ["", "\n", "{", "}", "(", '"', "/*", "#", "é\u2028", "\r", "\x0c", "end\n", " " * 300]
        )
        part = text[start:end]
        text = (
            text[:start] + rng.choice([noise, noise + part, part * 30, part.replace("\n", " ")]) + text[end:]
        )
    return text


@pytest.mark.parametrize("language", SAMPLES)
def test_invariants_hold_on_mutated_sources(language):
    rng = random.Random(language)
    for _ in range(60):
        text = mutate(SAMPLES[language] * rng.choice([1, 1, 8]), rng)
        check_invariants(text, analyze(text, language))
