"""The files that a script sources, and the variables that it gets from them."""

import re
from posixpath import dirname, join, normpath

from tree_sitter import Node

from codewhere.syntax.calls_by_name import ByNameExtractor, Captures
from codewhere.syntax.link_rules import Files, ImportTarget, LinkRules
from codewhere.syntax.links import UNKNOWN, Binding
from codewhere.syntax.search_path import ending_in, module_rules

_COMPUTED_START = re.compile(r"^.*(\$\w+|[)}`])/?", re.DOTALL)


class ShellExtractor(ByNameExtractor):
    language = "shell"
    blocks = ("function_definition",)

    def declare_names(self, captures: Captures) -> None:
        for _, symbol, key in self.outline():
            if symbol.kind != "function" and symbol.name not in self.scopes[0].bindings:
                self.bind(symbol.name, Binding(UNKNOWN, key))
                self.offer_by_name(symbol, key)
        for path in captures.get("import", ()):
            written = re.sub("[\"']", "", self.text(path))
            if specifier := _COMPUTED_START.sub("", written):
                self.scopes[0].wildcards += (self.import_module(specifier, path),)
        for name in captures.get("local", ()):
            self.declare_local(self.text(name), UNKNOWN, name)

    def meaning(self, name: Node) -> int:
        if self.local_at(self.text(name), name) is not None:
            return UNKNOWN
        return self.first(self.member(self.definition(0), name), self.namesake(name))


def locate(files: Files, path: str, specifier: str) -> ImportTarget | None:
    """The folder that a path starts from is seldom written out. It is most often the script's own."""
    if files.exists(beside := normpath(join(dirname(path), specifier))):
        return ImportTarget("path", beside)
    found = (
        [] if specifier.startswith(("/", "~")) else ending_in(files, normpath(specifier).replace("../", ""))
    )
    return ImportTarget("path", found[0]) if len(found) == 1 else None


RULES = LinkRules("shell", ShellExtractor, modules=module_rules(locate))
