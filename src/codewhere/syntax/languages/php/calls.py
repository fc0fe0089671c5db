"""How PHP spells calls, for the rules of frameworks."""

from codewhere.syntax.call_syntax import CallSyntax

SYNTAX = CallSyntax(
    calls=(
        "function_call_expression",
        "member_call_expression",
        "nullsafe_member_call_expression",
        "scoped_call_expression",
        "object_creation_expression",
    ),
    decorators=("attribute",),
    decorator_lists=("attribute_group", "attribute_list"),
    argument_lists=("arguments",),
    members={
        "member_call_expression": ("object", "name"),
        "nullsafe_member_call_expression": ("object", "name"),
        "scoped_call_expression": ("scope", "name"),
        "member_access_expression": ("object", "name"),
    },
    names=("name", "variable_name"),
    functions=("anonymous_function", "arrow_function", "function_definition", "method_declaration"),
    assignments=("assignment_expression", "const_element"),
    wrappers={"parenthesized_expression": 0, "qualified_name": -1},
    pairs=("argument", "array_element_initializer"),
    collections=("array_creation_expression",),
    strings=("string", "encapsed_string"),
    fragments=("string_content", "escape_sequence"),
    concatenation=("binary_expression", "."),
    ignored=("reference_modifier",),
)
