import tree_sitter_python

from codewhere.syntax.language import Language

LANGUAGE = Language(tree_sitter_python.language, ("python/outline.scm",), constructor="__init__")
