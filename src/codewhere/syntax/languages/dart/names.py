"""Dart's libraries, imports and types."""

from collections.abc import Sequence

from tree_sitter import Node

from codewhere.syntax import links
from codewhere.syntax.extractor import parts
from codewhere.syntax.labelled import LabelledExtractor
from codewhere.syntax.languages.dart.modules import LIBRARY_AT
from codewhere.syntax.links import MODULE, TYPE, UNKNOWN, Indexed, Member
from codewhere.syntax.outline import ParsedFile

Run = Sequence[Node]  # The grammar lays the parts of one type or one expression side by side.

TYPES = ("type_identifier", "function_type", "record_type")

_LIBRARY = "<library>"  # A library's parts find all that it sees by this name.
_SUFFIXES = frozenset(
    ("selector", "unconditional_assignable_selector", "conditional_assignable_selector", "cascade_section")
)


def runs(nodes: Sequence[Node]) -> list[list[Node]]:
    """Groups siblings, so that each type has its arguments and each expression its selectors."""
    found: list[list[Node]] = []
    previous = ""
    for node in nodes:
        if node.is_extra and not node.is_error:
            continue
        kind = node.type
        in_type = bool(found) and found[-1][0].type == "type_identifier"
        continues_type = in_type and (kind == "type_arguments" or (previous == "." and kind in TYPES))
        if found and (kind in _SUFFIXES or continues_type):
            found[-1].append(node)
        elif node.is_named:
            found.append([node])
        previous = kind
    return found


class DartNames(LabelledExtractor):
    """The file's own scope holds its imports, and one inside it the declarations."""

    number_names = ("int", "double")
    boolean_name = "bool"

    def __init__(self, parsed: ParsedFile) -> None:
        super().__init__(parsed)
        self.prefixes: set[str] = set()
        if not self.is_prelude:
            self.exports = self.add_scope(MODULE)
            self.open(MODULE)
            self.scopes[self.exports].wildcards = (self.definition(self.scope),)

    # Libraries

    def _uri(self, node: Node) -> str:
        written = self.children(node).get("configurable_uri", node)
        return self.text(self.children(written).get("uri", written)).strip("'\"")

    def _module(self, node: Node) -> int:
        module = self.add(links.Import(self._uri(node)))
        self.refer(links.IMPORTS, module, node)
        return module

    def _bring(self, node: Node, scope: int) -> None:
        """Of two libraries that have a name, the one that hides some names is asked last."""
        module, combinators = self._module(node), [one for one in parts(node) if one.type == "combinator"]
        shown = [name for one in combinators if "show" in self.children(one) for name in parts(one)]
        for name in shown:
            ours = self.add(Indexed(self.member(module, name)))
            self.refer(links.IMPORTS_NAME, ours, name)
            self.alias(
                self.text(name), self.first(ours, self.add(links.Import(self.text(name)))), scope=scope
            )
        if not shown:
            earlier = self.scopes[scope].wildcards
            self.scopes[scope].wildcards = (*earlier, module) if combinators or scope else (module, *earlier)

    def on_import_specification(self, node: Node) -> int:
        if prefix := self.children(node).get("identifier"):
            self.prefixes.add(self.text(prefix))
            self.alias(self.text(prefix), self._module(node), scope=0)
        else:
            self._bring(node, 0)
        return UNKNOWN

    def on_library_export(self, node: Node) -> int:
        self._bring(node, self.exports)
        return UNKNOWN

    def _offer_to_parts(self, space: str) -> None:
        seen = self.add_scope(MODULE)
        self.scopes[seen].wildcards = (self.definition(self.scope), self.definition(0))
        self.alias(_LIBRARY, self.definition(seen), scope=self.add_scope(MODULE, space))

    def on_library_name(self, node: Node) -> int:
        if name := self.children(node).get("dotted_identifier_list"):
            self._offer_to_parts("library " + self.text(name))
        return UNKNOWN

    def on_part_directive(self, node: Node) -> int:
        if not self.scopes[self.scope].wildcards:
            self._offer_to_parts(LIBRARY_AT)
        self.scopes[self.scope].wildcards += (self._module(node),)
        return UNKNOWN

    def on_part_of_directive(self, node: Node) -> int:
        written = parts(node)[-1]
        space = LIBRARY_AT + self._uri(node) if written.type == "uri" else "library " + self.text(written)
        self.scopes[0].wildcards += (self.add(Member(self.add(links.Space(space)), _LIBRARY)),)
        return UNKNOWN

    # Types

    def named_type(self, run: Run) -> int:
        """Returns the class that a type names, without its arguments and with no reference to it."""
        first, *rest = [self.text(one) for one in run if one.type != "type_arguments"]
        value = self.free_name(first, TYPE)
        return self.add(Member(value, rest[0], TYPE)) if rest else value

    def as_written(self, named: int, listed: Node | None) -> int:
        if listed is None or listed.type != "type_arguments":
            return named
        written = [run for run in runs(listed.children) if run[0].type != "nullable_type"]
        return self.applied(named, tuple([self.within(self._type_at, run[0], run) for run in written]))

    def _type_at(self, first: Node, run: Run) -> int:
        if first.type != "type_identifier":
            return self.visit(first)
        if len(run) == 1:
            return self.type_named(self.text(first), first)
        self.refer(links.REFERENCES, named := self.named_type(run), first)
        return self.instance(self.as_written(named, run[-1]))

    def type_named(self, name: str, at: Node) -> int:
        if (parameter := self.type_parameter(name)) is not None or name == "dynamic":
            return parameter or UNKNOWN
        self.refer(links.REFERENCES, named := self.free_name(name, TYPE), at)
        return self.instance(named)

    def type_of(self, run: Run) -> int:
        return self._type_at(run[0], run)

    def stated_type(self, nodes: Sequence[Node]) -> int:
        """Visits the first type among the nodes."""
        return next((self.type_of(run) for run in runs(nodes) if run[0].type in TYPES), UNKNOWN)

    def value_of_type(self, node: Node | None) -> int:
        return self.stated_type(node.children) if node else UNKNOWN

    on_normal_parameter_type = on_typed_identifier = on_type_cast = on_type_test = value_of_type

    def on_function_type(self, node: Node) -> int:
        with self.block():
            self.type_parameters(node, self.scope)
            listed = parts(self.children(node).get("parameter_type_list"))
            typed = [self.children(one).get("typed_identifier", one) for one in listed]
            return self.function_type(tuple(map(self.visit, typed)), self.stated_type(node.children))

    def type_parameters(self, node: Node, scope: int) -> tuple[int, ...]:
        bounds = {
            self.text(self.children(one).get("type_identifier", one)): [
                bound for bound in parts(one) if bound.type == "type_bound"
            ]
            for one in parts(self.children(node).get("type_parameters"))
        }
        return self.declare_type_parameters(bounds, scope)
