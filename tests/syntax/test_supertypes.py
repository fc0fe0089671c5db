"""A search for `Child.member` follows the supertypes that each language's outline records."""

import pytest

from codewhere.syntax.analysis import analyze

CHILDREN = {
    "python": "class Child(a.Base[Other], Mixin, metaclass=Other): ...",
    "ruby": "class Child < A::Base\n  include Mixin\n  def run\n    extend Other\n  end\nend",
    "php": "<?php\nclass Child extends \\A\\Base {\n  use Mixin;\n}",
    "go": "package a\ntype Child struct {\n\t*b.Base\n\tMixin\n\tfield Other\n}",
    "java": "class Child<T extends Other> extends a.Base<Other> implements Mixin {}",
    "kotlin": "class Child(val x: Other) : a.Base<Other>(x), Mixin by x",
    "scala": "class Child(x: Other) extends a.Base[Other](x) with Mixin",
    "swift": "class Child<T: Other>: A.Base<Other>, Mixin {}",
    "csharp": "class Child : A.Base<Other>, Mixin {}",
    "cpp": "class Child : public a::Base<Other>, private Mixin {};",
    "javascript": "class Child extends Base(Mixin) {}",
    "typescript": "class Child<T extends Other> extends a.Base<Other> implements Mixin {}",
    "rust": "trait Child<T: Other>: a::Base<Other> + Mixin {}",
    "elixir": "defmodule Child do\n  use A.Base, with: Other\n  use Mixin\nend",
}


@pytest.mark.parametrize("language", CHILDREN)
def test_a_type_names_its_supertypes_and_nothing_else(language):
    child = analyze(CHILDREN[language] + "\n", language).symbols[0]
    assert (child.name, child.supertypes) == ("Child", ("Base", "Mixin"))
