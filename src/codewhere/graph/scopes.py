"""Finds a name through scopes, wildcard imports and shared spaces."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from codewhere.graph.project import (
    BOUND,
    RecordedFiles,
    prelude_of,
    provided_member,
    provided_space,
)
from codewhere.graph.values import (
    MAX_DECLARATIONS,
    Declaration,
    Foreign,
    Module,
    Namespace,
    Object,
    Outside,
    Shared,
    Unit,
    Value,
    Values,
    has_flag,
    is_indexed,
    preferred,
)
from codewhere.syntax import links
from codewhere.syntax.link_rules import LinkRules
from codewhere.syntax.links import ALIAS, ANY, CLASS, EXTENSION, PRIVATE, PROTOTYPE

MAX_WILDCARDS = 2000


class ScopeLookup(ABC):
    """Lookups give `Declaration` and `Foreign`, or a plain value where no name was declared for it."""

    def __init__(self, files: RecordedFiles) -> None:
        self.files = files
        self.remembered = files.memo.get

    @abstractmethod
    def evaluate(self, unit: Unit, number: int) -> Values: ...

    @abstractmethod
    def instances(self, values: Values) -> Values: ...

    @abstractmethod
    def find(self, unit: Unit, number: int, role: links.Roles = ANY) -> Values: ...

    @abstractmethod
    def member(self, holder: Value, name: str, role: links.Roles = ANY) -> Values: ...

    def _in_scopes(self, unit: Unit, start: int, name: str, role: links.Roles) -> Values:
        rules, at = unit.rules, start
        while at >= 0:
            scope = unit.scopes[at]
            found: Values = ()
            if scope.kind not in (CLASS, EXTENSION):
                found = self._in_scope(unit, at, name, role)
            elif rules.bare_members == "methods":
                found = self._bound(unit, at, name, role) if scope.kind == EXTENSION else ()
                for this in () if found else self.evaluate_scope(unit, at):
                    found += tuple(d for d in self.member(this, name, role) if isinstance(d, Declaration))
            elif at == start:
                found = self._bound(unit, at, name, role)
            if found:
                return found
            if scope.kind not in (CLASS, EXTENSION) and any(
                b.role & role for b in scope.bindings.get(name, ())
            ):
                return ()  # an import that leads nowhere still hides what lies further out
            at = scope.parent
        if found := self._seen_in_space(unit, "", name, role) or self.in_prelude(rules, name, role):
            return found
        return (Foreign(name, (Outside(name, rules),), name not in rules.library.builtins),)

    def in_prelude(self, rules: LinkRules, name: str, role: links.Roles = ANY) -> Values:
        prelude = prelude_of(rules)
        return self._bound(prelude, 0, name, role) if prelude else ()

    def extension_methods(self, unit: Unit, member: links.Member) -> Values:
        if member.scope < 0:
            return ()
        found = self.remembered(self._in_scopes, unit, member.scope, "." + member.name, member.role)
        return tuple(filter(is_indexed, found))

    def evaluate_scope(self, unit: Unit, number: int) -> Values:
        """An instance of the class that a scope is or extends."""
        scope = unit.scopes[number]
        if scope.kind == EXTENSION:
            return self.instances(self.evaluate(unit, scope.subject))
        return (Object(unit, number),)

    def _in_scope(self, unit: Unit, number: int, name: str, role: links.Roles) -> Values:
        found = self._in_parts(unit, number, name, role)
        if found or not unit.scopes[number].wildcards:
            return found
        for source in self.remembered(self._wildcard_sources, unit, number):
            if isinstance(source, Namespace):
                found += self._in_parts(source.unit, source.scope, name, role)
            elif isinstance(source, Shared):
                found += self._seen_in_space(unit, source.name, name, role)
            elif not isinstance(source, Outside):
                found += tuple(d for d in self.member(source, name, role) if isinstance(d, Declaration))
            if found and not unit.rules.overloads:
                break
        return preferred(found)

    def _wildcard_sources(self, unit: Unit, number: int) -> Values:
        """Everything that a scope takes all names from, nearest first. Cycles end here."""
        sources: list[Value] = [Namespace(unit, number)]
        seen = set(sources)
        for source in sources:
            if not isinstance(source, Namespace) or len(sources) > MAX_WILDCARDS:
                continue
            for wildcard in source.unit.scopes[source.scope].wildcards:
                for value in self.evaluate(source.unit, wildcard):
                    if isinstance(value, Module) and (exporter := self.files.unit(value.path)):
                        value = Namespace(exporter, exporter.exports)
                    if value not in seen:
                        seen.add(value)
                        sources.append(value)
        return tuple(sources[1:])

    def _bound(self, unit: Unit, number: int, name: str, role: links.Roles, hidden: int = 0) -> Values:
        """What one scope itself binds the name to, with imports followed."""
        if unit.rules.ignores_case and role != links.VALUE:
            name = name.lower()
        scope = unit.scopes[number]
        if scope.kind < links.CALLABLE and unit.path:
            self.files.memo.note(BOUND + unit.rules.folded(name))
        bindings = scope.bindings.get(name)
        if not bindings:
            return ()
        found: list[Value] = []
        for binding in bindings[:MAX_DECLARATIONS]:
            if binding.role & role and not binding.flags & hidden:
                if binding.flags & ALIAS:
                    found += self.find(unit, binding.value, role)
                else:
                    found.append(Declaration(unit, number, name, binding))
        return preferred(found)

    # Spaces

    def _in_parts(self, unit: Unit, number: int, name: str, role: links.Roles) -> Values:
        """In a scope, and in the other parts of the space that it shares."""
        found = self._bound(unit, number, name, role)
        shares = unit.scopes[number].shares
        if shares is None or not unit.path:
            return found
        if unit.rules.modules.includes:
            return self._seen_in_space(unit, shares, name, role)
        is_final = not unit.rules.overloads and not all(has_flag(d, PROTOTYPE) for d in found)
        if is_final or any(has_flag(d, PRIVATE) and not has_flag(d, PROTOTYPE) for d in found):
            return found
        return preferred(
            found + self._in_space(unit.rules, unit.rules.modules.space(unit.path, shares), name, role)
        )

    def _in_space(self, rules: LinkRules, space: str, name: str, role: links.Roles) -> Values:
        found: Values = self.remembered(self._search_space, rules, space, name, role)
        return found

    def _seen_in_space(self, unit: Unit, space: str, name: str, role: links.Roles) -> Values:
        if not unit.rules.modules.includes:
            return self._in_space(unit.rules, space, name, role)
        found: Values = self.remembered(self._search_space, unit.rules, space, name, role, unit)
        return found

    def included(self, unit: Unit) -> frozenset[str]:
        """The paths of a file and of all that it includes."""
        paths: frozenset[str] = self.remembered(self._included, unit)
        return paths

    def _included(self, unit: Unit) -> frozenset[str]:
        sources = self._wildcard_sources(unit, unit.exports)
        self.files.memo.bundle()
        return frozenset((unit.path, *(one.unit.path for one in sources if isinstance(one, Namespace))))

    def _search_space(
        self, rules: LinkRules, space: str, name: str, role: links.Roles, viewer: Unit | None = None
    ) -> Values:
        found: list[Value] = []
        for unit, number in self._parts(rules, space, name, viewer):
            found += self._bound(unit, number, name, role, hidden=PRIVATE)
            if len(found) > MAX_DECLARATIONS:
                break
        inner = f"{space}.{name}" if space else name
        if not found and role & links.TYPE and self.files.is_provided(provided_space(rules, inner)):
            return (Shared(inner, rules),)
        return preferred(found)

    def _parts(
        self, rules: LinkRules, space: str, name: str, viewer: Unit | None = None
    ) -> Iterable[tuple[Unit, int]]:
        among = self.included(viewer) if viewer else None
        for unit in self.files.providers(provided_member(rules, space, name), among):
            for number in self.remembered(_shared_scopes, unit).get(rules.folded(space), ()):
                yield unit, number


def _shared_scopes(unit: Unit) -> dict[str, list[int]]:
    spaces: dict[str, list[int]] = {}
    for number, scope in enumerate(unit.scopes):
        if scope.shares is not None:
            spaces.setdefault(
                unit.rules.folded(unit.rules.modules.space(unit.path, scope.shares)), []
            ).append(number)
    return spaces
