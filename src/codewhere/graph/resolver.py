"""One file's references to its edges. The result depends on the project alone, never on the order."""

import weakref
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import astuple

from codewhere.graph.conformance import satisfied_interfaces
from codewhere.graph.evaluation import Evaluator
from codewhere.graph.memo import TooDeep
from codewhere.graph.project import Project, RecordedFiles
from codewhere.graph.values import (
    Declaration,
    Foreign,
    Function,
    Module,
    Object,
    Outside,
    Scoped,
    Shared,
    Type,
    Unit,
    Value,
    Values,
)
from codewhere.syntax import links
from codewhere.syntax.links import CALLS, EXTENDS, IMPLEMENTS, IMPORTS, QUALIFIES, REFERENCES

# Beyond either of these, everything that was loaded and remembered is dropped.
MAX_LOADED_BYTES = 5_000_000
MAX_REMEMBERED = 90_000

Target = tuple[str, int]  # a path, and a symbol's key or 0 for the file


@dataclass(slots=True)
class Resolution:
    """Symbols of the file itself are given by their keys, and edges begin with source, line and kind."""

    # ..., the target, whether that is certain, and whether an override may run in its place
    edges: set[tuple[int, int, int, Target, bool, bool]] = field(default_factory=set)
    external: set[tuple[int, int, int, str]] = field(default_factory=set)
    # Source, line, name, and whether there is a receiver, for calls whose target is not known.
    open_calls: set[tuple[int, int, str, bool]] = field(default_factory=set)
    hierarchy: set[tuple[Target, Target]] = field(default_factory=set)  # subtype and supertype
    owners: dict[int, Target] = field(default_factory=dict)  # of members declared outside their type
    lookups: set[str] = field(default_factory=set)


class _Meaning(NamedTuple):
    """What a call adds to a `Resolution`, wherever in the file it stands."""

    edges: list[tuple[Target, bool, bool]]
    external: list[str]
    open_name: str | None
    has_receiver: bool


class Resolver:
    def __init__(self, project: Project) -> None:
        self._files = RecordedFiles(project)
        self._evaluator = Evaluator(self._files)
        weakref.finalize(self, self._files.forget)  # the memo and the evaluator refer to each other

    def resolve(self, path: str) -> Resolution:
        if self._files.loaded_bytes > MAX_LOADED_BYTES or len(self._files.memo) > MAX_REMEMBERED:
            self._files.forget()
        resolution = Resolution()
        if unit := self._files.unit(path):
            _FileResolver(self._evaluator, unit, resolution).run()
        resolution.lookups = self._files.memo.finish_file()
        return resolution


class _FileResolver:
    def __init__(self, evaluator: Evaluator, unit: Unit, resolution: Resolution) -> None:
        self.evaluator = evaluator
        self.unit = unit
        self.resolution = resolution
        self.subjects: dict[int, Target] = {}  # the type that an extension's symbol stands for
        self._meanings: dict[object, _Meaning] = {}

    def run(self) -> None:
        for number, scope in enumerate(self.unit.scopes):
            if scope.kind == links.EXTENSION:
                self._adopt(number)
        named: dict[int, Values] = {}
        for reference in self.unit.references:
            kind, number, line, source = astuple(reference)
            if kind == CALLS:
                self._call(number, line, source)
                continue
            try:
                found = named.get(number)
                if found is None:
                    found = named[number] = self.evaluator.find(self.unit, number)
                if kind == IMPLEMENTS and type(own := self.unit.expressions[number]) is links.Definition:
                    found = tuple(satisfied_interfaces(self.evaluator, self.unit, own.scope))
                if kind in (IMPORTS, links.IMPORTS_NAME):
                    self._import(kind, found, line, source)
                elif kind in (EXTENDS, IMPLEMENTS):
                    self._inherit(kind, found, line, source)
                else:
                    self._use(kind, found, line, source)
            except TooDeep:
                continue

    def _adopt(self, number: int) -> None:
        scope = self.unit.scopes[number]
        try:
            subjects = _targets_of(self.evaluator.evaluate_scope(self.unit, number), Object)
        except TooDeep:
            return
        for subject in subjects[:1]:
            members = [binding.symbol for bound in scope.bindings.values() for binding in bound]
            self.resolution.owners.update((key, subject) for key in members if key)
            self.subjects[scope.symbol] = subject

    def _call(self, number: int, line: int, source: int) -> None:
        call, resolution = self.unit.expressions[number], self.resolution
        assert type(call) is links.Call
        # Without overloads only the count of arguments matters, so most calls repeat an earlier one.
        key = number if self.unit.rules.overloads else (call.of, len(call.items), call.spread)
        meaning = self._meanings.get(key)
        if meaning is None:
            meaning = self._meanings[key] = self._meaning(call)
        edges, external, open_name, has_receiver = meaning
        for target, certain, dispatched in edges:
            resolution.edges.add((source, line, CALLS, target, certain, dispatched))
        for name in external:
            resolution.external.add((source, line, CALLS, name))
        if open_name is not None:
            resolution.open_calls.add((source, line, open_name, has_receiver))

    def _meaning(self, call: links.Call) -> _Meaning:
        unit = self.unit
        callee = unit.expressions[call.of]
        if type(callee) is links.Apply:
            callee = unit.expressions[callee.of]
        has_receiver = type(callee) is links.Member
        targets: dict[Target, None] = {}
        external: list[str] = []
        is_open, is_shimmed = True, False
        try:
            callees = self.evaluator.callees(unit, call)
            for one in callees:
                if type(one) is Declaration and one.binding.symbol:
                    targets.update(dict.fromkeys(self._defined(one)))
                    if one.binding.flags & links.SHIM and one.unit is not unit:
                        external.append(one.name)
                        is_shimmed = True
                elif name := _external_name(one):
                    external.append(name)
                    is_abstract = (
                        name.rpartition(unit.rules.library.separator)[0] in unit.rules.library.interfaces
                    )
                    is_open = is_open and (is_abstract or (type(one) is Foreign and one.undeclared))
                else:  # a parameter or a field: what it holds is called
                    targets.update(dict.fromkeys(_targets_of(self.evaluator.held((one,)), Function, Type)))
                    is_open = is_open and has_receiver
        except TooDeep:
            targets.clear()
        if not targets:
            open_name = callee.name if is_open and isinstance(callee, (links.Name, links.Member)) else None
            return _Meaning([], external, open_name, has_receiver)
        is_super = type(callee) is links.Member and type(unit.expressions[callee.of]) is links.Super
        dispatched = not is_super and (has_receiver or unit.rules.bare_members == "methods")
        # Among overloads or definitions that cannot be told apart, only one is really called.
        certain = len(targets) == 1 or not unit.rules.overloads or _are_variants(callees)
        sure = self._in_usual_build(targets) if certain and not is_shimmed else ()
        return _Meaning([(one, one in sure, dispatched) for one in targets], external, None, has_receiver)

    def _defined(self, found: Declaration) -> list[Target]:
        """Where a prototype's definitions are, or else the declaration itself."""
        definitions = found.binding.definition and self.evaluator.find(found.unit, found.binding.definition)
        if not definitions:
            return [(found.unit.path, found.binding.symbol)]
        rivals = [one for one in definitions if type(one) is Declaration]
        if len(rivals) > 1:  # those in sight, or else those that know of the prototype
            included = self.evaluator.included
            rivals = (
                [one for one in rivals if one.unit.path in included(self.unit)]
                or [one for one in rivals if found.unit.path in included(one.unit)]
                or rivals
            )
        return [(one.unit.path, one.binding.symbol) for one in rivals]

    def _in_usual_build(self, targets: Collection[Target]) -> Collection[Target]:
        is_usual = self.unit.rules.modules.in_usual_build
        if not is_usual or len(targets) == 1:
            return targets
        usual = [target for target in targets if self.evaluator.files.cached(is_usual, target[0])]
        return usual if len(usual) == 1 else ()

    def _use(self, kind: int, found: Values, line: int, source: int) -> None:
        for one in found:
            if type(one) is Foreign:
                is_imported = (
                    one.values and not one.undeclared and one.name not in self.unit.rules.library.builtins
                )
                if kind != QUALIFIES and is_imported:
                    self.resolution.external.add((source, line, REFERENCES, one.name))
            elif type(one) is Declaration and one.binding.definition:
                targets = self._defined(one)
                self.resolution.edges.update(
                    (source, line, REFERENCES, target, len(targets) == 1, False)
                    for target in targets
                    if target != (self.unit.path, source)
                )
            elif (target := _declared_target(one)) and target != (self.unit.path, source):
                self.resolution.edges.add((source, line, REFERENCES, target, True, False))

    def _import(self, kind: int, found: Values, line: int, source: int) -> None:
        for one in found:
            target = (one.path, 0) if isinstance(one, Module) else _declared_target(one)
            if target and target[0] != self.unit.path and self.evaluator.files.exists(target[0]):
                self.resolution.edges.add((source, line, IMPORTS, target, True, False))
            elif kind == IMPORTS and isinstance(one, Foreign | Outside):
                self.resolution.external.add((source, line, IMPORTS, one.name))
            elif isinstance(one, Shared):
                for path in self.evaluator.files.paths_in(one.rules, one.name):
                    self.resolution.edges.add((source, line, IMPORTS, (path, 0), True, False))

    def _inherit(self, kind: int, found: Values, line: int, source: int) -> None:
        subtype = self.subjects.get(source, (self.unit.path, source))
        for one in found:
            targets = _targets_of(self.evaluator.held((one,)), Type, Object)
            if not targets and (name := _external_name(one)):
                self.resolution.external.add((source, line, kind, name))
            for target in targets or filter(None, [_declared_target(one)]):
                if target != subtype:
                    self.resolution.edges.add((source, line, kind, target, True, False))
                    self.resolution.hierarchy.add((subtype, target))


def _are_variants(found: Values) -> bool:
    units = {
        one.unit if type(one) is Declaration and one.binding.flags & links.VARIANT else None for one in found
    }
    return len(units) == 1 and None not in units


def _targets_of(values: Values, *kinds: type[Scoped]) -> list[Target]:
    return [
        (value.unit.path, symbol)
        for value in values
        if isinstance(value, kinds) and (symbol := value.unit.scopes[value.scope].symbol)
    ]


def _declared_target(found: Value) -> Target | None:
    if type(found) is Declaration and found.binding.symbol:
        return found.unit.path, found.binding.symbol
    return next(iter(_targets_of((found,), Function, Type)), None)


def _external_name(found: Value) -> str:
    if isinstance(found, Foreign | Outside):
        return found.name
    if isinstance(found, Declaration) and not found.unit.path:
        value = found.unit.expressions[found.binding.value]
        if type(value) is links.Definition and "." in (own := found.unit.scopes[value.scope].name):
            return own  # the prelude gives the class its full name
        owner = found.unit.scopes[found.scope].name
        return f"{owner}{found.unit.rules.library.separator}{found.name}" if owner else found.name
    return ""
