"""Things that a framework hands to a function because one of its parameters has their name."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from codewhere.frameworks.call_reader import CallReader
from codewhere.frameworks.calls import Value
from codewhere.syntax import links
from codewhere.syntax.facts import Symbol
from codewhere.syntax.links import ALIAS, CLASS, QUALIFIES, UNKNOWN, Binding


class Injector:
    """It binds names such as "fixture app", which no code can spell, for the resolver to find."""

    def __init__(self, reader: CallReader, kind: str, key_of: Callable[[Symbol], int]) -> None:
        self._reader, self._extractor = reader, reader.extractor
        self._kind, self._key_of = kind, key_of

    def provide(self, name: str, symbol: Symbol) -> None:
        """Offers a function under a name, in its class or its module."""
        self._extractor.bind(
            f"{self._kind} {name}", Binding(UNKNOWN, self._key_of(symbol)), self._class(symbol)
        )

    def provide_imports(self) -> None:
        """Offers whatever the file imports by name, if its own module offers it."""
        extractor = self._extractor
        for name, bindings in list(extractor.scopes[0].bindings.items()):
            imported = extractor.expressions[bindings[-1].value]
            if bindings[-1].flags & ALIAS and isinstance(imported, links.Member):
                offered = extractor.add(links.Member(imported.of, f"{self._kind} {imported.name}"))
                extractor.alias(f"{self._kind} {name}", offered, scope=0)

    def parameters(self, function: Symbol) -> Iterator[Value]:
        """Yields the names of the parameters that have no default."""
        names = self._reader.syntax.names
        root = self._reader.parsed.tree.root_node
        node = root.descendant_for_byte_range(*self._spans[id(function)])
        listed = node and node.child_by_field_name("parameters")
        for parameter in listed.named_children if listed else ():
            name = next(iter(parameter.named_children), parameter)
            if name.type in names and not parameter.child_by_field_name("value"):
                yield Value(self._reader, name)

    def request(
        self, name: str, at: Value, user: Symbol | None, modules: Sequence[str], *, outer: bool = False
    ) -> None:
        """Records a use of what the user's class offers, or else its module, or else the first of `modules`.

        With `outer`, the user's own class or module is passed over.
        """
        add, name = self._extractor.add, f"{self._kind} {name}"
        places = [add(links.Name(0, name))]
        if user and (scope := self._class(user)):
            places.insert(0, add(links.Member(self._extractor.instance_of(scope), name)))
        places += [add(links.Member(add(links.Import(module)), name)) for module in modules]
        if found := tuple(add(links.Indexed(place)) for place in places[outer:]):
            self._reader.enter_scope(at.node)
            self._extractor.refer(QUALIFIES, add(links.First(found)), at.node)

    def _class(self, symbol: Symbol) -> int:
        """Gives the scope of the class that has the symbol, or else that of the module."""
        symbols = self._reader.parsed.symbols
        return self._classes.get(self._key_of(symbols[symbol.parent]), 0) if symbol.parent >= 0 else 0

    @cached_property
    def _classes(self) -> dict[int, int]:
        return {scope.symbol: at for at, scope in enumerate(self._extractor.scopes) if scope.kind == CLASS}

    @cached_property
    def _spans(self) -> dict[int, tuple[int, int]]:
        parsed = self._reader.parsed
        return dict(zip(map(id, parsed.symbols), parsed.spans, strict=True))
