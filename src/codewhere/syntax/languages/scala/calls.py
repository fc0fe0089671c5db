"""How Scala spells calls, for the rules of frameworks."""

from codewhere.syntax.call_syntax import CallSyntax

SYNTAX = CallSyntax(
    calls=("call_expression", "instance_expression"),
    decorators=("annotation",),
    argument_lists=("arguments",),
    members={"field_expression": ("value", "field")},
    names=("identifier", "type_identifier"),
    functions=("lambda_expression", "function_definition"),
    assignments=("val_definition", "var_definition"),
    wrappers={"parenthesized_expression": 0, "generic_function": 0, "generic_type": 0},
    pairs=("assignment_expression",),
    strings=(),
    fragments=(),
)
