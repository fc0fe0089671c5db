"""How Java spells calls, for the rules of frameworks."""

from codewhere.syntax.call_syntax import CallSyntax

SYNTAX = CallSyntax(
    calls=("method_invocation", "object_creation_expression"),
    decorators=("annotation", "marker_annotation"),
    decorator_lists=("modifiers",),
    argument_lists=("argument_list", "annotation_argument_list"),
    members={
        "method_invocation": ("object", "name"),
        "field_access": ("object", "field"),
        "scoped_identifier": ("scope", "name"),
    },
    names=("identifier", "type_identifier", "this"),
    functions=("lambda_expression", "method_declaration", "constructor_declaration"),
    assignments=("variable_declarator", "assignment_expression"),
    wrappers={
        "parenthesized_expression": 0,
        "generic_type": 0,
        "class_literal": 0,
        "cast_expression": -1,
        "array_creation_expression": -1,
    },
    pairs=("element_value_pair",),
    collections=("array_initializer", "element_value_array_initializer"),
    strings=("string_literal",),
    fragments=("string_fragment", "multiline_string_fragment", "escape_sequence"),
)
