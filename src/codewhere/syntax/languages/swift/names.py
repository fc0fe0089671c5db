"""Swift's imports and types."""

from tree_sitter import Node

from codewhere.syntax import links
from codewhere.syntax.extractor import parts
from codewhere.syntax.labelled import LabelledExtractor
from codewhere.syntax.languages.swift.modules import EVERYWHERE, OWN_MODULE, module_space
from codewhere.syntax.links import REFERENCES, TYPE, UNKNOWN, Binding, Member
from codewhere.syntax.outline import ParsedFile


def is_type(node: Node) -> bool:
    return node.type.endswith("_type") or node.type == "metatype"


class SwiftNames(LabelledExtractor):
    number_names = ("Int", "Double")
    boolean_name = "Bool"

    def __init__(self, parsed: ParsedFile) -> None:
        super().__init__(parsed)
        self.imported = {"Swift"}
        self._everywhere = 0
        if not self.is_prelude:
            self._everywhere = self.add_scope(links.MODULE, EVERYWHERE)
            self.open(links.MODULE).shares = OWN_MODULE

    def on_import_declaration(self, node: Node) -> int:
        name = self.text(parts(node)[-1]).partition(".")[0]
        self.imported.add(name)
        self.scopes[0].wildcards += (self.add(links.Space(module_space(name))),)
        self.refer(links.IMPORTS, self.add(links.Import(name)), node)
        return UNKNOWN

    def publish(self, name: str, binding: Binding) -> None:
        self.bind(name.strip("`"), binding)
        if self.scopes[self.scope].shares:
            self.bind(name.strip("`"), binding, self._everywhere)

    def qualifier(self, name: str, value: int) -> int:
        """A module's name stands for what it declares, unless a type has the same name."""
        if name not in self.imported:
            return value
        return self.first(self.add(links.Indexed(value)), self.add(links.Space("")))

    def own_type(self) -> int:
        return self.definition(self.enclosing(links.CLASS, links.EXTENSION))

    def named_type(self, node: Node) -> int:
        """Returns the class that a type names, and refers to the types that it is nested in."""
        first, *rest = [self.text(one) for one in parts(node) if one.type == "type_identifier"]
        value = self.own_type() if first == "Self" else self.type_parameter(first)
        value = self.free_name(first, TYPE) if value is None else value
        for name in rest:
            if name != "Type":
                self.refer(links.QUALIFIES, value, node)
                value = self.add(Member(self.qualifier(first, value), name, TYPE))
        return value

    def as_written(self, named: int, node: Node) -> int:
        return self.with_arguments(named, self.children(node).get("type_arguments"))

    def on_user_type(self, node: Node) -> int:
        name = self.text(node).removesuffix(".Type")
        if name == "Self":
            return self.self_type(self.enclosing(links.CLASS, links.EXTENSION))
        if (parameter := self.type_parameter(name)) is not None:
            return parameter
        if name.startswith("Optional<"):
            return self.visit_either(parts(node)[-1])
        self.refer(REFERENCES, named := self.named_type(node), node)
        return self.instance(self.as_written(named, node))

    def on_array_type(self, node: Node) -> int:
        return self.array(self.stated_type(node))

    def on_dictionary_type(self, node: Node) -> int:
        return self.builtin("Dictionary", *[self.visit(one) for one in parts(node) if is_type(one)])

    def on_tuple_type(self, node: Node) -> int:
        items = self.visit_all(node)
        return items[0] if len(items) == 1 else self.group(items)

    def on_function_type(self, node: Node) -> int:
        parameters = self.visit_all(node.child_by_field_name("params"))
        return self.function_type(parameters, self.stated_type(node))

    def stated_type(self, node: Node | None) -> int:
        """Visits the last type among the children."""
        return self.visit(next(filter(is_type, reversed(parts(node))), None))

    on_type_annotation = on_tuple_type_item = on_optional_type = on_metatype = stated_type
    on_existential_type = on_opaque_type = stated_type
    on_protocol_composition_type = LabelledExtractor.visit_either

    def constraints(self, children: dict[str, Node]) -> dict[str, list[Node]]:
        """Lists the bounds of each type parameter, and those of each name in the `where` clause."""
        clauses = [inner for one in parts(children.get("type_constraints")) for inner in parts(one)]
        bounds: dict[str, list[Node]] = {}
        for one in parts(children.get("type_parameters")) + clauses:
            bounds.setdefault(self.text(parts(one)[0]), []).extend(filter(is_type, parts(one)))
        return bounds
