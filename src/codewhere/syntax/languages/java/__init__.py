import tree_sitter_java

from codewhere.syntax.language import Language

LANGUAGE = Language(tree_sitter_java.language, ("java/outline.scm",))
