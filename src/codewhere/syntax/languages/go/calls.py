"""How Go spells calls, for the rules of frameworks."""

from codewhere.syntax.call_syntax import CallSyntax

SYNTAX = CallSyntax(
    calls=("call_expression",),
    argument_lists=("argument_list",),
    members={"selector_expression": ("operand", "field")},
    names=("identifier", "field_identifier"),
    functions=("func_literal", "function_declaration", "method_declaration"),
    assignments=("short_var_declaration", "assignment_statement", "var_spec", "const_spec"),
    wrappers={
        "parenthesized_expression": 0,
        "expression_list": 0,
        "literal_element": 0,
        "unary_expression": 0,
        "composite_literal": -1,
    },
    pairs=("keyed_element",),
    collections=("literal_value",),
    strings=("interpreted_string_literal", "raw_string_literal"),
    fragments=("interpreted_string_literal_content", "raw_string_literal_content", "escape_sequence"),
)
