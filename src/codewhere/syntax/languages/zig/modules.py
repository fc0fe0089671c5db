"""Zig's containers and imports. No name may hide another, so the containers alone decide what it means."""

from posixpath import dirname, join, normpath

from tree_sitter import Node

from codewhere.syntax.calls_by_name import ByNameExtractor, Captures
from codewhere.syntax.extractor import parts
from codewhere.syntax.link_rules import Files, ImportTarget, LinkRules
from codewhere.syntax.links import MODULE, UNKNOWN, Binding, Indexed, Member, Name
from codewhere.syntax.search_path import module_rules

_CONTAINERS = ("struct", "enum")
_WRAPPERS = ("pointer_type", "nullable_type", "slice_type", "array_type", "error_union_type")


class ZigExtractor(ByNameExtractor):
    language = "zig"

    def declare_names(self, captures: Captures) -> None:
        self._containers: dict[int, int] = {}
        self._declared: set[str] = set()
        for index, symbol, key in self.outline():
            value = UNKNOWN
            is_member = symbol.parent < 0 or symbol.parent in self._containers
            self.scope = self._containers.get(symbol.parent, 0)
            if symbol.kind in _CONTAINERS or symbol.signature.endswith(") type"):
                self._containers[index] = self.add_scope(MODULE)
                value = self.definition(self._containers[index]) if symbol.kind in _CONTAINERS else UNKNOWN
            if is_member and symbol.kind != "field":
                self.bind(symbol.name, Binding(value, key))
                self._declared.add(symbol.name)
        self.scope = 0
        for call in captures.get("import", ()):
            self.import_module(self._specifier(call), call)
        renamings = [parts(node) for node in captures.get("renaming", ())]
        self._declared.update(self.text(name) for name, *_ in renamings)
        for name, *_, given in renamings:
            holder = name.parent and name.parent.parent
            is_local = holder is not None and holder.type == "block"
            if (not is_local or "@import" in self.text(given)) and (value := self.within(self._path, given)):
                self.alias(self.text(name), value, scope=self.scope_around(holder or name, self._containers))

    def _specifier(self, call: Node) -> str:
        return self.text(parts(call)[-1]).strip('(") \n')

    def _path(self, node: Node) -> int:
        """Returns what `a`, `a.b`, `@import("a")` or `@This()` names."""
        text = self.text(node) if node.type in ("identifier", "builtin_function") else ""
        if node.type == "identifier" and text in self._declared:
            return self.add(Name(self.scope_around(node, self._containers), text))
        if text.startswith("@import("):
            return self.imported(self._specifier(node))
        if text == "@This()":
            return self.definition(self.scope_around(node, self._containers))
        if node.type in _WRAPPERS:  # The grammar reads `*a.B` as a member of `*a`.
            return self.within(self._path, parts(node)[-1])
        if node.type == "field_expression" and (holder := self._holder(parts(node)[-1])):
            return self.member(holder, parts(node)[-1])
        return UNKNOWN

    def _holder(self, name: Node) -> int:
        holder = name.parent and name.parent.child_by_field_name("object")
        return self.within(self._path, holder) if holder and holder != name else UNKNOWN

    def callee(self, name: Node) -> int:
        return self.add(Member(self._holder(name), self.text(name)))

    def meaning(self, name: Node) -> int:
        parent = name.parent
        is_member = parent is not None and parent.child_by_field_name("member") == name
        value = self._path(parent if parent and is_member else name)
        return value and self.add(Indexed(value))


def locate(files: Files, path: str, specifier: str) -> ImportTarget | None:
    """A name without `.zig` is the library, or a module that the build defines."""
    if not specifier.endswith((".zig", ".zon")):
        return ImportTarget("outside" if specifier in ("std", "builtin") else "unplaced", specifier)
    found = normpath(join(dirname(path), specifier))
    return ImportTarget("path", found) if files.exists(found) else None


RULES = LinkRules("zig", ZigExtractor, modules=module_rules(locate))
