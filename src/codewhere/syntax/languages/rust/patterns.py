"""Rust's patterns, which give variables the parts of a value."""

from tree_sitter import Node

from codewhere.syntax.languages.rust.paths import RustPaths
from codewhere.syntax.lexical import parts
from codewhere.syntax.links import FUNCTION, QUALIFIES, TYPE, UNKNOWN, VALUE, Element, Member

WRAPPERS = {"Some": "Option", "Ok": "Result", "Err": "Result", "Ready": "Poll"}


class PatternExtractor(RustPaths):
    def pattern(self, node: Node, value: int) -> int:
        kind = node.type
        if kind == "identifier" and not (name := self.text(node))[:1].isupper():
            self.let(name, value)
        elif kind in ("identifier", "scoped_identifier"):
            self.mention(QUALIFIES, self.path(node, FUNCTION), node)
        elif kind in ("tuple_struct_pattern", "struct_pattern"):
            self._destructure(node, value)
        elif kind == "tuple_pattern":
            positions = _positions(node)
            is_parenthesized = len(positions) == 1 and node.child_count == 3
            for position, child in positions:
                part = self.item(value, position) if position >= 0 else UNKNOWN
                self.within(self.pattern, child, value if is_parenthesized else part)
        elif kind == "slice_pattern":
            for child in node.named_children:
                is_rest = child.type == "captured_pattern"
                self.within(self.pattern, child, value if is_rest else value and self.add(Element(value)))
        elif kind == "macro_invocation":
            self.visit(node)
        else:
            for child in node.named_children:
                self.within(self.pattern, child, value)
        return UNKNOWN

    def _destructure(self, node: Node, value: int) -> None:
        head, *children = parts(node)
        is_tuple = node.type == "tuple_struct_pattern"
        named = self.path(head, FUNCTION if is_tuple and self.text(head) != "Self" else TYPE)
        variant = self.name_of(named)
        if variant not in WRAPPERS:
            self.mention(QUALIFIES, named, head)

        def field(name: str) -> int:
            if name == "-1":
                return UNKNOWN
            # Through the value first, as that has the type arguments.
            holders = (value, f"{variant}.{name}"), (self.instance(named), name)
            found = (holder and self.add(Member(holder, key, VALUE)) for holder, key in holders)
            return self.instance(self.any_of(found))

        if is_tuple:
            for position, child in _positions(node, skip=2):
                self.within(self.pattern, child, field(str(position)))
            return
        for child in children:
            if name := child.child_by_field_name("name"):
                if inner := child.child_by_field_name("pattern"):
                    self.within(self.pattern, inner, field(self.text(name)))
                else:
                    self.let(self.text(name), field(self.text(name)))


def _positions(node: Node, skip: int = 1) -> list[tuple[int, Node]]:
    """The patterns between the brackets, each with its position, which after `..` is -1."""
    found, position = [], 0
    for child in node.children[skip:]:
        if child.type == "remaining_field_pattern":
            position = -1
        elif child.type == ",":
            position += position >= 0
        elif child.is_named and not child.is_extra:
            found.append((position, child))
    return found
