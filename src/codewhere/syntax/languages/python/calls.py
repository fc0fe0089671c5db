"""How Python spells calls, for the rules of frameworks."""

from codewhere.syntax.call_syntax import CallSyntax

SYNTAX = CallSyntax(
    calls=("call",),
    decorators=("decorator",),
    argument_lists=("argument_list",),
    members={"attribute": ("object", "attribute")},
    names=("identifier",),
    functions=("function_definition", "lambda"),
    assignments=("assignment", "named_expression"),
    wrappers={"parenthesized_expression": 0, "await": 0, "interpolation": 0},
    pairs=("keyword_argument", "pair"),
    collections=("list", "tuple", "set", "dictionary"),
    strings=("string", "concatenated_string"),
    fragments=("string_content",),
    concatenation=("binary_operator", "+"),
    ignored=("string_start", "string_end"),
)
