import tree_sitter_scala

from codewhere.syntax.language import Language

LANGUAGE = Language(tree_sitter_scala.language, ("scala/outline.scm",))
