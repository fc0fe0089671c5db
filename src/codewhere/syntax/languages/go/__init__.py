import tree_sitter_go

from codewhere.syntax.language import Language

LANGUAGE = Language(tree_sitter_go.language, ("go/outline.scm",))
