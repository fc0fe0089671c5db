"""From a name to its declarations: through scopes, imports, spaces and bases."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from codewhere.graph.project import RecordedFiles, extension_offer, member_offer, prelude_of, space_offer
from codewhere.graph.values import (
    Declaration,
    Foreign,
    Inherited,
    Module,
    Namespace,
    Object,
    Outside,
    Scoped,
    Shared,
    Type,
    Unit,
    Value,
    Values,
    Variable,
    distinct,
    substitute,
)
from codewhere.syntax import links
from codewhere.syntax.link_rules import LinkRules
from codewhere.syntax.links import ALIAS, ANY, ASSIGNED, CLASS, DECLARED, EXTENSION, PRIVATE, PROTOTYPE

MAX_DECLARATIONS = 64  # of one name
MAX_ANCESTORS = 64
MAX_WILDCARDS = 2000


class Lookup(ABC):
    """Lookups give `Declaration` and `Foreign`, or a plain value where no name was declared for it."""

    def __init__(self, files: RecordedFiles) -> None:
        self.files = files
        self.remembered = files.memo.get

    @abstractmethod
    def evaluate(self, unit: Unit, number: int) -> Values: ...

    @abstractmethod
    def instances(self, values: Values) -> Values: ...

    @abstractmethod
    def call_method(self, receiver: Value, name: str) -> Values: ...

    @abstractmethod
    def bounds(self, value: Value) -> Values: ...

    def find(self, unit: Unit, number: int, role: int = ANY) -> Values:
        """The declarations that an expression names."""
        expression = unit.expressions[number]
        found: Values
        if type(expression) is links.Name:
            found = self.remembered(
                self._in_scopes, unit, expression.scope, expression.name, expression.role & role
            )
        elif type(expression) is links.Member:
            found = self._find_member(unit, expression, expression.role & role)
        elif type(expression) is links.First or type(expression) is links.Either:
            found = self.remembered(self._find_among, unit, expression, role)
        elif type(expression) is links.Indexed:
            found = tuple(filter(_is_indexed, self.find(unit, expression.of, role)))
        else:
            found = self.evaluate(unit, number)
        return found

    def _find_among(self, unit: Unit, choice: links.First | links.Either, role: int) -> Values:
        found: Values = ()
        for item in choice.items:
            found += self.find(unit, item, role)
            if found and type(choice) is links.First:
                break
        return distinct(found)

    def _find_member(self, unit: Unit, member: links.Member, role: int) -> Values:
        found: Values = ()
        for holder in self.evaluate(unit, member.of):
            # A package that imports from itself means its submodule, not the name that it is binding.
            inner: Values = ()
            if type(holder) is Module and holder.path == unit.path:
                inner = self._submodule(holder, member.name)
            elif type(holder) is Shared and _needs_including(unit, member):
                seen = self._seen_in_space(unit, holder.name, member.name, role)
                library = Outside(holder.name.replace(".", unit.rules.separator), unit.rules)
                inner = seen or self._outside(library, member.name)
            found += inner or self.member(holder, member.name, role)
        return tuple(dict.fromkeys(found))[:MAX_DECLARATIONS] if len(found) > 1 else found

    def member(self, holder: Value, name: str, role: int = ANY) -> Values:
        found: Values = self.remembered(self._member, holder, name, role)
        return found

    def _member(self, holder: Value, name: str, role: int) -> Values:
        match holder:
            case Object() | Type() | Inherited():
                return self._of_instance(holder, name, role)
            case Namespace(unit, scope):
                found = self._in_scope(unit, scope, name, role)
                if found or unit.path:
                    return found
                return self._outside(Outside(unit.scopes[scope].name, unit.rules), name)
            case Module(path):
                exporter = self.files.unit(path)
                found = self._in_scope(exporter, exporter.exports, name, role) if exporter else ()
                return found or self._submodule(holder, name)
            case Shared(space, rules):
                known = self._in_space(rules, space, name, role)
                if rules.closed_spaces:
                    return known
                return known or self._outside(Outside(space.replace(".", rules.separator), rules), name)
            case Outside():
                added = self._added_to_library(holder, name, role) if holder.rules.traits else ()
                return added or self._outside(holder, name)
            case Variable(unit, number):
                parameter = unit.expressions[number]
                assert isinstance(parameter, links.TypeParameter)
                bounds = self.instances(self.evaluate(unit, parameter.of))
                found = tuple(one for bound in bounds for one in self.member(bound, name, role))
                return tuple(one for one in found if type(one) is not Foreign) or found
        return ()

    def _submodule(self, module: Module, name: str) -> Values:
        path = module.rules.submodule(self.files, module.path, name)
        return () if path is None else (Module(path, module.rules),)

    def _outside(self, holder: Outside, name: str) -> Values:
        rules = holder.rules
        if name in rules.default_exports and not holder.is_instance:
            return (Foreign(holder.name, (holder,)),)
        separator = (holder.is_instance and rules.member_separator) or rules.separator
        full_name = f"{holder.name}{separator}{name}" if holder.name else name
        if holder.is_instance:  # its fields may hold anything, even our own objects
            return (Foreign(full_name),)
        stubs = self.in_prelude(rules, name) if holder.name in rules.stubbed else ()
        return (Foreign(full_name, stubs or (Outside(full_name, rules),)),)

    def _added_to_library(self, holder: Outside, name: str, role: int) -> Values:
        found: Values = ()
        for extension in self.remembered(self._library_extensions, holder.name, holder.rules):
            found += self._bound(extension.unit, extension.scope, name, role)
            for base in () if found else extension.unit.scopes[extension.scope].bases:
                for ours in self.instances(self.evaluate(extension.unit, base)):
                    found += self.member(ours, name, role) if _is_ours(ours) else ()
        return _best(found)

    def _library_extensions(self, full_name: str, rules: LinkRules) -> tuple[Namespace, ...]:
        name, subject = full_name.rpartition(rules.separator)[2], Outside(full_name, rules, is_instance=True)
        return tuple(
            Namespace(unit, index)
            for unit in self.files.offering(extension_offer(rules, name))
            for index in self.remembered(_extension_scopes, unit).get(name, ())
            if subject in self.evaluate_scope(unit, index) and not self._only_conforms(unit, index)
        )

    def _only_conforms(self, unit: Unit, extension: int) -> bool:
        """Whether it implements a library's interface. On a library's type, that is one of many."""
        bases = unit.scopes[extension].bases
        return bool(bases) and not any(_is_ours(one) for base in bases for one in self.evaluate(unit, base))

    def in_prelude(self, rules: LinkRules, name: str, role: int = ANY) -> Values:
        prelude = prelude_of(rules)
        return self._bound(prelude, 0, name, role) if prelude else ()

    # Scopes

    def _in_scopes(self, unit: Unit, start: int, name: str, role: int) -> Values:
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
        return (Foreign(name, (Outside(name, rules),), name not in rules.builtins),)

    def extension_methods(self, unit: Unit, member: links.Member) -> Values:
        if member.scope < 0:
            return ()
        found = self.remembered(self._in_scopes, unit, member.scope, "." + member.name, member.role)
        return tuple(filter(_is_indexed, found))

    def evaluate_scope(self, unit: Unit, number: int) -> Values:
        """An instance of the class that a scope is or extends."""
        scope = unit.scopes[number]
        if scope.kind == EXTENSION:
            return self.instances(self.evaluate(unit, scope.subject))
        return (Object(unit, number),)

    def _in_scope(self, unit: Unit, number: int, name: str, role: int) -> Values:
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
        return _best(found)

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

    def _in_parts(self, unit: Unit, number: int, name: str, role: int) -> Values:
        """In a scope, and in the other parts of the space that it shares."""
        found = self._bound(unit, number, name, role)
        shares = unit.scopes[number].shares
        if shares is None or not unit.path:
            return found
        if unit.rules.includes:
            return self._seen_in_space(unit, shares, name, role)
        is_final = not unit.rules.overloads and not all(_has(d, PROTOTYPE) for d in found)
        if is_final or any(_has(d, PRIVATE) and not _has(d, PROTOTYPE) for d in found):
            return found
        return _best(found + self._in_space(unit.rules, unit.rules.space(unit.path, shares), name, role))

    def _in_space(self, rules: LinkRules, space: str, name: str, role: int) -> Values:
        found: Values = self.remembered(self._search_space, rules, space, name, role)
        return found

    def _seen_in_space(self, unit: Unit, space: str, name: str, role: int) -> Values:
        if not unit.rules.includes:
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
        self, rules: LinkRules, space: str, name: str, role: int, viewer: Unit | None = None
    ) -> Values:
        found: list[Value] = []
        for unit, number in self._parts(rules, space, name, viewer):
            found += self._bound(unit, number, name, role, hidden=PRIVATE)
            if len(found) > MAX_DECLARATIONS:
                break
        inner = f"{space}.{name}" if space else name
        if not found and role & links.TYPE and self.files.is_offered(space_offer(rules, inner)):
            return (Shared(inner, rules),)
        return _best(found)

    def _parts(
        self, rules: LinkRules, space: str, name: str, viewer: Unit | None = None
    ) -> Iterable[tuple[Unit, int]]:
        among = self.included(viewer) if viewer else None
        for unit in self.files.offering(member_offer(rules, space, name), among):
            for number in self.remembered(_shared_scopes, unit).get(rules.folded(space), ()):
                yield unit, number

    def _bound(self, unit: Unit, number: int, name: str, role: int, hidden: int = 0) -> Values:
        """What one scope itself binds the name to, with imports followed."""
        if unit.rules.ignores_case and role != links.VALUE:
            name = name.lower()
        bindings = unit.scopes[number].bindings.get(name)
        if not bindings:
            return ()
        found: list[Value] = []
        for binding in bindings[:MAX_DECLARATIONS]:
            if binding.role & role and not binding.flags & hidden:
                if binding.flags & ALIAS:
                    found += self.find(unit, binding.value, role)
                else:
                    found.append(Declaration(unit, number, name, binding))
        return _best(found)

    # Classes

    def _of_instance(self, holder: Scoped, name: str, role: int) -> Values:
        unit, rules = holder.unit, holder.unit.rules
        lineage: Values = self.remembered(self._lineage, unit, holder.scope)
        found: Values = ()
        for ancestor in lineage[isinstance(holder, Inherited) :]:
            if isinstance(ancestor, Scoped) and (own := self._own_members(ancestor, name, role)):
                found += substitute(own, ancestor.arguments) if ancestor.arguments else own
                is_open = rules.overloads and role == links.FUNCTION
                if not is_open and not all(_has(declaration, ASSIGNED) for declaration in own):
                    break
        if found:
            found = self._received(_best(found), holder)
            if rules.traits and not unit.path and type(found[0]) is Declaration and not found[0].unit.path:
                # It is named after the receiver, whichever of the prelude's traits declares it.
                return (Foreign(f"{unit.scopes[holder.scope].name}{rules.separator}{name}", found),)
            return found
        if rules.forwarding and name != rules.forwarding and self.member(holder, rules.forwarding):
            for target in self.call_method(holder, rules.forwarding):
                found += self.member(target, name, role)
            return found
        if name == rules.forwarding:
            return ()
        for ancestor in lineage[:1] if rules.traits else lineage:
            if isinstance(ancestor, Outside):
                return self._outside(ancestor, name)
            if isinstance(ancestor, Variable | Module) and (found := self.member(ancestor, name, role)):
                break
            if isinstance(ancestor, Scoped) and not ancestor.unit.path:
                return (Foreign(f"{ancestor.unit.scopes[ancestor.scope].name}{rules.separator}{name}"),)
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

    def _own_members(self, owner: Scoped, name: str, role: int) -> Values:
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
        units += self.files.offering(extension_offer(unit.rules, name))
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
            space = unit.rules.space(unit.path, scope.shares)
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


def _is_indexed(found: Value) -> bool:
    return not isinstance(found, Foreign | Outside)


def _is_ours(value: Value) -> bool:
    return isinstance(value, Scoped) and bool(value.unit.path)


def _needs_including(unit: Unit, member: links.Member) -> bool:
    """A member of a `Space` itself is found in all files, which is how a prototype reaches a definition."""
    return unit.rules.includes and type(unit.expressions[member.of]) is not links.Space


def _has(found: Value, flag: int) -> bool:
    return isinstance(found, Declaration) and bool(found.binding.flags & flag)


def _best(found: Iterable[Value]) -> Values:
    """Definitions rather than prototypes, and a declared type rather than what is assigned."""
    found = tuple(found)
    if len(found) < 2:
        return found
    found = tuple(dict.fromkeys(found))
    found = tuple(d for d in found if not _has(d, PROTOTYPE)) or found
    return (tuple(d for d in found if _has(d, DECLARED)) or found)[:MAX_DECLARATIONS]


def _shared_scopes(unit: Unit) -> dict[str, list[int]]:
    spaces: dict[str, list[int]] = {}
    for number, scope in enumerate(unit.scopes):
        if scope.shares is not None:
            spaces.setdefault(unit.rules.folded(unit.rules.space(unit.path, scope.shares)), []).append(number)
    return spaces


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
