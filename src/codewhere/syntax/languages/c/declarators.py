"""Takes a declarator apart. What is nearest to the name says what is declared."""

from dataclasses import dataclass

from tree_sitter import Node

MAX_QUALIFIERS = 12
_UNLABELLED = ("parenthesized_declarator", "reference_declarator", "variadic_declarator")


@dataclass(slots=True)
class Declarator:
    name: Node | None = None  # A parameter may have none.
    function: Node | None = None  # This part has the parameters, if a function is declared.
    initial: Node | None = None
    is_callback: bool = False  # It points to a function.
    pointers: int = 0
    dimensions: int = 0


def take_apart(node: Node | None) -> Declarator:
    found = Declarator()
    while node is not None:
        kind = node.type
        if kind == "qualified_identifier" and any(child.is_missing for child in node.children):
            node = node.child_by_field_name("name")  # An unknown macro stands before the name.
            continue
        if not kind.endswith("_declarator") or kind == "structured_binding_declarator":
            found.name = node
            break
        if kind == "init_declarator":
            found.initial = node.child_by_field_name("value")
        elif kind.endswith("function_declarator"):
            if found.function and (inner := _only_parameter(node)):
                found.name = inner  # `API int (heat)(void)` reads as a function `int` that takes a `heat`.
                break
            found.function = node
        elif kind.endswith("pointer_declarator"):
            found.is_callback = found.is_callback or found.function is not None
            found.function = None
            found.pointers += 1
        elif kind.endswith("array_declarator"):
            found.dimensions += 1
        if kind.removeprefix("abstract_") in _UNLABELLED:
            node = node.named_child(node.named_child_count - 1) if node.named_child_count else None
        elif kind == "attributed_declarator":
            node = node.named_child(0)
        else:
            node = node.child_by_field_name("declarator")
    return found


def _only_parameter(function: Node) -> Node | None:
    listed = function.child_by_field_name("parameters")
    if listed is None or listed.named_child_count != 1:
        return None
    return listed.named_children[0].child_by_field_name("type")


def split_qualified(name: Node) -> tuple[list[Node], Node]:
    """Returns the `a` and `b<T>` of `a::b<T>::c<U>`, and the `c`."""
    qualifiers: list[Node] = []
    while len(qualifiers) < MAX_QUALIFIERS and (inner := name.child_by_field_name("name")):
        if scope := name.child_by_field_name("scope"):
            after = name.named_children[1]  # In `MACRO Oven::heat`, the class reads as an error.
            qualifiers.append(after.named_children[-1] if after.is_error and after.named_children else scope)
        name = inner
    return qualifiers, name
