import tree_sitter_javascript
from tree_sitter import Node

from codewhere.syntax.language import Language, OutlineMatch

FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression")
_EXPORTS = (b"exports", b"module.exports")


def refine(found: OutlineMatch) -> bool:
    node = found.node
    if found.name.type == "string" and found.name.named_child_count == 1:
        found.name = found.name.named_children[0]
    if node.type == "pair":
        _take_value(found, node.child_by_field_name("value"))
        return node.start_point[0] < node.end_point[0] or _is_in_named_object(node)
    if node.type == "function_expression":
        parent = node.parent  # If the parent gives it a name, the parent is the symbol.
        return parent is not None and parent.type in ("arguments", "return_statement", _WRAPPERS[0])
    if found.kind not in ("variable", "field"):
        return True
    if node.type == "assignment_expression":
        return _refine_assignment(found)
    value = node.child_by_field_name("value")
    _take_value(found, value)
    if value is None or found.kind != "variable":
        return True
    if node.type == "export_statement":
        return value.type != "identifier"
    callee = value.child_by_field_name("function")
    return callee is None or callee.type != "identifier" or callee.text != b"require"


def _take_value(found: OutlineMatch, value: Node | None) -> None:
    """A name that is bound to a function or a class declares one."""
    while value and value.type in _WRAPPERS:
        value = value.named_child(0) if value.named_child_count else None
    if value is None or value.type not in (*FUNCTIONS, "class"):
        return
    found.body = value.child_by_field_name("body")
    if found.kind != "method":
        found.kind = "class" if value.type == "class" else "function"
    if found.name.text == b"exports":
        found.name = value.child_by_field_name("name") or found.name


def _refine_assignment(found: OutlineMatch) -> bool:
    """Reads `exports.f = ...`, `Cart.prototype.add = function` and `app.use = function`."""
    _take_value(found, found.node.child_by_field_name("right"))
    left = found.node.child_by_field_name("left")
    target = left and left.child_by_field_name("object")
    if target is None:
        return False
    if target.text in _EXPORTS:
        return True
    if found.kind == "variable":
        return False
    member = target.child_by_field_name("property")
    if member and member.text == b"prototype":
        owner = target.child_by_field_name("object")
        found.owner = owner and (owner.child_by_field_name("property") or owner)
    return True


def _is_in_named_object(pair: Node) -> bool:
    holder = pair.parent and pair.parent.parent
    return holder is not None and holder.type in ("variable_declarator", "assignment_expression", *_WRAPPERS)


LANGUAGE = Language(
    tree_sitter_javascript.language,
    ("javascript/common.scm", "javascript/outline.scm"),
    owner_kind="class",
    refine=refine,
)
