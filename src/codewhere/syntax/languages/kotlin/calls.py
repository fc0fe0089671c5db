"""How Kotlin spells calls, for the rules of frameworks."""

from codewhere.syntax.call_syntax import CallSyntax

SYNTAX = CallSyntax(
    calls=("call_expression", "constructor_invocation"),
    decorators=("annotation",),
    decorator_lists=("modifiers", "parameter_modifiers"),
    argument_lists=("value_arguments",),
    members={"navigation_expression": ("", "")},
    names=("identifier", "this_expression"),
    functions=("lambda_literal", "anonymous_function", "function_declaration", "secondary_constructor"),
    assignments=("property_declaration", "assignment"),
    wrappers={
        "parenthesized_expression": 0,
        "annotated_lambda": -1,
        "as_expression": 0,
        "user_type": -1,
        "variable_declaration": 0,
    },
    pairs=("value_argument",),
    collections=("collection_literal",),
    strings=("string_literal", "multiline_string_literal"),
    fragments=("string_content", "escape_sequence"),
    ignored=("type_arguments", "use_site_target"),
)
