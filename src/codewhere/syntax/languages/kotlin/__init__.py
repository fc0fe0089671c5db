import tree_sitter_kotlin

from codewhere.syntax.language import Language
from codewhere.syntax.languages.kotlin.prepare import prepare

LANGUAGE = Language(tree_sitter_kotlin.language, ("kotlin/outline.scm",), prepare=prepare)
