"""Python's scopes, bindings and references."""

import builtins

from tree_sitter import Node

from codewhere.syntax import links
from codewhere.syntax.languages.python import modules
from codewhere.syntax.languages.python.annotations import AnnotationLinker
from codewhere.syntax.link_rules import LinkRules
from codewhere.syntax.linking import FOREVER, MAX_CHOICES
from codewhere.syntax.links import (
    ALIAS,
    ASSIGNED,
    BLOCK,
    CALLABLE,
    CLASS,
    DECLARED,
    EXTENDS,
    IMPORTS,
    REFERENCES,
    UNKNOWN,
    Binding,
    Call,
    Definition,
    Element,
    Group,
    Import,
    Item,
    Member,
    Unwrap,
)
from codewhere.syntax.outline import ParsedFile

_PROPERTIES = {"property", "cached_property", "abstractproperty", "classproperty", "reify"}
_CONTEXT_MANAGERS = {"contextmanager", "asynccontextmanager"}
_UNPACKING = ("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list")
_SPLATS = ("list_splat_pattern", "dictionary_splat_pattern")
_STUBBED = {
    "asyncio", "collections", "collections.abc", "contextlib", "contextvars", "copy", "dataclasses",
    "queue", "typing", "typing_extensions", "weakref",
}  # fmt: skip
_EXITS = ("return_statement", "raise_statement", "continue_statement", "break_statement")


class PythonLinker(AnnotationLinker):
    skipped = ("comment", "integer", "float", "true", "false", "none", "pass_statement", "ellipsis")

    def __init__(self, parsed: ParsedFile, rules: LinkRules) -> None:
        super().__init__(parsed, rules)
        self._returned: list[int] = []
        self._yielded: list[int] = []
        self._receivers: dict[int, int] = {}  # the expressions `self` and `cls`, to their class's scope
        self._outer_names: set[tuple[int, str]] = set()  # declared global or nonlocal, by scope
        self._string = self.builtin("str")

    # Imports

    def on_import_statement(self, node: Node) -> int:
        for child in node.children_by_field_name("name"):
            alias = child.child_by_field_name("alias")
            name = self.text(child.child_by_field_name("name") or child)
            module = self.add(Import(name))
            self.refer(IMPORTS, module, child)
            top = name.partition(".")[0]
            binding = Binding(module if alias else self.add(Import(top)), flags=ALIAS)
            self.bind(self.text(alias) if alias else top, binding)
        return UNKNOWN

    def on_import_from_statement(self, node: Node) -> int:
        source = node.child_by_field_name("module_name")
        module = self.add(Import(self.text(source))) if source else UNKNOWN
        self.refer(IMPORTS, module, node)
        for child in node.children_by_field_name("name"):
            name = child.child_by_field_name("name") or child
            value = self.member(module, name)
            self.refer(links.IMPORTS_NAME, value, name)
            self.bind(self.text(child.child_by_field_name("alias") or name), Binding(value, flags=ALIAS))
        if node.named_children[-1].type == "wildcard_import":
            scope = self.scopes[self.scope]
            scope.wildcards = (module, *scope.wildcards)  # the last one wins
        return UNKNOWN

    def on_future_import_statement(self, node: Node) -> int:
        return UNKNOWN

    def on_global_statement(self, node: Node) -> int:
        self._outer_names.update((self.scope, self.text(name)) for name in node.named_children)
        return UNKNOWN

    on_nonlocal_statement = on_global_statement

    # Definitions

    def on_decorated_definition(self, node: Node) -> int:
        decorators = set()
        for child in node.named_children:
            if child.type == "decorator" and child.named_child_count:
                self.visit(child.named_children[0])
                decorators.add(self.last_name(child.named_children[0]))
            elif child.type == "function_definition":
                self._function(child, decorators)
            else:
                self.visit(child)
        return UNKNOWN

    def on_function_definition(self, node: Node) -> int:
        return self._function(node, set())

    def on_lambda(self, node: Node) -> int:
        scope = self._open_function(node, None, UNKNOWN)
        scope.result = self.visit(node.child_by_field_name("body"))
        return self.close()

    def _function(self, node: Node, decorators: set[str]) -> int:
        name = node.child_by_field_name("name")
        if name is None:
            return self.visit_children(node)
        receiver = UNKNOWN
        if self.scopes[self.scope].kind == CLASS and "staticmethod" not in decorators:
            receiver = self.add(Definition(self.scope))
            if "classmethod" not in decorators and self.text(name) not in ("__new__", "__init_subclass__"):
                receiver = self.instance(receiver)
            self._receivers[receiver] = self.scope
        outer = self._returned, self._yielded, self.branch_end
        self._returned, self._yielded, self.branch_end = [], [], FOREVER
        home = self.scope
        if generics := node.child_by_field_name("type_parameters"):
            self.open(BLOCK)
            self.type_parameters(generics)
        returns = node.child_by_field_name("return_type")
        declared = self.annotation(returns)
        scope = self._open_function(node, name, receiver)
        scope.result = declared
        if body := node.child_by_field_name("body"):
            self.visit_children(body)
        if self._yielded and not returns:
            scope.result = self.builtin("Iterator", self.either(self._yielded))
        elif not returns:
            scope.result = self.either(self._own_type(value) for value in self._returned)
        if decorators & _CONTEXT_MANAGERS:
            scope.result = self.builtin("ContextManager", self.add(Element(scope.result)))
        self._returned, self._yielded, self.branch_end = outer
        function, self.scope = self.close(), home
        if decorators & _PROPERTIES:
            self.declare(name, self.add(Call(function)), DECLARED)
        elif not decorators & {"setter", "deleter"}:
            self.declare(name, function, links.PROTOTYPE if "overload" in decorators else 0)
        return UNKNOWN

    def _own_type(self, value: int) -> int:
        """Returning `self` returns the receiver, which may be of a subclass."""
        owner = self._receivers.get(value)
        if owner is None or type(self.expressions[value]) is Definition:
            return value
        return self.add(links.TypeParameter(owner, links.SELF, self.add(Definition(owner))))

    def _open_function(self, function: Node, own_name: Node | None, receiver: int) -> links.Scope:
        """Annotations and defaults are read first, as they belong to the scope outside."""
        listed = function.child_by_field_name("parameters")
        values, bound = [], []
        for parameter in listed.named_children if listed else ():
            name, declared, default = parameter, UNKNOWN, UNKNOWN
            if parameter.type != "identifier":
                if not parameter.named_child_count:
                    continue
                name = parameter.named_children[0]
                declared = self.annotation(parameter.child_by_field_name("type"))
                default = self.visit(parameter.child_by_field_name("value"))
            splat = parameter if parameter.type in _SPLATS else name if name.type in _SPLATS else None
            if splat and splat.named_child_count:
                name = splat.named_children[0]
                is_list = splat.type == _SPLATS[0]
                declared = (
                    self.builtin("tuple", declared) if is_list else self.builtin("dict", UNKNOWN, declared)
                )
            elif receiver:
                declared = receiver
            else:
                values.append(declared)
            receiver = UNKNOWN
            default = UNKNOWN if default == self._string else default
            bound.append((self.text(name), Binding(declared or default, flags=DECLARED if declared else 0)))
        scope = self.open(CALLABLE, own_name)
        for text, binding in bound:
            self.bind(text, binding)
        scope.parameters = tuple(values)
        return scope

    def on_class_definition(self, node: Node) -> int:
        name, outer = node.child_by_field_name("name"), self.scope
        if name is None:
            return self.visit_children(node)
        generics: tuple[int, ...] = ()
        if listed := node.child_by_field_name("type_parameters"):
            self.open(BLOCK)
            generics = self.type_parameters(listed)
        bases: list[int] = []
        inferred: list[int] = []
        listed = node.child_by_field_name("superclasses")
        for base in listed.named_children if listed else ():
            if base.type in ("keyword_argument", "comment"):
                self.visit(base)
                continue
            head = base.named_children[0] if base.type == "subscript" else base
            arguments = tuple(map(self.annotation, base.children_by_field_name("subscript")))
            if self.last_name(head) in ("Generic", "Protocol"):
                generics = generics or arguments
            elif self.last_name(head) != "object":
                value = self._callee(head)
                self.refer(EXTENDS, value, head, self.symbol(name))
                bases.append(self.add(links.Apply(value, arguments)) if arguments else value)
                inferred += arguments
        scope = self.open(CLASS, name)
        scope.bases, scope.generics = tuple(bases), generics or tuple(inferred)
        if body := node.child_by_field_name("body"):
            self.visit_children(body)
        if listed and self.text(listed).endswith("NamedTuple)"):
            fields = (bound[0].value for bound in scope.bindings.values())
            scope.bases += (self.add(Group(tuple(fields))),)
        value = self.close()
        self.scope = outer
        self.declare(name, value)
        return UNKNOWN

    def on_type_alias_statement(self, node: Node) -> int:
        left = node.named_children[0].named_children[0]
        is_generic = left.type == "generic_type"
        outer = self.scope
        self.open(BLOCK)
        generics = self.type_parameters(left.named_children[-1]) if is_generic else ()
        scope = self.open(links.SYNONYM)
        scope.generics, scope.result = generics, self.annotation(node.named_children[-1])
        value, self.scope = self.close(), outer
        self.declare(left.named_children[0] if is_generic else left, value)
        return UNKNOWN

    def on_return_statement(self, node: Node) -> int:
        self._returned += [self.visit(child) for child in node.named_children]
        return UNKNOWN

    def on_yield(self, node: Node) -> int:
        value = self.on_parenthesized_expression(node)
        delegates = node.child_count > 1 and node.children[1].type == "from"
        self._yielded.append(self.add(Element(value)) if delegates and value else value)
        return UNKNOWN

    # Assignments

    def on_assignment(self, node: Node) -> int:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        annotated = node.child_by_field_name("type")
        if left is None:
            return UNKNOWN
        declared = self.annotation(annotated)
        value = self.visit(right)
        if right and self.scope == 0 and left.type == "identifier" and not declared:
            value = self._type_definition(left, right, annotated) or value
        self._store(left, declared or value, DECLARED if declared else 0)
        return value

    def _type_definition(self, name: Node, right: Node, annotated: Node | None) -> int:
        """The value of `T = TypeVar(...)`, or of a type alias."""
        if right.type == "call" and self.last_name(right.named_children[0]) == "TypeVar":
            keywords = (child for child in right.named_children[-1].named_children if child.named_child_count)
            bounds = [k.named_children[-1] for k in keywords if self.text(k.named_children[0]) == "bound"]
            return self.add(
                links.TypeParameter(0, self.text(name), self.annotation(bounds[0] if bounds else None))
            )
        is_type = right.type == "subscript" and self.last_name(right.named_children[0]).istitle()
        is_union = right.type == "binary_operator" and right.children[1].type == "|"
        if is_type or is_union or (annotated and self.text(annotated).endswith("TypeAlias")):
            return self.annotation(right)
        return UNKNOWN

    def _store(self, target: Node, value: int, flags: int = 0) -> int:
        kind = target.type
        if kind == "identifier":
            name = self.text(target)
            is_local = self.scopes[self.scope].kind == CALLABLE and name in self.scopes[self.scope].bindings
            if (self.scope, name) in self._outer_names or (is_local and not flags):
                self.assign(target, value)
            else:
                self.declare(target, value, flags)
        elif kind == "attribute":
            owner = self._receivers.get(self.path(target.child_by_field_name("object")))
            if owner is not None:
                field = self.text(target.named_children[-1])
                self.bind(field, Binding(value, flags=flags or ASSIGNED), owner)
        elif kind in _UNPACKING:
            for position, child in enumerate(target.named_children):
                self.within(self._store, child, value and self.add(Item(value, position)))
        elif kind in ("list_splat_pattern", "as_pattern_target") and target.named_child_count:
            self.within(self._store, target.named_children[0], value if kind[0] == "a" else UNKNOWN)
        else:
            self.visit(target)
        return UNKNOWN

    def on_named_expression(self, node: Node) -> int:
        value = self.visit(node.child_by_field_name("value"))
        self._store(node.named_children[0], value)
        return value

    def on_for_statement(self, node: Node) -> int:
        items = self.visit(node.child_by_field_name("right"))
        if left := node.child_by_field_name("left"):
            self._store(left, items and self.add(Element(items)))
        self.visit(node.child_by_field_name("body"))
        return self.visit(node.child_by_field_name("alternative"))

    on_for_in_clause = on_for_statement

    def on_with_item(self, node: Node) -> int:
        item = node.child_by_field_name("value")
        if item is None or item.type != "as_pattern":
            return self.visit(item)
        if value := self.visit(item.named_children[0]):
            value = self.add(Unwrap(self.add(Unwrap(value, "__aenter__")), "__enter__"))
        return self._store(item.named_children[-1], value)

    def on_as_pattern(self, node: Node) -> int:
        """Of `except` and `case`."""
        return self._store(node.named_children[-1], self._instance_of(node.named_children[0]))

    def _instance_of(self, classes: Node) -> int:
        listed = classes.named_children if classes.type == "tuple" else [classes]
        return self.either([self.instance(self.visit(one)) for one in listed])

    def on_dotted_name(self, node: Node) -> int:
        """Of a `case` pattern, where a lone name captures."""
        first, *rest = node.named_children
        if not rest and self.parsed.source[node.end_byte : node.end_byte + 1] != b"(":
            return self._store(first, UNKNOWN)
        value = self.use(first)
        for name in rest:
            value = self.member(value, name)
        self.refer(REFERENCES, value, node)
        return value

    # Control flow

    def on_block(self, node: Node) -> int:
        return self.visit_branch(node)

    def on_if_statement(self, node: Node) -> int:
        condition, body = node.child_by_field_name("condition"), node.child_by_field_name("consequence")
        self.visit(condition)
        if condition and body:
            self._narrow(condition, body.end_byte)
        self.visit(body)
        is_guard = condition and condition.type == "not_operator"
        if condition and is_guard and body and body.named_children[-1].type in _EXITS:
            self._narrow(condition.named_children[-1], self.branch_end)
        for alternative in node.children_by_field_name("alternative"):
            self.visit(alternative)
        return UNKNOWN

    on_elif_clause = on_if_statement

    def on_assert_statement(self, node: Node) -> int:
        self.visit_children(node)
        if node.named_child_count:
            self._narrow(node.named_children[0], self.branch_end)
        return UNKNOWN

    def _narrow(self, test: Node, until: int) -> None:
        if test.type == "boolean_operator" and test.children[1].type == "and":
            test = test.named_children[0]
        if test.type == "call" and self.parsed.source.startswith(b"isinstance(", test.start_byte):
            arguments = test.named_children[-1].named_children
            if len(arguments) == 2 and arguments[0].type == "identifier":
                classes = arguments[1].named_children if arguments[1].type == "tuple" else arguments[1:]
                named = [self.visit(one) for one in classes if one.type in ("identifier", "attribute")]
                self.narrow(arguments[0], self.either(map(self.instance, named)), until)

    # Expressions

    def on_identifier(self, node: Node) -> int:
        return self.use(node)

    def on_attribute(self, node: Node) -> int:
        value = self._callee(node)
        member = self.expressions[value]
        if type(member) is Member and member.of:
            if member.name == "__class__":
                return self.add(links.TypeOf(member.of))
            self.refer(REFERENCES, value, node.named_children[-1])
        return value

    def _callee(self, node: Node) -> int:
        """A name or an attribute, with no reference to it."""
        kind = node.type
        if kind == "attribute":
            children = node.named_children
            return self.member(self.path(children[0]), children[-1])
        return self.name(node) if kind == "identifier" else self.visit(node)

    def on_call(self, node: Node) -> int:
        children = node.named_children
        function, listed = children[0], children[-1]
        callee = self._callee(function)
        nodes = listed.named_children if listed.type == "argument_list" else [listed]
        arguments = [self.visit(argument) for argument in nodes]
        named = self.expressions[callee]
        name = named.name if type(named) is Member or type(named) is links.Name else ""
        if name == "super" and type(named) is links.Name and (owner := self.enclosing(CLASS)):
            return self.add(links.Super(owner))
        if name == "__class__" and type(named) is Member:
            callee = self.add(links.TypeOf(named.of))
        while arguments and arguments[-1] in (UNKNOWN, self._string):
            arguments.pop()
        at = function.named_children[-1] if function.type == "attribute" else function
        result = self.call(callee, arguments, at, spread=True)
        if name == "cast" and len(nodes) == 2:
            return self.annotation(nodes[0])
        if name == "type" and len(nodes) == 1 and arguments:
            return self.add(links.TypeOf(arguments[0]))
        return result

    def on_keyword_argument(self, node: Node) -> int:
        self.visit(node.child_by_field_name("value"))
        return UNKNOWN

    def on_subscript(self, node: Node) -> int:
        holder, *keys = node.named_children
        value = self.visit(holder)
        for key in keys:
            self.visit(key)
        if not value or not keys or keys[0].type == "slice":
            return value
        index = self.text(keys[0]) if keys[0].type == "integer" else ""
        return self.add(Item(value, int(index) if len(index) == 1 else -1))

    def on_string(self, node: Node) -> int:
        if node.named_child_count > 2 and self.parsed.source[node.start_byte] not in b"'\"":
            for child in node.named_children:
                if child.type == "interpolation":
                    self.visit_children(child)
        return self._string

    def on_parenthesized_expression(self, node: Node) -> int:
        return self.either([self.visit(child) for child in node.named_children])

    on_await = on_parenthesized_expression

    def on_boolean_operator(self, node: Node) -> int:
        left = self.visit(node.child_by_field_name("left"))
        if node.children[1].type != "and":
            return self.either((left, self.visit(node.child_by_field_name("right"))))
        self._narrow(node.named_children[0], node.end_byte)
        return self.visit(node.child_by_field_name("right"))

    def on_conditional_expression(self, node: Node) -> int:
        children = [child for child in node.named_children if not child.is_extra]
        if len(children) != 3:
            return self.visit_children(node)
        self.visit(children[1])
        self._narrow(children[1], children[0].end_byte)
        return self.either((self.visit(children[0]), self.visit(children[2])))

    def on_tuple(self, node: Node) -> int:
        items = tuple([self.visit(child) for child in node.named_children])
        is_telling = any(item and item != self._string for item in items)
        return self.add(Group(items)) if is_telling and len(items) <= MAX_CHOICES else UNKNOWN

    on_expression_list = on_tuple

    def on_list(self, node: Node) -> int:
        return self.builtin(node.type, self.on_parenthesized_expression(node))

    on_set = on_list

    def on_dictionary(self, node: Node) -> int:
        return self.builtin("dict", UNKNOWN, self.on_parenthesized_expression(node))

    def on_pair(self, node: Node) -> int:
        self.visit(node.child_by_field_name("key"))
        return self.visit(node.child_by_field_name("value"))

    def on_list_comprehension(self, node: Node) -> int:
        body = node.child_by_field_name("body")
        self.open(BLOCK)
        for clause in node.named_children:
            if clause != body:
                self.visit(clause)
        element = self.visit(body)
        self.close()
        if node.type == "dictionary_comprehension":
            return self.builtin("dict", UNKNOWN, element)
        kind = node.type.partition("_")[0]
        return self.builtin("Iterator" if kind == "generator" else kind, element)

    on_set_comprehension = on_dictionary_comprehension = on_generator_expression = on_list_comprehension


RULES = LinkRules(
    "python",
    PythonLinker,
    locate=modules.locate,
    submodule=modules.submodule,
    prelude="python/prelude.txt",
    stubbed=_STUBBED,
    builtins=frozenset(dir(builtins)),
    bare_members="body",
    calls_construct=True,
    constructor="__init__",
    call="__call__",
    indexing="__getitem__",
    iteration=("__iter__", "__next__"),
)
