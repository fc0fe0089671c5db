from dataclasses import replace

import tree_sitter_cpp

from codewhere.syntax.languages import c

LANGUAGE = replace(
    c.LANGUAGE,
    grammar=tree_sitter_cpp.language,
    queries=("c/outline.scm", "cpp/outline.scm"),
    owner_kind="class",
)
