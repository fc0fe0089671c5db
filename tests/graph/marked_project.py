"""A small project in one string, with the edges that its lines must have.

`//- path` starts a file. A comment `#=>` or `//=>` lists all the calls of its line, with commas between:

    cart.py:Cart.add    resolved          ~cart.py:Cart.add   possible, among few
    !os.path.join       external          ?flush              by name only

Nothing after the mark means no call. An entry may start with `imports`, `extends`, `implements` or
`references`; the line's edges of that type must then all be listed too. `cart.py` alone is the file,
and `@12` after a symbol gives its line, to tell overloads apart.
"""

import re
from textwrap import dedent

from codewhere.graph.project import provided_names
from codewhere.graph.resolver import Resolver
from codewhere.graph.schema import EDGE_TYPES
from codewhere.index.derive import facts_of
from codewhere.syntax.analysis import parse
from codewhere.syntax.detect import language_of
from codewhere.syntax.language import load_language
from codewhere.syntax.link_rules import link_rules
from codewhere.syntax.links import decode_header, qualified_names, symbol_keys

MARK = re.compile(r"(?:#|//|--)=>(.*)")


def split_files(source):
    parts = re.split(r"^//- (\S+)\n", dedent(source), flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


class MemoryProject:
    root_name = "project"

    def __init__(self, texts):
        self.texts = texts
        self.languages = {path: language_of(path, text.encode()) for path, text in texts.items()}
        self.facts = {path: facts_of(text, self.languages[path], path) for path, text in texts.items()}
        self._providers = {}
        self.symbols = {}
        for path, facts in sorted(self.facts.items()):
            names = qualified_names(facts.symbols)
            for key, name, symbol in zip(symbol_keys(names), names, facts.symbols, strict=True):
                self.symbols[path, key] = name, symbol.line
            if facts.links:
                for name in provided_names(
                    path, decode_header(facts.links), link_rules(self.languages[path])
                ):
                    self._providers.setdefault(name, []).append(path)

    def links(self, path):
        return self.facts[path].links

    def text(self, path):
        return self.texts[path]

    def providers(self, name):
        return self._providers.get(name, ())

    def label(self, target, with_line=False):
        if not target[1]:
            return target[0]
        name, line = self.symbols[target]
        return f"{target[0]}:{name}@{line}" if with_line else f"{target[0]}:{name}"

    def edges_on(self, resolution, line, with_line=False):
        """The line's edges, written as marks are."""
        found = {(0, f"?{call.name}") for call in resolution.open_calls if call.line == line}
        found |= {(edge.kind, f"!{edge.name}") for edge in resolution.external if edge.line == line}
        for edge in resolution.edges:
            if edge.line == line:
                found.add((edge.kind, ("" if edge.certain else "~") + self.label(edge.target, with_line)))
        return {f"{EDGE_TYPES[kind].lower()} {label}" if kind else label for kind, label in found}


def misread_nodes(text, language):
    """The nodes that a language's extractor tripped over. Sound code has none."""
    rules, grammar = link_rules(language), load_language(language)
    parsed = rules and grammar and parse(text, grammar)
    if not parsed:
        return []
    extractor = rules.extractor(parsed)
    extractor.encode(rules.bare_members)
    return [(node.type, node.start_point[0] + 1) for node in extractor.misread]


def check(source):
    project = MemoryProject(split_files(source))
    resolver = Resolver(project)
    expected, actual = {}, {}
    for path, text in project.texts.items():
        assert not misread_nodes(text, project.languages[path])
        resolution = resolver.resolve(path)
        for number, line in enumerate(text.split("\n"), 1):
            if mark := MARK.search(line):
                place = f"{path}:{number}"
                expected[place] = {entry.strip() for entry in mark[1].split(",") if entry.strip()}
                types = {entry.split()[0] for entry in expected[place] if " " in entry}
                edges = project.edges_on(resolution, number, bool(re.search(r"@\d", mark[1])))
                actual[place] = {edge for edge in edges if " " not in edge or edge.split()[0] in types}
    assert expected, "the source has no marks"
    wrong = [
        f"{place}: expected {sorted(expected[place])}, got {sorted(actual[place])}"
        for place in expected
        if expected[place] != actual[place]
    ]
    assert not wrong, "\n" + "\n".join(wrong)
