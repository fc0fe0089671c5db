import tree_sitter_bash

from codewhere.syntax.language import Language

LANGUAGE = Language(tree_sitter_bash.language, ("shell/outline.scm",))
