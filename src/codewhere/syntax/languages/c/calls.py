"""How C and C++ spell calls, for the rules of frameworks."""

from codewhere.syntax.call_syntax import CallSyntax

SYNTAX = CallSyntax(
    calls=("call_expression", "new_expression"),
    decorators=("attribute",),
    decorator_lists=("attribute_declaration",),
    argument_lists=("argument_list",),
    members={
        "field_expression": ("argument", "field"),
        "qualified_identifier": ("scope", "name"),
        "attribute": ("prefix", "name"),
    },
    names=("identifier", "field_identifier", "type_identifier", "namespace_identifier", "this"),
    functions=("function_definition", "lambda_expression"),
    assignments=("init_declarator", "assignment_expression"),
    wrappers={
        "parenthesized_expression": 0,
        "pointer_expression": 0,
        "template_function": 0,
        "template_method": 0,
        "pointer_declarator": -1,
        "reference_declarator": -1,
        "cast_expression": -1,
    },
    collections=("initializer_list",),
    strings=("string_literal", "raw_string_literal", "concatenated_string"),
    fragments=("string_content", "raw_string_content", "escape_sequence"),
    ignored=("raw_string_delimiter",),
)
