import tree_sitter_c

from codewhere.syntax.language import Language, OutlineMatch
from codewhere.syntax.languages.c.preprocessor import prepare

_UNLABELLED = ("parenthesized_declarator", "reference_declarator", "attributed_declarator")
_TAGGED = {"struct_specifier": "struct", "union_specifier": "struct", "enum_specifier": "enum"}
_KEYWORDS = frozenset(b"if else for while switch return do catch namespace struct class void".split())


def refine(found: OutlineMatch) -> bool:
    """Descends through a declarator to its name. What is nearest to the name says what is declared."""
    name, call = found.name, None
    while name.type != "operator_cast":
        if name.type == "function_declarator":
            call = name
        elif name.type == "pointer_declarator":
            call = None
        elif name.type == "qualified_identifier" and (scope := name.child_by_field_name("scope")):
            found.owner = scope.child_by_field_name("name") or scope
        inner = name.child_by_field_name("declarator") or name.child_by_field_name("name")
        if inner is None and name.type in _UNLABELLED and name.named_child_count:
            inner = name.named_child(0)
        if inner is None:
            break
        name = inner
    found.name = name
    if name.type == "operator_cast":
        found.name = name.child_by_field_name("type") or name
    elif found.kind == "function" and call is None:
        return False  # It is a macro followed by a block.
    if found.kind == "function":
        found.abstract = found.node.child_by_field_name("body") is None  # It may be `= default`.
    elif call and found.kind in ("variable", "field"):
        found.kind = "prototype"
    elif found.node.type == "type_definition":
        _refine_typedef(found)
    return found.kind == "method" or found.name.text not in _KEYWORDS  # Objective-C has `- (Class)class`.


def _refine_typedef(found: OutlineMatch) -> None:
    """`typedef struct {...} oven;` declares a struct."""
    tagged = found.node.child_by_field_name("type")
    if tagged and tagged.type in _TAGGED and tagged.child_by_field_name("body"):
        tag = tagged.child_by_field_name("name")
        if tag is None:
            found.kind = _TAGGED[tagged.type]
        elif tag.text == found.name.text:
            found.kind, found.name = _TAGGED[tagged.type], tag


LANGUAGE = Language(tree_sitter_c.language, ("c/outline.scm",), refine=refine, prepare=prepare)
