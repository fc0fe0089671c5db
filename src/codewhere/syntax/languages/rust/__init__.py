import re

import tree_sitter_rust
from tree_sitter import Node

from codewhere.syntax.language import Language, OutlineMatch

# The grammar leaves a macro's arguments unparsed, even if they are items, as in `cfg_net! { pub fn ... }`.
_ITEM_MACRO = re.compile(
    rb"^([ \t]*+)(?!quote)([\w:]{5,}+! ?)"
    rb"(?=\{\s*+(?:///|#!?\["
    rb"|(?:pub|fn|impl|struct|enum|trait|type|use|mod|const|async fn|unsafe|cfg_\w+)\b))",
    re.MULTILINE,
)


def prepare(source: bytes) -> bytes:
    """Makes such macros `extern` blocks, which hold items and add no scope."""
    return _ITEM_MACRO.sub(lambda macro: macro[1] + b"extern".ljust(len(macro[2])), source)


def own_name(kind: Node) -> Node:
    """`&'a io::Cursor<T>` is named Cursor."""
    while inner := kind.child_by_field_name("type") or kind.child_by_field_name("name"):
        kind = inner
    return kind


def refine(found: OutlineMatch) -> bool:
    if found.kind == "impl":
        found.name = own_name(found.name)
    return True


LANGUAGE = Language(tree_sitter_rust.language, ("rust/outline.scm",), refine=refine, prepare=prepare)
