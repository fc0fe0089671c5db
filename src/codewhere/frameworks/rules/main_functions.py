"""The `main` at which a program starts."""

from codewhere.frameworks.code_file import OutlinedFile
from codewhere.frameworks.entry_points import mark_function
from codewhere.frameworks.rule import Rule
from codewhere.syntax.facts import SymbolRole


def outline(file: OutlinedFile) -> None:
    mark_function(file, "main")
    for symbol in file.symbols:
        is_static = "static " in symbol.signature or symbol.owner.startswith("object:")
        if symbol.name in ("main", "Main") and symbol.kind == "method" and is_static:
            file.mark(symbol, SymbolRole.ENTRY_POINT)


RULE = Rule(
    outline=outline,
    languages=("c", "csharp", "go", "java", "javascript", "kotlin", "python", "rust"),
    triggers=("main(", "Main(", "main ("),
)
