"""How JavaScript and TypeScript spell calls, for the rules of frameworks."""

from codewhere.syntax.call_syntax import CallSyntax

SYNTAX = CallSyntax(
    calls=("call_expression", "new_expression"),
    decorators=("decorator",),
    argument_lists=("arguments",),
    members={"member_expression": ("object", "property")},
    names=("identifier", "property_identifier", "shorthand_property_identifier", "this"),
    functions=("arrow_function", "function_expression", "function_declaration", "method_definition"),
    assignments=(
        "variable_declarator",
        "assignment_expression",
        "public_field_definition",
        "field_definition",
    ),
    wrappers={
        "parenthesized_expression": 0,
        "await_expression": 0,
        "as_expression": 0,
        "satisfies_expression": 0,
        "non_null_expression": 0,
        "template_substitution": 0,
    },
    pairs=("pair",),
    collections=("array", "object"),
    strings=("string", "template_string"),
    fragments=("string_fragment", "escape_sequence"),
    ignored=("accessibility_modifier",),
)
