import tree_sitter_kotlin

from codewhere.syntax.language import Language

LANGUAGE = Language(tree_sitter_kotlin.language, ("kotlin/outline.scm",))
