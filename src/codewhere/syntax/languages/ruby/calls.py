"""How Ruby spells calls, for the rules of frameworks."""

from codewhere.syntax.call_syntax import CallSyntax

SYNTAX = CallSyntax(
    calls=("call",),
    argument_lists=("argument_list",),
    members={"call": ("receiver", "method"), "scope_resolution": ("scope", "name")},
    names=("identifier", "constant", "instance_variable", "self"),
    functions=("do_block", "block", "lambda", "method", "singleton_method"),
    assignments=("assignment",),
    wrappers={"parenthesized_statements": -1, "interpolation": -1},
    pairs=("pair",),
    collections=("array", "hash", "symbol_array", "string_array"),
    strings=("string", "chained_string", "delimited_symbol", "bare_string", "bare_symbol"),
    fragments=("string_content", "escape_sequence"),
    concatenation=("binary", "+"),
    atoms=("simple_symbol", "hash_key_symbol"),
)
