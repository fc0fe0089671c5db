"""Haskell's imports and exports. No variable can hide a type, so types are found through them."""

from tree_sitter import Node

from codewhere.syntax.calls_by_name import ByNameExtractor, Captures
from codewhere.syntax.extractor import parts
from codewhere.syntax.link_rules import Files, ImportTarget, LinkRules
from codewhere.syntax.links import MODULE, UNKNOWN, Binding, Indexed, Member
from codewhere.syntax.search_path import ending_in, module_rules, nearest


class HaskellExtractor(ByNameExtractor):
    language = "haskell"

    def declare_names(self, captures: Captures) -> None:
        symbols = self.parsed.symbols
        self._visible = self.add_scope(MODULE)  # It has what the file defines, and imports unqualified.
        self._qualifiers: dict[str, list[int]] = {}
        for _, symbol, key in self.outline():
            if symbol.kind != "impl" and (
                symbol.parent < 0 or symbols[symbol.parent].kind in ("class", "type")
            ):
                self.bind(symbol.name, Binding(UNKNOWN, key))
                self.offer_by_name(symbol, key)
        self.scopes[self._visible].wildcards = (self.definition(0),)
        for node in captures.get("import", ()):
            self._read_import(node)
        self.exports = self.add_scope(MODULE)
        self.scopes[self.exports].wildcards = (self.definition(0),)
        for node in captures.get("export", ()):
            self._read_export(node)

    def _read_import(self, node: Node) -> None:
        name = node.child_by_field_name("module") or node
        module = self.import_module(self.text(name), name)
        self._qualifiers.setdefault(self.text(node.child_by_field_name("alias") or name), []).append(module)
        keywords, listed = {child.type for child in node.children}, node.child_by_field_name("names")
        if "qualified" in keywords:
            return
        if not listed or "hiding" in keywords:
            self.scopes[self._visible].wildcards += (module,)
            return
        for item in parts(listed):
            name = next(iter(parts(item)), item)
            self.alias(self.text(name), self.member(module, name), scope=self._visible)

    def _read_export(self, node: Node) -> None:
        name = next(iter(parts(node)), node)
        if node.type == "module_export":
            self.scopes[self.exports].wildcards += tuple(self._qualifiers.get(self.text(name), ()))
        else:
            name = name.child_by_field_name("id") or name
            self.alias(self.text(name), self._named(name), scope=self.exports)

    def _holder(self, name: Node) -> int | None:
        """Returns None if the name has no qualifier."""
        if not name.parent or name.parent.type != "qualified":
            return None
        return self.either(self._qualifiers.get(self.text(parts(name.parent)[0]).rstrip("."), ()))

    def _named(self, name: Node) -> int:
        holder = self._holder(name)
        return self.member(self.definition(self._visible) if holder is None else holder, name)

    def callee(self, name: Node) -> int:
        return self.add(Member(self._holder(name) or UNKNOWN, self.text(name)))

    def meaning(self, name: Node) -> int:
        """A constructor has no symbol, but it often has the name of its type."""
        if name.type == "constructor":
            return self.namesake(name)
        if self._holder(name) is not None:
            return self.add(Indexed(self._named(name)))
        return self.first(self._named(name), self.namesake(name))


def locate(files: Files, path: str, specifier: str) -> ImportTarget | None:
    stem = specifier.replace(".", "/")
    # A capitalised folder is a part of a module's name, so `Data/Map.hs` is not `Map`.
    found = [
        one
        for one in ending_in(files, f"{stem}.hs", f"{stem}.lhs")
        if not one[: one.rindex(stem)].rstrip("/").rpartition("/")[2][:1].isupper()
    ]
    target = nearest(path, found)
    return ImportTarget("path", target) if target else ImportTarget("outside", specifier)


RULES = LinkRules("haskell", HaskellExtractor, modules=module_rules(locate))
