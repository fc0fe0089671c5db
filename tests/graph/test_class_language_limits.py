import random
from pathlib import Path

import pytest
from graph.marked_project import MemoryProject, split_files

from codewhere.graph.resolver import Resolver

N = 1500
TYPED = "class A { A f(A a) { return this; } A f(int a) {} A f() {} }\nclass B { void g(A a) {\na.f();\n"
PHP = "<?php class A { function f() { return $this; } }\n$a = new A;\n$a->f();\n"
TYPED_BODIES = [
    "a" + ".f()" * N,
    "a.f(" * N + ")" * N,
    "a.f(" + "a, " * N + "a)",
    "a.f(" + "a + " * N + "a)",
    "A<" * N + "A" + ">" * N + " b = null",
    "A" + "[]" * N + " b = null; a.f(b)",
]
CASES = [
    *((ending, f"{TYPED}{body}; }} }}") for ending in ("java", "cs") for body in TYPED_BODIES),
    ("java", TYPED + "a.f(x -> " * N + "x" + ")" * N + "; } }"),
    ("java", TYPED + "a.f(" + "x -> x.f(), " * N + "a); } }"),
    ("cs", TYPED + "a.f(x => " * N + "x" + ")" * N + "; } }"),
    ("php", PHP + "$a" + "->f()" * N + ";"),
    ("php", PHP + "fn () => " * N + "$a->f();"),
    ("php", PHP + "$a = [$a, $a];" * N + "$a[0]->f();"),
    ("php", PHP + "require " + "dirname(" * N + "__DIR__" + ")" * N + " . 'a'" * N + ";"),
    ("php", PHP + "/** @var " + "A<" * N + "A" + ">" * N + " $b */ $b->f();"),
]


@pytest.mark.parametrize(("ending", "text"), CASES, ids=range(len(CASES)))
def test_deep_and_long_code_gives_links_of_linear_size(ending, text):
    path = f"m.{ending}"
    project = MemoryProject({path: text})
    assert len(project.links(path)) < 30 * len(text)
    assert project.edges_on(Resolver(project).resolve(path), 3) == {f"{path}:A.f"}


@pytest.mark.parametrize("module", ["test_php.py", "test_java.py", "test_csharp.py"])
def test_broken_code_gives_edges_to_real_symbols_only(module):
    rng = random.Random(module)
    for source in Path(__file__).with_name(module).read_text().split('"""')[1::2] * 15:
        texts = split_files(source)
        for path, text in texts.items():
            for _ in range(4):
                at = rng.randrange(len(text))
                text = (
                    text[:at] + rng.choice(["", "(", "}", "<", ".", "/**/"]) + text[at + rng.randrange(8) :]
                )
            texts[path] = text
        project = MemoryProject(texts)
        resolver = Resolver(project)
        for path in texts:
            targets = [edge.target for edge in resolver.resolve(path).edges]
            assert all(not key or (file, key) in project.symbols for file, key in targets)
