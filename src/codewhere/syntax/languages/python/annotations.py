"""Python's annotations as expressions."""

from tree_sitter import Node, Parser

from codewhere.syntax.extractor import FactExtractor, parts
from codewhere.syntax.links import (
    CALLABLE,
    CLASS,
    QUALIFIES,
    REFERENCES,
    SELF,
    UNKNOWN,
    Apply,
    Binding,
    Group,
    TypeOf,
    TypeParameter,
)

_UNIONS = ("Optional", "Union")
# Each is its first argument, as far as members go.
_TRANSPARENT = ("ClassVar", "Final", "Annotated", "Required", "NotRequired", "Awaitable", "InitVar", "Mapped")
_SAYS_NOTHING = ("Any", "object", "Literal", "TypeAlias", "Callable", "type", *_TRANSPARENT)
_MAX_QUOTED = 300


class PythonAnnotations(FactExtractor):
    def annotation(self, node: Node | None) -> int:
        """Returns a value of the annotated type."""
        return self.within(self._annotation, node)

    def _annotation(self, node: Node) -> int:
        match node.type:
            case "type" | "parenthesized_expression":
                return self.annotation(node.named_child(0)) if node.named_child_count else UNKNOWN
            case "identifier" | "attribute" | "member_type":
                name = self.last_name(node)
                if name == SELF and (owner := self.enclosing(CLASS)):
                    return self.self_type(owner)
                return UNKNOWN if name in _SAYS_NOTHING else self.instance(self._named_type(node))
            case "binary_operator" | "union_type":
                return self.either([self.annotation(child) for child in node.named_children])
            case "generic_type" | "subscript":
                return self.generic(node)
            case "string":
                return self._quoted(node)
        return self.visit(node)

    def _named_type(self, node: Node) -> int:
        if node.type != "member_type":
            return self.visit(node)
        holder = node.named_children[0].named_children[0]
        value = self.member(self.within(self._named_type, holder), node.named_children[-1])
        self.refer(REFERENCES, value, node)
        return value

    def last_name(self, node: Node) -> str:
        if node.type in ("attribute", "member_type"):
            node = node.named_children[-1]
        return self.text(node) if node.type == "identifier" else ""

    def generic(self, node: Node) -> int:
        base, *arguments = parts(node)
        if node.type == "generic_type":
            arguments = parts(arguments[0])
        name = self.last_name(base)
        if name == "Literal" or not arguments:
            return UNKNOWN
        if name == "Callable":
            return self._callable(arguments)
        items = [self.annotation(argument) for argument in arguments]
        if name in _UNIONS:
            return self.either(items)
        if name in _TRANSPARENT:
            return items[0]
        if name == "Coroutine":
            return items[-1]
        if name in ("type", "Type"):
            return self.add(TypeOf(items[0]))
        if name in ("tuple", "Tuple"):
            is_uniform = self.text(arguments[-1]) == "..."
            return self.builtin("tuple", items[0]) if is_uniform else self.add(Group(tuple(items)))
        return self.instance(self.add(Apply(self._named_type(base), tuple(items))))

    def _callable(self, arguments: list[Node]) -> int:
        listed = arguments[0].named_children[0] if arguments[0].type == "type" else arguments[0]
        parameters = tuple(map(self.annotation, listed.named_children)) if listed.type == "list" else ()
        result = self.annotation(arguments[-1])
        scope = self.open(CALLABLE)
        scope.parameters, scope.result, scope.most = parameters, result, len(parameters)
        return self.close()

    def _quoted(self, node: Node) -> int:
        """A forward reference is parsed where it stands, so that its nodes have their true places."""
        if node.named_child_count != 3 or node.end_byte - node.start_byte > _MAX_QUOTED:
            return UNKNOWN
        parser = Parser(self.parsed.language.compiled_grammar, included_ranges=[node.named_children[1].range])
        root = parser.parse(self.parsed.source).root_node
        if root.has_error or not root.named_child_count or not root.named_children[0].named_child_count:
            return UNKNOWN
        return self.annotation(root.named_children[0].named_children[0])

    def type_parameters(self, node: Node) -> tuple[int, ...]:
        """Binds the names of `[T, U: Bound]` in the current scope."""
        parameters = []
        for child in node.named_children:
            inner = child.named_children[0] if child.named_child_count else child
            name, bound = inner, UNKNOWN
            if inner.type == "constrained_type":
                name, bound = inner.named_children[0], self.annotation(inner.named_children[-1])
            parameters.append(self.add(TypeParameter(self.scope, self.text(name), bound)))
            self.bind(self.text(name), Binding(parameters[-1]))
        return tuple(parameters)

    def path(self, node: Node | None) -> int:
        """Returns what stands before a dot."""
        if node is None:
            return UNKNOWN
        return self.use(node, QUALIFIES) if node.type == "identifier" else self.visit(node)
