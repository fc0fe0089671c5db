import tree_sitter_zig

from codewhere.syntax.language import Language, OutlineMatch


def refine(found: OutlineMatch) -> bool:
    """`const std = @import("std");` is an import."""
    return found.kind != "constant" or b"= @import(" not in (found.node.text or b"")


LANGUAGE = Language(tree_sitter_zig.language, ("zig/outline.scm",), refine=refine)
