"""How C# spells calls, for the rules of frameworks."""

from codewhere.syntax.call_syntax import CallSyntax

SYNTAX = CallSyntax(
    calls=("invocation_expression", "object_creation_expression"),
    decorators=("attribute",),
    decorator_lists=("attribute_list",),
    argument_lists=("argument_list", "attribute_argument_list"),
    members={"member_access_expression": ("expression", "name"), "qualified_name": ("qualifier", "name")},
    names=("identifier",),
    functions=(
        "lambda_expression",
        "anonymous_method_expression",
        "local_function_statement",
        "method_declaration",
        "constructor_declaration",
    ),
    assignments=("variable_declarator", "assignment_expression"),
    wrappers={
        "parenthesized_expression": 0,
        "await_expression": 0,
        "generic_name": 0,
        "typeof_expression": 0,
        "interpolation": 0,
        "collection_element": 0,
        "expression_element": 0,
        "cast_expression": -1,
        "array_creation_expression": -1,
        "implicit_array_creation_expression": -1,
    },
    pairs=("argument", "attribute_argument"),
    collections=("initializer_expression", "collection_expression"),
    strings=(
        "string_literal",
        "verbatim_string_literal",
        "raw_string_literal",
        "interpolated_string_expression",
    ),
    fragments=("string_literal_content", "string_content", "raw_string_content", "escape_sequence"),
    ignored=(
        "interpolation_start",
        "interpolation_quote",
        "interpolation_brace",
        "raw_string_start",
        "raw_string_end",
    ),
)
