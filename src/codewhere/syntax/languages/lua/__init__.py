import tree_sitter_lua

from codewhere.syntax.language import Language

LANGUAGE = Language(tree_sitter_lua.language, ("lua/outline.scm",), owner_kind="module")
