from dataclasses import replace

import tree_sitter_typescript

from codewhere.syntax.languages import typescript

LANGUAGE = replace(typescript.LANGUAGE, grammar=tree_sitter_typescript.language_tsx)
