import tree_sitter_c_sharp

from codewhere.syntax.language import Language
from codewhere.syntax.languages.c.preprocessor import flatten_conditionals

LANGUAGE = Language(tree_sitter_c_sharp.language, ("csharp/outline.scm",), prepare=flatten_conditionals)
