"""Rust's patterns, which give variables the parts of a value."""

from functools import partial

from tree_sitter import Node

from codewhere.syntax.extractor import parts
from codewhere.syntax.languages.rust.paths import RustPaths
from codewhere.syntax.links import FUNCTION, QUALIFIES, TYPE, UNKNOWN, VALUE, Member

WRAPPERS = {"Some": "Option", "Ok": "Result", "Err": "Result", "Ready": "Poll"}


def bind_pattern(rust: RustPaths, node: Node | None, value: int) -> int:
    return rust.within(partial(_bind, rust), node, value)


def _bind(rust: RustPaths, node: Node, value: int) -> int:
    kind = node.type
    if kind == "identifier" and not (name := rust.text(node))[:1].isupper():
        rust.let(name, value)
    elif kind in ("identifier", "scoped_identifier"):
        rust.mention(QUALIFIES, rust.path(node, FUNCTION), node)
    elif kind in ("tuple_struct_pattern", "struct_pattern"):
        _destructure(rust, node, value)
    elif kind == "tuple_pattern":
        positions = _positions(node)
        is_parenthesized = len(positions) == 1 and node.child_count == 3
        for position, child in positions:
            part = rust.item(value, position) if position >= 0 else UNKNOWN
            bind_pattern(rust, child, value if is_parenthesized else part)
    elif kind == "slice_pattern":
        for child in node.named_children:
            is_rest = child.type == "captured_pattern"
            bind_pattern(rust, child, value if is_rest else rust.element(value))
    elif kind == "macro_invocation":
        rust.visit(node)
    else:
        for child in node.named_children:
            bind_pattern(rust, child, value)
    return UNKNOWN


def _destructure(rust: RustPaths, node: Node, value: int) -> None:
    head, *children = parts(node)
    is_tuple = node.type == "tuple_struct_pattern"
    named = rust.path(head, FUNCTION if is_tuple and rust.text(head) != "Self" else TYPE)
    variant = rust.name_of(named)
    if variant not in WRAPPERS:
        rust.mention(QUALIFIES, named, head)

    def field(name: str) -> int:
        if name == "-1":
            return UNKNOWN
        # The value is asked first, as it has the type arguments.
        holders = (value, f"{variant}.{name}"), (rust.instance(named), name)
        found = (holder and rust.add(Member(holder, key, VALUE)) for holder, key in holders)
        return rust.instance(rust.any_of(found))

    if is_tuple:
        for position, child in _positions(node, skip=2):
            bind_pattern(rust, child, field(str(position)))
        return
    for child in children:
        if name := child.child_by_field_name("name"):
            rust.refer(QUALIFIES, named and rust.member(rust.instance(named), name, VALUE), name)
            if inner := child.child_by_field_name("pattern"):
                bind_pattern(rust, inner, field(rust.text(name)))
            else:
                rust.let(rust.text(name), field(rust.text(name)))


def _positions(node: Node, skip: int = 1) -> list[tuple[int, Node]]:
    """Returns the patterns between the brackets, each with its position, which after `..` is -1."""
    found, position = [], 0
    for child in node.children[skip:]:
        if child.type == "remaining_field_pattern":
            position = -1
        elif child.type == ",":
            position += position >= 0
        elif child.is_named and not child.is_extra:
            found.append((position, child))
    return found
