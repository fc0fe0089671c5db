"""How Rust spells calls, for the rules of frameworks."""

from codewhere.syntax.call_syntax import CallSyntax

SYNTAX = CallSyntax(
    calls=("call_expression", "macro_invocation"),
    decorators=("attribute",),
    decorator_lists=("attribute_item",),
    argument_lists=("arguments", "token_tree"),
    members={"field_expression": ("value", "field"), "scoped_identifier": ("path", "name")},
    names=("identifier", "field_identifier", "self"),
    functions=("closure_expression", "function_item"),
    assignments=("let_declaration", "assignment_expression", "const_item", "static_item"),
    wrappers={
        "parenthesized_expression": 0,
        "await_expression": 0,
        "try_expression": 0,
        "reference_expression": 0,
        "generic_function": 0,
        "struct_expression": -1,
    },
    pairs=("field_initializer",),
    collections=("array_expression", "tuple_expression", "field_initializer_list"),
    strings=("string_literal", "raw_string_literal"),
    fragments=("string_content", "escape_sequence"),
    ignored=("mutable_specifier", "visibility_modifier"),
)
