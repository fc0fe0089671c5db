"""Go's statements and expressions."""

from tree_sitter import Node

from codewhere.syntax.extractor import parts
from codewhere.syntax.languages.go import modules
from codewhere.syntax.languages.go.declarations import BASIC_TYPES, CALL, GoDeclarations
from codewhere.syntax.link_rules import ImplicitMethods, LibraryRules, LinkRules, ModuleRules
from codewhere.syntax.links import QUALIFIES, REFERENCES, UNKNOWN, Apply, Element, Name, Parameter

_FUNCTIONS = {
    "append", "cap", "clear", "close", "complex", "copy", "delete", "imag", "len", "make", "max", "min",
    "new", "panic", "print", "println", "real", "recover",
}  # fmt: skip
# These give what their first argument is, or a value of it.
_LIKE_THEIR_ARGUMENT = ("append", "make", "new", "min", "max")
_LIBRARY_INTERFACES = {
    "error", "context.Context", "fmt.Stringer", "hash.Hash", "sort.Interface", "sync.Locker", "flag.Value",
    "io.Reader", "io.Writer", "io.Closer", "io.Seeker", "io.ReadCloser", "io.WriteCloser", "io.ReadWriter",
    "io.ReadWriteCloser", "io.ReadSeeker", "io.ReaderAt", "io.WriterAt", "io.ReaderFrom", "io.WriterTo",
    "io.StringWriter", "io/fs.FS", "io/fs.File", "io/fs.FileInfo", "io/fs.DirEntry", "os.FileInfo",
    "net.Conn", "net.Listener", "net.Addr", "net.Error", "net/http.Handler", "net/http.ResponseWriter",
    "net/http.RoundTripper", "net/http.Flusher", "net/http.Hijacker", "net/http.Pusher", "net/http.File",
    "net/http.FileSystem", "encoding.TextMarshaler", "encoding.TextUnmarshaler", "encoding/json.Marshaler",
    "encoding/json.Unmarshaler", "log/slog.Handler",
}  # fmt: skip


class GoExtractor(GoDeclarations):
    skipped = (
        "comment", "interpreted_string_literal", "raw_string_literal", "int_literal", "float_literal",
        "rune_literal", "true", "false", "nil", "iota", "break_statement", "continue_statement",
    )  # fmt: skip

    on_block = on_if_statement = on_for_statement = GoDeclarations.visit_block
    on_expression_switch_statement = on_expression_case = GoDeclarations.visit_block
    on_communication_case = on_default_case = GoDeclarations.visit_block

    # Variables

    def _values(self, right: Node | None, count: int) -> list[int]:
        """Returns what the right side gives to each of so many names."""
        nodes = parts(right) if right and right.type == "expression_list" else [right] if right else []
        values = [self.visit(node) for node in nodes]
        if (
            count > 1
            and len(nodes) == 1
            and nodes[0].type in ("call_expression", "type_conversion_expression")
        ):
            return [self.item(values[0], position) for position in range(count)]
        return (values + [UNKNOWN] * count)[:count]

    def on_var_spec(self, node: Node) -> int:
        names = [name for name in node.children_by_field_name("name") if name.is_named]
        kind = node.child_by_field_name("type")
        declared = self.visit(kind)
        for name, value in zip(
            names, self._values(node.child_by_field_name("value"), len(names)), strict=True
        ):
            self.define(name, declared if kind else value)
        return UNKNOWN

    def on_const_declaration(self, node: Node) -> int:
        """A constant with no value repeats the one before it, as those that `iota` counts do."""
        previous = None
        for constant in parts(node):
            names = [name for name in constant.children_by_field_name("name") if name.is_named]
            if previous is None or constant.child_by_field_name("value"):
                kind = constant.child_by_field_name("type")
                values = self._values(constant.child_by_field_name("value"), len(names))
                previous = [self.visit(kind)] * len(names) if kind else values
            for name, value in zip(names, previous, strict=False):
                self.define(name, value)
        return UNKNOWN

    def on_assignment_statement(self, node: Node) -> int:
        targets = parts(node.child_by_field_name("left"))
        values = self._values(node.child_by_field_name("right"), len(targets))
        for target, value in zip(targets, values, strict=True):
            self.mark_written(target)
            field = self.visit(target)
            if target.type == "selector_expression":
                self.store(field, value, target)
        return UNKNOWN

    on_inc_statement = on_dec_statement = GoDeclarations.visit_assignment

    def on_short_var_declaration(self, node: Node) -> int:
        left = node.child_by_field_name("left")
        self._store(node, self._values(node.child_by_field_name("right"), len(parts(left))))
        return UNKNOWN

    on_receive_statement = on_short_var_declaration

    def _store(self, node: Node, values: list[int]) -> None:
        left = node.child_by_field_name("left")
        if not any(child.type == ":=" for child in node.children):
            self.visit(left)
            return
        for name, value in zip(parts(left), values, strict=False):
            self.let(self.text(name), value)

    def on_range_clause(self, node: Node) -> int:
        values = [UNKNOWN, UNKNOWN]
        if ranged := self.field(node, "right"):
            pair, receiver = self.add(Element(ranged)), self.add(Parameter(ranged, 0))
            values = [self.first(self.item(pair, at), self.add(Parameter(receiver, at))) for at in (0, 1)]
        self._store(node, values)
        return UNKNOWN

    def on_type_switch_statement(self, node: Node) -> int:
        mark, alias = self.mark(), node.child_by_field_name("alias")
        self.field(node, "initializer")
        value = self.field(node, "value")
        for case in node.named_children:
            if case.type in ("type_case", "default_case"):
                kinds = [self.visit(kind) for kind in case.children_by_field_name("type") if kind.is_named]
                inner = self.mark()
                if alias:
                    self.let(self.text(alias), kinds[0] if len(kinds) == 1 else value)
                for child in case.named_children:
                    if child.type == "statement_list":
                        self.visit(child)
                self.release(inner)
        self.release(mark)
        return UNKNOWN

    # Expressions

    def on_identifier(self, node: Node) -> int:
        return UNKNOWN if node.end_byte - node.start_byte == 1 and self.text(node) == "_" else self.use(node)

    def on_selector_expression(self, node: Node) -> int:
        value = self._callee(node)
        self.refer(REFERENCES, value, node.named_children[-1])
        return value

    def _callee(self, node: Node) -> int:
        """Returns a name or a selector, with no reference to it."""
        kind = node.type
        if kind == "identifier":
            return self.name(node)
        if kind != "selector_expression":
            return self.visit(node)
        children = node.named_children
        operand = children[0]
        holder = self.use(operand, QUALIFIES) if operand.type == "identifier" else self.visit(operand)
        return self.member(holder, children[-1])

    def on_call_expression(self, node: Node) -> int:
        children = node.named_children
        function = children[0]
        arguments = self.visit_all(children[-1])
        types = self.visit_all(node.child_by_field_name("type_arguments"))
        if function.type == "index_expression" and function.named_children[0].type == "identifier":
            generic = self.name(function.named_children[0])
            if type(self.expressions[generic]) is Name:  # It is `Keep[T](a, b)`, and not `table[key](a, b)`.
                types, function = (self.field(function, "index"),), function.named_children[0]
        callee = self._callee(function)
        named = self.expressions[callee]
        if type(named) is Name and named.name in BASIC_TYPES:
            return UNKNOWN
        at = function.named_children[-1] if function.type == "selector_expression" else function
        if type(named) is Name and named.name in _LIKE_THEIR_ARGUMENT and arguments:
            self.call(callee, (), at)
            return self.instance(arguments[0])
        # It is a conversion: `(*T)(x)`.
        if function.type == "parenthesized_expression" and len(arguments) == 1:
            return self.instance(callee)
        return self.call(self.add(Apply(callee, types)) if types else callee, arguments, at)

    def on_type_conversion_expression(self, node: Node) -> int:
        kind, *_, operand = parts(node)
        value = self.visit(operand)
        if kind.type != "generic_type":
            return self.visit(kind)
        return self.call(self.generic_type(kind), (value,), kind)  # The grammar reads `Keep[T](a)` so too.

    def on_type_assertion_expression(self, node: Node) -> int:
        self.field(node, "operand")
        return self.field(node, "type")

    def on_composite_literal(self, node: Node) -> int:
        kind = node.named_children[0]
        value = self.visit(kind)
        self._literal(node.named_children[-1], value)
        return value

    def _literal(self, node: Node, value: int) -> int:
        for element in node.named_children:
            field = UNKNOWN
            if element.type == "keyed_element":
                key, element = element.named_children[0].named_children[0], element.named_children[-1]
                if key.type == "identifier":  # It names a field or a constant.
                    field = self.member(value, key)
                    self.refer(QUALIFIES, self.first(field, self._constant(key)), key)
                    self.write(field, key)
                else:
                    self.visit(key)
            for inner in element.named_children:
                if inner.type == "literal_value":
                    self.within(self._literal, inner, self.item(value))
                else:
                    self.store(field, self.visit(inner), inner)
        return UNKNOWN

    def _constant(self, node: Node) -> int:
        return UNKNOWN if self.text(node) in self.variables else self.name(node)

    def on_index_expression(self, node: Node) -> int:
        self.field(node, "index")
        return self.item(self.field(node, "operand"))

    def on_unary_expression(self, node: Node) -> int:
        value = self.field(node, "operand")
        return self.item(value) if self._source[node.start_byte] == ord("<") else value

    def on_slice_expression(self, node: Node) -> int:
        first, *_ = map(self.visit, node.named_children)
        return first

    on_parenthesized_expression = on_variadic_argument = on_binary_expression = on_slice_expression


RULES = LinkRules(
    "go",
    GoExtractor,
    modules=ModuleRules(
        locate=modules.locate,
        space=modules.space,
        closed_spaces=True,
        in_usual_build=modules.in_usual_build,
    ),
    library=LibraryRules(
        prelude="go/prelude.txt",
        stubbed=("iter", "maps", "slices", "sync", "sync/atomic"),
        builtins=_FUNCTIONS | BASIC_TYPES,
        interfaces=_LIBRARY_INTERFACES,
    ),
    implicit=ImplicitMethods(call=CALL, indexing="_index", iteration=("_range",)),
)
