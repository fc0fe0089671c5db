"""Elixir's modules and aliases. A module is a space with its full name."""

from tree_sitter import Node

from codewhere.syntax.calls_by_name import ByNameExtractor, Captures
from codewhere.syntax.extractor import parts
from codewhere.syntax.link_rules import ImportTarget, LinkRules
from codewhere.syntax.links import (
    EXTENDS,
    FUNCTION,
    IMPORTS,
    MODULE,
    TYPE,
    UNKNOWN,
    VALUE,
    Binding,
    Member,
    Space,
)
from codewhere.syntax.search_path import module_rules

_ROLES = {"constant": VALUE, "type": TYPE, "function": FUNCTION, "method": FUNCTION, "macro": FUNCTION}


class ElixirExtractor(ByNameExtractor):
    language = "elixir"
    blocks = ("do_block", "stab_clause")

    def declare_names(self, captures: Captures) -> None:
        self._aliased = [""]  # A local name's value is a position in this list of full names.
        self._modules: dict[int, int] = {}  # Each module's symbol has a scope.
        for index, symbol, key in self.outline():
            outer = self._modules.get(symbol.parent, 0)
            if symbol.kind in ("module", "interface"):
                is_named = not symbol.signature.startswith("defimpl")
                name = ".".join(filter(None, (self.scopes[outer].shares, symbol.name)))
                self._modules[index] = self.add_scope(MODULE, name if is_named else None)
                if is_named:
                    space, _, last = name.rpartition(".")
                    self.bind(
                        last, Binding(self.add(Space(name)), key, role=TYPE), self.add_scope(MODULE, space)
                    )
            elif outer and symbol.kind in _ROLES:
                self.bind(symbol.name, Binding(UNKNOWN, key, role=_ROLES[symbol.kind]), outer)
        for directive in captures.get("import", ()):
            self._read_directive(directive)

    def _read_directive(self, call: Node) -> None:
        keyword, (module, *options) = self.text(parts(call)[0]), parts(parts(call)[1])
        if keyword == "defmodule":  # A module inside another is known there by its first name.
            if outer := self._full_name_around(call):
                first = self.text(module).partition(".")[0]
                self._declare_alias(first, f"{outer}.{first}", call)
            return
        listed = module.child_by_field_name("right")
        is_list = listed is not None and listed.type == "tuple"
        prefix = f"{self._full_name(parts(module)[0])}." if is_list else ""
        for node in parts(listed) if is_list else [module]:
            name = prefix + self.text(node) if is_list else self._full_name(node)
            imported = self.first(self._module(name), self.imported(name) if name else UNKNOWN)
            self.refer(EXTENDS if keyword == "use" and self._scope_around(call) else IMPORTS, imported, node)
            if keyword == "alias":
                pairs = (parts(pair) for option in options for pair in parts(option))
                given = next((self.text(pair[-1]) for pair in pairs if pair), "")
                self._declare_alias(given or name.rpartition(".")[2], name, call)

    def _declare_alias(self, name: str, full_name: str, at: Node) -> None:
        self._aliased.append(full_name)
        self.declare_local(name, len(self._aliased) - 1, at)

    def _scope_around(self, node: Node) -> int:
        return self.scope_around(node, self._modules)

    def _full_name_around(self, node: Node) -> str:
        return self.scopes[self.scope_around(node.parent or node, self._modules)].shares or ""

    def _full_name(self, node: Node) -> str:
        """Expands the alias that a module's name begins with. What names no module gives ""."""
        first, dot, rest = self.text(node).partition(".")
        if first == "__MODULE__":
            return self._full_name_around(node) + dot + rest
        if node.type != "alias":
            return ""
        return (self._aliased[self.local_at(first, node) or 0] or first) + dot + rest

    def _module(self, full_name: str) -> int:
        space, _, name = full_name.rpartition(".")
        return self.add(Member(self.add(Space(space)), name, TYPE)) if name else UNKNOWN

    def callee(self, name: Node) -> int:
        return self.add(Member(self._holder(name), self.text(name), FUNCTION))

    def _holder(self, name: Node) -> int:
        left = name.parent and name.parent.type == "dot" and name.parent.child_by_field_name("left")
        module = self._full_name(left) if left and left != name else ""
        return self.add(Space(module)) if module else UNKNOWN

    def meaning(self, name: Node) -> int:
        if name.type != "identifier":
            return self._module(self._full_name(name))
        if holder := self._holder(name):
            return self.member(holder, name, TYPE)
        scope = self._scope_around(name)
        return scope and self.member(self.definition(scope), name, VALUE)


RULES = LinkRules(
    "elixir", ElixirExtractor, modules=module_rules(lambda files, path, name: ImportTarget("outside", name))
)
