"""Packages and imports as the languages of the JVM have them."""

from collections.abc import Sequence

from tree_sitter import Node

from codewhere.syntax.links import ANY, IMPORTS, MODULE, TYPE, Member, Space
from codewhere.syntax.nominal import NominalExtractor


class PackageScopes:
    """An import by name hides the package's own names, and those hide what a wildcard imports."""

    def __init__(self, extractor: NominalExtractor) -> None:
        self._extractor = extractor
        self._package = extractor.scope = extractor.add_scope(MODULE, shares="")
        self._imports = extractor.scope = extractor.add_scope(MODULE)

    def enter(self, package: str) -> None:
        self._extractor.package = self._extractor.scopes[self._package].shares = package

    def home(self) -> int:
        """Returns the scope that a declaration at this place is bound in."""
        if self._extractor.scope != self._imports:
            return self._extractor.scope
        return 0 if self._extractor.is_prelude else self._package

    def import_type(self, path: Sequence[str], at: Node, alias: str = "") -> None:
        self._extractor.alias(alias or path[-1], self._imported(path, at), TYPE, self._imports)

    def import_member(self, path: Sequence[str], at: Node, alias: str = "") -> None:
        member = self._extractor.add(Member(self._imported(path[:-1], at), path[-1]))
        self._extractor.alias(alias or path[-1], member, ANY, self._imports)

    def import_all(self, path: Sequence[str], at: Node) -> None:
        self._extractor.scopes[0].wildcards += (self._imported(path, at),)

    def _imported(self, path: Sequence[str], at: Node) -> int:
        value = self.located(path)
        self._extractor.refer(IMPORTS, value, at)
        return value

    def located(self, path: Sequence[str]) -> int:
        """The package's name ends before the first word with a capital, or else before the last word."""
        add = self._extractor.add
        first_class = next((n for n, name in enumerate(path) if name[:1].isupper()), len(path) - 1)
        value = add(Space(".".join(path[:first_class])))
        for name in path[first_class:]:
            value = add(Member(value, name, TYPE))
        return value
