"""The base for Kotlin and Scala, which have objects, function types and implicit receivers."""

from collections.abc import Sequence

from tree_sitter import Node

from codewhere.syntax import links
from codewhere.syntax.links import CALLABLE, FUNCTION, UNKNOWN, Binding, Scope
from codewhere.syntax.nominal import NominalExtractor
from codewhere.syntax.outline import ParsedFile
from codewhere.syntax.package_scopes import PackageScopes

INVOKED = "()"  # The method that runs when an object is called also has this name, as in Java.
MAX_FUNCTION_ARITY = 4  # The preludes declare function types up to this many parameters.


class JvmExtractor(NominalExtractor):
    """A function's or a lambda's receiver is among the `wildcards` of its scope."""

    library_types = {}  # noqa: RUF012

    def __init__(self, parsed: ParsedFile) -> None:
        super().__init__(parsed)
        self.packages = PackageScopes(self)

    def children(self, node: Node | None) -> dict[str, Node]:
        """Gives the last child of each type, keywords included."""
        return {child.type: child for child in node.children} if node else {}

    def is_local(self) -> bool:
        return self.scopes[self.scope].kind >= CALLABLE

    def function_object(self, parameters: Sequence[int], result: int, generic: str = "Function") -> int:
        """Returns a value of a function type, as an instance of the prelude's `Function1` or its kin."""
        if len(parameters) > MAX_FUNCTION_ARITY:
            return UNKNOWN
        return self.builtin(f"{generic}{len(parameters)}", *parameters, result)

    def signature(self, original: Scope, parameters: tuple[int, ...], result: int) -> Scope:
        """Opens another way to call a function, with exactly these parameters. The caller closes it."""
        scope = self.open(CALLABLE)
        scope.name, scope.symbol, scope.generics = original.name, original.symbol, original.generics
        scope.subject, scope.parameters, scope.result = original.subject, parameters, result
        scope.fewest = scope.most = len(parameters)
        return scope

    def supply_method(
        self, name: str, result: int, parameters: tuple[int, ...] = (), fewest: int = 0
    ) -> None:
        """Declares a method that the compiler writes, which has no symbol."""
        scope = self.open(CALLABLE)
        scope.parameters, scope.result, scope.fewest, scope.most = parameters, result, fewest, len(parameters)
        self.bind(name, Binding(self.close(), role=FUNCTION))

    def selected(self, holder: int, name: str, role: links.Roles) -> int:
        """Returns a member, or else an extension that is visible here."""
        return self.add(links.Member(holder, name, role, self.lookup_scope()))
