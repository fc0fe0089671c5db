import tree_sitter_dart

from codewhere.syntax.language import Language, OutlineMatch

_WRAPPERS = ("method_signature", "declaration")


def refine(found: OutlineMatch) -> bool:
    """The grammar puts a function's body after its signature, and a constructor's class before its name."""
    if found.name == found.node:
        found.name = [one for one in found.node.named_children if one.type == "identifier"][:2][-1]
    if found.node.type.endswith("_signature"):
        if (parent := found.node.parent) and parent.type in _WRAPPERS:
            found.node = parent
        after = found.node.next_named_sibling
        while after and after.is_extra:
            after = after.next_named_sibling
        found.body = after if after and after.type == "function_body" else None
        found.abstract = found.body is None
    return True


LANGUAGE = Language(tree_sitter_dart.language, ("dart/outline.scm",), refine=refine)
