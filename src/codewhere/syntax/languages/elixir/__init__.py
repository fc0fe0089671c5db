import tree_sitter_elixir

from codewhere.syntax.language import Language, OutlineMatch

_KINDS: dict[bytes | None, str] = {
    b"defmacro": "macro",
    b"defmacrop": "macro",
    b"defprotocol": "interface",
}
# Module attributes that speak to the compiler or to ExUnit, and name no constant.
_RESERVED = b"""doc moduledoc typedoc spec impl deprecated type typep opaque callback macrocallback
    optional_callbacks behaviour derive compile dialyzer enforce_keys before_compile after_compile
    external_resource tag moduletag describetag""".split()


def refine(found: OutlineMatch) -> bool:
    if found.kind == "constant":
        return found.name.text not in _RESERVED
    if keyword := found.node.child_by_field_name("target"):
        found.kind = _KINDS.get(keyword.text, found.kind)
    name = found.name  # It is a head, such as `heat(oven) when is_map(oven)` or `t :: map`.
    while name.type == "binary_operator":
        operator, left = name.child_by_field_name("operator"), name.child_by_field_name("left")
        if operator is None or left is None:
            return False
        name = left if operator.type in ("when", "::") else operator
    found.name = name.child_by_field_name("target") or name
    return found.name.named_child_count == 0 and found.name.text != b"unquote"


LANGUAGE = Language(tree_sitter_elixir.language, ("elixir/outline.scm",), refine=refine)
