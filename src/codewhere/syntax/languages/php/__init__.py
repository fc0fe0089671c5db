import tree_sitter_php

from codewhere.syntax.language import Language

LANGUAGE = Language(tree_sitter_php.language_php, ("php/outline.scm",), constructor="__construct")
