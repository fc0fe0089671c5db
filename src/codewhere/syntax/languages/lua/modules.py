"""Lua's modules: what a file returns, what `require` gives, and the tables that all files share."""

from tree_sitter import Node

from codewhere.syntax.calls_by_name import ByNameExtractor, Captures
from codewhere.syntax.extractor import parts
from codewhere.syntax.link_rules import Files, ImportTarget, LinkRules
from codewhere.syntax.links import MODULE, UNKNOWN, Binding, Indexed, Member, Space
from codewhere.syntax.search_path import ending_in, module_rules, nearest

_MEMBERS = ("dot_index_expression", "method_index_expression")


class LuaExtractor(ByNameExtractor):
    language = "lua"
    blocks = ("block", "function_declaration", "function_definition", "for_statement")

    def declare_names(self, captures: Captures) -> None:
        self._tables: dict[str, int] = {}  # The file adds members to each of these, which has a scope.
        self._top = self.add_scope(MODULE)
        self._declare_symbols({self.text(name) for name in captures.get("local", ())})
        for call in captures.get("import", ()):
            self.import_module(self._specifier(call), call)
        for name in captures.get("local", ()):
            self._declare_variable(name)
        self.exports = self.add_scope(MODULE)
        for returned in captures.get("export", ()):
            self._export(returned)

    def _declare_symbols(self, local_names: set[str]) -> None:
        symbols = self.parsed.symbols
        for _, symbol, key in self.outline():
            parent = symbols[symbol.parent] if symbol.parent >= 0 else None
            if parent and (parent.kind in ("function", "method") or parent.owner or parent.parent >= 0):
                continue
            owner = parent.name if parent else symbol.owner.partition(":")[2]
            if owner and owner not in self._tables:
                is_global = owner.partition(".")[0] not in local_names
                self._tables[owner] = self.add_scope(MODULE, owner if is_global else None)
            self.bind(symbol.name, Binding(UNKNOWN, key), self._tables.get(owner, self._top))
            if not owner and symbol.name not in local_names:
                self.offer_by_name(symbol, key)

    def _declare_variable(self, name: Node) -> None:
        text, holder = self.text(name), name.parent or name
        statement = holder.parent if holder.type == "variable_list" else None
        value, at = UNKNOWN, name
        if statement and statement.type == "assignment_statement":
            given = parts(parts(statement)[-1])[parts(holder).index(name) :]
            value, at = self._path(given[0]) if given else UNKNOWN, statement
        if holder.type == "function_declaration":
            at = holder
        if self.block_around(at).type == "chunk":
            table = self.definition(self._tables[text]) if text in self._tables else UNKNOWN
            self.bind(text, Binding(table or value), self._top)
            value = self.add(Member(self.definition(self._top), text))
        self.declare_local(text, value, at)

    def _export(self, returned: Node) -> None:
        if returned.type == "function_call" and self.text(parts(returned)[0]) == "setmetatable":
            returned = next(iter(parts(parts(returned)[-1])), returned)
        if returned.type != "table_constructor":
            self.scopes[self.exports].wildcards = (self._path(returned),)
        for field in parts(returned) if returned.type == "table_constructor" else ():
            name, value = field.child_by_field_name("name"), field.child_by_field_name("value")
            if name and value and (key := self.symbol(name)):
                self.bind(self.text(name), Binding(UNKNOWN, key), self.exports)
            elif name and value:
                self.alias(self.text(name), self._path(value), scope=self.exports)

    def _specifier(self, call: Node) -> str:
        """Returns "" unless the call requires a module by a literal."""
        function, *arguments = parts(call)
        strings = parts(arguments[0]) if arguments and self.text(function) == "require" else []
        is_literal = len(strings) == 1 and strings[0].type == "string"
        return self.text(strings[0]).strip("\"'[]") if is_literal else ""

    def _path(self, node: Node) -> int:
        """Returns what `a`, `a.b` or `require "a"` names."""
        if node.type == "identifier":
            local = self.local_at(self.text(node), node)
            return self.add(Space(self.text(node))) if local is None else local
        if node.type == "function_call" and (specifier := self._specifier(node)):
            return self.imported(specifier)
        if node.type in _MEMBERS and (holder := self.within(self._path, parts(node)[0])):
            return self.member(holder, parts(node)[-1])
        return UNKNOWN

    def _member_around(self, name: Node) -> Node | None:
        parent = name.parent
        return parent if parent and parent.type in _MEMBERS and parent.start_byte != name.start_byte else None

    def callee(self, name: Node) -> int:
        member = self._member_around(name)
        return (self._path(member) if member else UNKNOWN) or super().callee(name)

    def meaning(self, name: Node) -> int:
        if member := self._member_around(name):
            value = self._path(member)
            return value and self.add(Indexed(value))
        if (local := self.local_at(self.text(name), name)) is not None:
            return local
        is_own = self.text(name) in self.scopes[self._top].bindings
        return self.member(self.definition(self._top), name) if is_own else self.namesake(name)


def locate(files: Files, path: str, specifier: str) -> ImportTarget | None:
    stem = specifier.replace(".", "/")
    found = ending_in(files, f"{stem}.lua", f"{stem}/init.lua")
    # A name counts from a root of the search path, and never from a package's own folder.
    roots = {one: one[: one.rindex(stem)].rstrip("/").rpartition("/")[2] for one in found}
    rooted = [one for one in found if roots[one] in ("", "lua", "src", "lib")]
    if target := nearest(path, rooted or (found if "/" in stem else [])):
        return ImportTarget("path", target)
    return ImportTarget("unplaced", specifier)


RULES = LinkRules("lua", LuaExtractor, modules=module_rules(locate))
