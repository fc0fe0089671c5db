"""Java's statements, expressions and calls."""

from tree_sitter import Node

from codewhere.syntax import links
from codewhere.syntax.extractor import parts
from codewhere.syntax.languages.java import library
from codewhere.syntax.languages.java.declarations import FUNCTIONAL, JavaDeclarations
from codewhere.syntax.link_rules import ImplicitMethods, LibraryRules, LinkRules, ModuleRules, OverloadRules
from codewhere.syntax.links import CLASS, FUNCTION, QUALIFIES, REFERENCES, TYPE, UNKNOWN, VALUE, Member
from codewhere.syntax.nominal import CONSTRUCTOR, DeclaredParameter, NominalExtractor, locate_primitive


class JavaExtractor(JavaDeclarations):
    skipped = (
        "line_comment", "block_comment", "null_literal", "void_type", "break_statement", "continue_statement",
        "module_declaration",
    )  # fmt: skip

    # Statements

    on_for_statement = on_constructor_body = on_catch_clause = on_switch_block = NominalExtractor.on_block
    on_try_with_resources_statement = on_switch_rule = NominalExtractor.on_block

    def on_enhanced_for_statement(self, node: Node) -> int:
        items = self.field(node, "value")
        self.imply(items, node, "iterator")
        with self.block():
            self._variable(node, self.field(node, "type") or self.element(items))
            self.field(node, "body")
        return UNKNOWN

    def _variable(self, node: Node, value: int) -> int:
        if name := node.child_by_field_name("name"):
            self.let(self.text(name), self.dimensioned(value, node))
        return UNKNOWN

    def on_resource(self, node: Node) -> int:
        if node.named_child_count == 1:
            self.imply(self.visit_last(node), node, "close")
            return UNKNOWN
        value = self.field(node, "value")
        self.imply(self.field(node, "type") or value, node, "close")
        return self._variable(node, self.field(node, "type") or value)

    def on_catch_formal_parameter(self, node: Node) -> int:
        return self._variable(node, self.visit(node.named_children[-2]))

    def on_instanceof_expression(self, node: Node) -> int:
        self.field(node, "left")
        self._variable(node, self.field(node, "right"))
        self.field(node, "pattern")
        return self.boolean

    def on_type_pattern(self, node: Node) -> int:
        *declared, name = parts(node)
        self.let(self.text(name), self.either([self.visit(one) for one in declared]))
        return UNKNOWN

    on_record_pattern_component = on_type_pattern

    on_labeled_statement = NominalExtractor.visit_last

    # Values

    def on_identifier(self, node: Node) -> int:
        return self.use(node, role=VALUE | TYPE)

    def on_decimal_integer_literal(self, node: Node) -> int:
        return self.primitive("long") if self.text(node)[-1] in "lL" else self.integer

    on_hex_integer_literal = on_octal_integer_literal = on_binary_integer_literal = on_decimal_integer_literal

    def on_decimal_floating_point_literal(self, node: Node) -> int:
        return self.primitive("float" if self.text(node)[-1] in "fF" else "double")

    def on_character_literal(self, node: Node) -> int:
        return self.primitive("char")

    on_unary_expression = on_update_expression = NominalExtractor.visit_unary
    on_ternary_expression = NominalExtractor.on_conditional_expression

    def on_class_literal(self, node: Node) -> int:
        return self.builtin("Class", self.visit(node.named_children[0]))

    def on_array_creation_expression(self, node: Node) -> int:
        element, *_ = [self.visit(child) for child in node.named_children if "annotation" not in child.type]
        return self.dimensioned(element, node)

    def on_array_access(self, node: Node) -> int:
        array = self.field(node, "array")
        self.field(node, "index")
        return self.item(array)

    def _receiver(self, node: Node) -> int:
        return self.use(node, QUALIFIES, VALUE | TYPE) if node.type == "identifier" else self.visit(node)

    def on_field_access(self, node: Node) -> int:
        children = node.named_children
        holder, name = self._receiver(children[0]), children[-1]
        if name.type == "this":  # It is `Outer.this`.
            return self.instance(holder)
        value = holder and self.member(holder, name, VALUE | TYPE)
        self.refer(QUALIFIES, value, name)
        return value

    # Calls

    def on_method_invocation(self, node: Node) -> int:
        name, receiver = node.child_by_field_name("name"), node.child_by_field_name("object")
        if name is None:
            return self.visit_children(node)
        if receiver:
            holder = self.receiver_named(receiver) if receiver.type == "identifier" else self.visit(receiver)
            callee = self.member(holder, name, FUNCTION)
        else:
            callee = self.free_name(self.text(name), FUNCTION)
        callee = self.with_arguments(callee, node.child_by_field_name("type_arguments"))
        result = self.invoke(callee, parts(node.child_by_field_name("arguments")), name)
        return result if self.text(name) != "getClass" else self.builtin("Class")

    def on_object_creation_expression(self, node: Node) -> int:
        made, children = node.child_by_field_name("type"), node.named_children
        if made is None:
            return self.visit_children(node)
        if node.children[0].type == "new":
            named = self.named_type(made)
        else:  # It is `outer.new Inner()`.
            inner = made.named_children[0] if made.type == "generic_type" else made
            named = self.member(self.visit(children[0]), inner, TYPE)
        applied = self.as_written(named, made)
        self.invoke(applied, parts(node.child_by_field_name("arguments")), made)
        if children[-1].type == "class_body":
            return self.anonymous_class(applied, children[-1])
        return self.instance(applied)

    def on_explicit_constructor_invocation(self, node: Node) -> int:
        keyword = node.child_by_field_name("constructor") or node
        if keyword.type == "this":
            callee = self.add(Member(self.this(), CONSTRUCTOR))
        else:
            callee = self.superclasses.get(self.enclosing(CLASS), UNKNOWN)
        self.invoke(callee, parts(node.child_by_field_name("arguments")), keyword)
        return UNKNOWN

    def on_lambda_expression(self, node: Node) -> int:
        listed = node.named_children[0]
        declared = [DeclaredParameter(listed)] if listed.type == "identifier" else self.parameters(listed)
        return self.anonymous_function(declared, node.child_by_field_name("body"))

    def on_method_reference(self, node: Node) -> int:
        if node.children[-1].type == "new":
            return self.add(links.TypeOf(self.instance(self.visit(node.named_children[0]))))
        name = node.named_children[-1]
        value = self.member(self._receiver(node.named_children[0]), name, FUNCTION)
        self.refer(REFERENCES, value, name)
        return value


RULES = LinkRules(
    "java",
    JavaExtractor,
    modules=ModuleRules(locate=locate_primitive),
    library=LibraryRules(prelude="java/prelude.txt", stubbed=library.STUBBED),
    implicit=ImplicitMethods(
        constructor=CONSTRUCTOR, call=FUNCTIONAL, indexing="get", iteration=("iterator", "next")
    ),
    overloads=OverloadRules(
        conversions=library.CONVERSIONS, primitives=library.WIDER, root_type="java.lang.Object"
    ),
    bare_members="methods",
)
