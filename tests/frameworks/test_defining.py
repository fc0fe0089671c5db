"""Symbols and roles that a rule adds before the walk."""

from codewhere.frameworks.registry import rules_for
from codewhere.frameworks.rule import Rule
from codewhere.syntax.analysis import analyze
from codewhere.syntax.facts import SymbolRole
from codewhere.syntax.links import decode_links, qualified_names, symbol_keys


def facts_with(text, language, **passes):
    return analyze(text, language, rules_for(text, language, "", [Rule(languages=[language], **passes)]))


def sources_by_line(facts):
    names = qualified_names(facts.symbols)
    name_of = dict(zip(symbol_keys(names), names, strict=True))
    return {use.line: name_of.get(use.source) for use in decode_links(facts.links).references}


def test_a_symbol_around_a_call_owns_the_symbols_and_the_code_in_it():
    def outline(file):
        for call in file.calls(["step"]):
            file.define(call.arguments[0].string, "test", call)

    found = []
    text = "step('a', () => {\n  function inner() {}\n  step('b', () => {\n    go()\n  })\n})\n"
    text += "function last() {}\n"
    facts = facts_with(
        text,
        "javascript",
        outline=outline,
        read=lambda file: found.extend(call.defined.name for call in file.calls(["step"])),
    )
    assert qualified_names(facts.symbols) == ["a", "a.inner", "a.b", "last"]
    assert found == ["a", "b"]
    assert sources_by_line(facts)[4] == "a.b"


def test_a_generated_symbol_stands_beside_its_origin_and_takes_none_of_its_code():
    def outline(file):
        for call in file.calls(["Getter"]):
            file.mark(file.define("getId", "method", call.decorated), SymbolRole.REGISTERED)

    facts = facts_with(
        "class A {\n  @Getter\n  int id = next();\n  void b() {}\n}\n", "java", outline=outline
    )
    assert qualified_names(facts.symbols) == ["A", "A.id", "A.getId", "A.b"]
    assert facts.symbols[2].roles == SymbolRole.GENERATED | SymbolRole.REGISTERED
    assert sources_by_line(facts)[3] == "A.id"
