"""From an expression to the declarations that it names."""

from codewhere.graph.classes import ClassLookup
from codewhere.graph.values import (
    MAX_DECLARATIONS,
    Declaration,
    Foreign,
    Inherited,
    Module,
    Namespace,
    Object,
    Outside,
    Shared,
    Type,
    Unit,
    Value,
    Values,
    Variable,
    distinct,
    is_indexed,
    substitute,
)
from codewhere.syntax import links
from codewhere.syntax.links import ANY


class Lookup(ClassLookup):
    def find(self, unit: Unit, number: int, role: links.Roles = ANY) -> Values:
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
            found = tuple(filter(is_indexed, self.find(unit, expression.of, role)))
        else:
            found = self.evaluate(unit, number)
        return found

    def _find_among(self, unit: Unit, choice: links.First | links.Either, role: links.Roles) -> Values:
        found: Values = ()
        for item in choice.items:
            found += self.find(unit, item, role)
            if found and type(choice) is links.First:
                break
        return distinct(found)

    def _find_member(self, unit: Unit, member: links.Member, role: links.Roles) -> Values:
        found: Values = ()
        for holder in self.evaluate(unit, member.of):
            # A package that imports from itself means its submodule, not the name that it is binding.
            inner: Values = ()
            if type(holder) is Module and holder.path == unit.path:
                inner = self._submodule(holder, member.name)
            elif type(holder) is Shared and _needs_including(unit, member):
                seen = self._seen_in_space(unit, holder.name, member.name, role)
                library = Outside(holder.name.replace(".", unit.rules.library.separator), unit.rules)
                inner = seen or self._outside(library, member.name)
            found += inner or self.member(holder, member.name, role)
        return tuple(dict.fromkeys(found))[:MAX_DECLARATIONS] if len(found) > 1 else found

    def member(self, holder: Value, name: str, role: links.Roles = ANY) -> Values:
        found: Values = self.remembered(self._member, holder, name, role)
        return found

    def _member(self, holder: Value, name: str, role: links.Roles) -> Values:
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
                if rules.modules.closed_spaces:
                    return known
                return known or self._outside(
                    Outside(space.replace(".", rules.library.separator), rules), name
                )
            case Outside():
                added = self._added_to_library(holder, name, role) if holder.rules.library.extensible else ()
                return added or self._outside(holder, name)
            case Variable():
                found = tuple(one for bound in self.bounds(holder) for one in self.member(bound, name, role))
                return tuple(one for one in found if type(one) is not Foreign) or found
        return ()

    def _submodule(self, module: Module, name: str) -> Values:
        path = module.rules.modules.submodule(self.files, module.path, name)
        return () if path is None else (Module(path, module.rules),)

    def held(self, found: Values) -> Values:
        """The values of what a lookup found."""
        values: Values = ()
        for one in found:
            if type(one) is Declaration:
                own = self.evaluate(one.unit, one.binding.value)
                values += substitute(own, one.arguments) if one.arguments else own
            elif type(one) is Foreign:
                values += self.held(one.values)
            else:
                values += (one,)
        return distinct(values)

    def bounds(self, value: Value) -> Values:
        """What is known of a type parameter's values. Other values are themselves."""
        if not isinstance(value, Variable):
            return (value,)
        parameter = value.unit.expressions[value.expression]
        assert isinstance(parameter, links.TypeParameter)
        return self.instances(self.evaluate(value.unit, parameter.of))


def _needs_including(unit: Unit, member: links.Member) -> bool:
    """A member of a `Space` itself is found in all files, which is how a prototype reaches a definition."""
    return unit.rules.modules.includes and type(unit.expressions[member.of]) is not links.Space
