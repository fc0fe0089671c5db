import re

import tree_sitter_dart
from tree_sitter import Parser

from codewhere.syntax.language import Language, OutlineMatch, blank

_WRAPPERS = ("method_signature", "declaration")
_TYPE_ARGUMENTS = re.compile(rb"(?<=\w)<[\w$.,<> ]{1,200}>(?=\()")


def prepare(source: bytes) -> bytes:
    """Blanks the type arguments of each call like `make<Cart>(a)` that the grammar reads as comparisons."""
    if not _TYPE_ARGUMENTS.search(source):
        return source
    root = Parser(LANGUAGE.compiled_grammar).parse(source).root_node

    def rewritten(match: re.Match[bytes]) -> bytes:
        sign = root.named_descendant_for_byte_range(match.start(), match.start() + 1)
        return blank(match[0]) if sign and sign.type == "relational_operator" else match[0]

    return _TYPE_ARGUMENTS.sub(rewritten, source)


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


LANGUAGE = Language(tree_sitter_dart.language, ("dart/outline.scm",), refine=refine, prepare=prepare)
