"""Finds a member through a class's parts, extensions and bases."""

from abc import abstractmethod

from codewhere.graph.project import provided_extension
from codewhere.graph.scopes import ScopeLookup
from codewhere.graph.values import (
    Declaration,
    Foreign,
    Inherited,
    Module,
    Namespace,
    Object,
    Outside,
    Scoped,
    Unit,
    Value,
    Values,
    Variable,
    has_flag,
    is_ours,
    preferred,
    substitute,
)
from codewhere.syntax import links
from codewhere.syntax.link_rules import LinkRules
from codewhere.syntax.links import ASSIGNED, EXTENSION

MAX_ANCESTORS = 64


class ClassLookup(ScopeLookup):
    @abstractmethod
    def call_method(self, receiver: Value, name: str) -> Values: ...

    def _of_instance(self, holder: Scoped, name: str, role: links.Roles) -> Values:
        unit, rules = holder.unit, holder.unit.rules
        lineage: Values = self.remembered(self._lineage, unit, holder.scope)
        found: Values = ()
        for ancestor in lineage[isinstance(holder, Inherited) :]:
            if isinstance(ancestor, Scoped) and (own := self._own_members(ancestor, name, role)):
                found += substitute(own, ancestor.arguments) if ancestor.arguments else own
                is_open = rules.overloads and role == links.FUNCTION
                if not is_open and not all(has_flag(declaration, ASSIGNED) for declaration in own):
                    break
        if found:
            found = self._received(preferred(found), holder)
            if (
                rules.library.extensible
                and not unit.path
                and type(found[0]) is Declaration
                and not found[0].unit.path
            ):
                # It is named after the receiver, whichever of the prelude's traits declares it.
                return (Foreign(f"{unit.scopes[holder.scope].name}{rules.library.separator}{name}", found),)
            return found
        if (
            rules.implicit.dereference
            and name != rules.implicit.dereference
            and self.member(holder, rules.implicit.dereference)
        ):
            for target in self.call_method(holder, rules.implicit.dereference):
                found += self.member(target, name, role)
            return found
        if name == rules.implicit.dereference:
            return ()
        for ancestor in lineage[:1] if rules.library.extensible else lineage:
            if isinstance(ancestor, Outside):
                return self._outside(ancestor, name)
            if isinstance(ancestor, Variable | Module) and (found := self.member(ancestor, name, role)):
                break
            if isinstance(ancestor, Scoped) and not ancestor.unit.path:
                return (
                    Foreign(f"{ancestor.unit.scopes[ancestor.scope].name}{rules.library.separator}{name}"),
                )
        return found

    def _received(self, found: Values, holder: Scoped) -> Values:
        """Members with the receiver's type arguments put in, and its own type for `Self`."""
        result = []
        for member in found:
            if isinstance(member, Declaration):
                arguments = holder.arguments
                for variable in self.remembered(_self_types, member.unit).get(member.scope, ()):
                    arguments += ((variable, (Object(holder.unit, holder.scope, holder.arguments),)),)
                if arguments:
                    (member,) = substitute((member,), arguments)
            result.append(member)
        return tuple(result)

    def _own_members(self, owner: Scoped, name: str, role: links.Roles) -> Values:
        found = self._in_parts(owner.unit, owner.scope, name, role)
        for extension in self.extensions(owner):
            if added := self._bound(extension.unit, extension.scope, name, role):
                found += substitute(added, extension.arguments) if extension.arguments else added
        return found

    def extensions(self, owner: Scoped) -> tuple[Namespace, ...]:
        found: tuple[Namespace, ...] = self.remembered(self._extensions, owner.unit, owner.scope)
        return found

    def _extensions(self, unit: Unit, number: int) -> tuple[Namespace, ...]:
        """The scopes that add to a class, each with the class's type parameters put in for its own."""
        name = unit.scopes[number].name
        if not name:
            return ()
        units = [] if unit.path else [unit]
        units += self.files.providers(provided_extension(unit.rules, name))
        found = []
        for other in units:
            for index in self.remembered(_extension_scopes, other).get(name, ()):
                if other.path and not unit.path and self._only_conforms(other, index):
                    continue
                for subject in self.evaluate_scope(other, index):
                    if isinstance(subject, Object) and subject.unit is unit and subject.scope == number:
                        renamed = tuple(
                            (given[0], (variable,))
                            for variable, given in subject.arguments
                            if given and isinstance(given[0], Variable)
                        )
                        found.append(Namespace(other, index, renamed))
        return tuple(found)

    def _lineage(self, unit: Unit, number: int) -> Values:
        """A class and its ancestors in the order that members are sought: a shared base comes last."""
        scope = unit.scopes[number]
        parts = [Namespace(unit, number)]
        if scope.shares is not None:
            space = unit.rules.modules.space(unit.path, scope.shares)
            parts += [Namespace(*part) for part in self._parts(unit.rules, space, links.INHERITED)]
        parts += self.remembered(self._extensions, unit, number)
        order: dict[object, Value] = {}
        for part in dict.fromkeys(parts):
            for expression in part.unit.scopes[part.scope].bases[:MAX_ANCESTORS]:
                for base in substitute(self.instances(self.evaluate(part.unit, expression)), part.arguments):
                    for ancestor in self.ancestors(base):
                        key = (ancestor.unit, ancestor.scope) if isinstance(ancestor, Scoped) else ancestor
                        order[key] = order.pop(key, ancestor)
        order.pop((unit, number), None)
        return (Object(unit, number), *order.values())[:MAX_ANCESTORS]

    def ancestors(self, value: Value) -> Values:
        """An instance as each of the classes that it belongs to, its own first."""
        if not isinstance(value, Object):
            return (value,)
        further: Values = self.remembered(self._lineage, value.unit, value.scope)[1:]
        if value.arguments:
            further = tuple(new for old in further for new in substitute((old,), value.arguments))
        return (value, *further)

    # Libraries' types

    def _outside(self, holder: Outside, name: str) -> Values:
        rules = holder.rules
        if name in rules.library.default_exports and not holder.is_instance:
            return (Foreign(holder.name, (holder,)),)
        separator = (holder.is_instance and rules.library.member_separator) or rules.library.separator
        full_name = f"{holder.name}{separator}{name}" if holder.name else name
        if holder.is_instance:  # its fields may hold anything, even our own objects
            return (Foreign(full_name),)
        stubs = self.in_prelude(rules, name) if holder.name in rules.library.stubbed else ()
        return (Foreign(full_name, stubs or (Outside(full_name, rules),)),)

    def _added_to_library(self, holder: Outside, name: str, role: links.Roles) -> Values:
        found: Values = ()
        for extension in self.remembered(self._library_extensions, holder.name, holder.rules):
            found += self._bound(extension.unit, extension.scope, name, role)
            for base in () if found else extension.unit.scopes[extension.scope].bases:
                for ours in self.instances(self.evaluate(extension.unit, base)):
                    found += self.member(ours, name, role) if is_ours(ours) else ()
        return preferred(found)

    def _library_extensions(self, full_name: str, rules: LinkRules) -> tuple[Namespace, ...]:
        name, subject = (
            full_name.rpartition(rules.library.separator)[2],
            Outside(full_name, rules, is_instance=True),
        )
        return tuple(
            Namespace(unit, index)
            for unit in self.files.providers(provided_extension(rules, name))
            for index in self.remembered(_extension_scopes, unit).get(name, ())
            if subject in self.evaluate_scope(unit, index) and not self._only_conforms(unit, index)
        )

    def _only_conforms(self, unit: Unit, extension: int) -> bool:
        """Whether it implements a library's interface. On a library's type, that is one of many."""
        bases = unit.scopes[extension].bases
        return bool(bases) and not any(is_ours(one) for base in bases for one in self.evaluate(unit, base))


def _extension_scopes(unit: Unit) -> dict[str, list[int]]:
    extensions: dict[str, list[int]] = {}
    for number, scope in enumerate(unit.scopes):
        if scope.kind == EXTENSION:
            extensions.setdefault(scope.name, []).append(number)
    return extensions


def _self_types(unit: Unit) -> dict[int, list[Variable]]:
    return {
        expression.scope: [Variable(unit, number)]
        for number, expression in enumerate(unit.expressions)
        if type(expression) is links.TypeParameter and expression.name == links.SELF
    }
