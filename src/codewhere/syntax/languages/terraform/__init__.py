import tree_sitter_hcl

from codewhere.syntax.language import Language

LANGUAGE = Language(tree_sitter_hcl.language, ("terraform/outline.scm",))
