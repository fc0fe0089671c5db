"""Resolves a request's symbol across the repositories in scope and the dependencies that they have added."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from codewhere.graph.queries import subjects
from codewhere.graph.queries.exported import ExternalDefinition, find_exported
from codewhere.graph.queries.foreign_requests import foreign_requests
from codewhere.graph.queries.labels import kind_of
from codewhere.graph.queries.routes import handled_by
from codewhere.graph.queries.source import CheckoutGraph, GraphSource
from codewhere.graph.queries.subjects import Subject
from codewhere.graph.queries.symbols import FileFinder, SymbolMatch, find_symbol
from codewhere.graph.schema import KEY_BITS
from codewhere.packages.exports import Export

_USING_LANGUAGES = f"""SELECT language FROM external_edges CROSS JOIN files ON id = source >> {KEY_BITS}
WHERE name = ? AND full_name = ? GROUP BY language ORDER BY min(path)"""


class Library(NamedTuple):
    """Code that a repository can import: another repository in scope, or a dependency that it has added."""

    root: str
    exports: list[Export]
    open: Callable[[], CheckoutGraph]  # It is called only once a name leads into the library.
    is_plugin: bool = False  # A plugin shares names such as hooks with the repository, without importing it.


class Target(NamedTuple):
    """One meaning of a symbol, with all that is needed to collect its uses."""

    match: SymbolMatch
    label: str  # A framework may give an external name a kind, such as "hook".
    definition: ExternalDefinition | None  # An external name is defined here, if that is known.
    subjects: dict[GraphSource, list[Subject]]  # Each graph that may use it knows it under these names.


class SymbolResolver:
    """It lasts for one request."""

    def __init__(
        self,
        sources: Sequence[GraphSource],
        find_files: FileFinder,
        libraries_of: Callable[[GraphSource], list[Library]],
    ) -> None:
        self.sources = sources
        self._find_files = find_files
        self._find_libraries = libraries_of
        self._known_libraries: dict[GraphSource, list[Library]] = {}

    def matches(self, symbol: str) -> list[SymbolMatch]:
        """What the symbol means in the repositories in scope."""
        return find_symbol(self.sources, symbol, self._find_files)

    def targets(self, symbol: str) -> list[Target]:
        """As `matches`, with frameworks' names first, and failing all else with what libraries define."""
        labelled, found = self._labelled(symbol), self.matches(symbol)
        others = [each for each in found if each.subject.nodes or (each.subject.is_external and not labelled)]
        users = list(dict.fromkeys([*self.sources, *(each.source for each in labelled)]))
        matches = [*labelled, *others] or found or self._in_libraries(symbol)
        return [self._target(match, users) for match in matches]

    def definition(self, user: GraphSource, full_name: str, language: str) -> ExternalDefinition | None:
        """Finds an external name that `user` imports. It tries the longest module names first."""
        covering = [
            (export, library)
            for library in self._libraries_of(user)
            for export in library.exports
            if export.covers(full_name, language)
        ]
        covering.sort(key=lambda pair: -len(pair[0].module))
        found = (find_exported(library.open(), export, full_name) for export, library in covering)
        return next(filter(None, found), None)

    def _target(self, match: SymbolMatch, users: list[GraphSource]) -> Target:
        source, subject = match
        label = kind_of(source.reader, subject.name) if subject.is_external else ""
        definition = self._definition_of(source, subject) if subject.is_external and not label else None
        names = {user: [subject] if user is source else self._imports(user, match) for user in users}
        for user, request in self._requests(match):
            names.setdefault(user, []).append(request)
        return Target(match, label, definition, names)

    def _requests(self, match: SymbolMatch) -> Iterator[tuple[GraphSource, Subject]]:
        """Who requests a route uses its handler too, from any repository in scope."""
        source, nodes = match.source, match.subject.nodes
        handled = handled_by(source.reader, nodes) if nodes else []
        yield from ((source, Subject(route.name, (route,))) for route in handled)
        if routes := [*handled, *(node for node in nodes if node.kind == "route")]:
            for user in self.sources:
                for name, server, route, is_certain in foreign_requests(user, self.sources):
                    if server is source and route in routes:
                        yield user, Subject(name, is_external=True, is_guess=not is_certain)

    def _definition_of(self, user: GraphSource, external: Subject) -> ExternalDefinition | None:
        names = subjects.external_parts(external.name)[-1], external.name
        languages = user.reader.execute(_USING_LANGUAGES, names).fetchall()
        return next(filter(None, (self.definition(user, external.name, each) for (each,) in languages)), None)

    def _libraries_of(self, user: GraphSource) -> list[Library]:
        if user not in self._known_libraries:
            self._known_libraries[user] = self._find_libraries(user)
        return self._known_libraries[user]

    def _libraries(self) -> Iterator[Library]:
        return (library for user in self.sources for library in self._libraries_of(user))

    def _in_libraries(self, symbol: str) -> list[SymbolMatch]:
        opened = dict.fromkeys(library.open() for library in self._libraries())
        others = [source for source in opened if source not in self.sources]
        return [match for match in find_symbol(others, symbol, self._find_files) if match.subject.nodes]

    def _labelled(self, name: str) -> list[SymbolMatch]:
        """Finds a name that a framework knows by a string, in each repository and plugin that uses it."""
        plugins = (library.open() for library in self._libraries() if library.is_plugin)
        users = (each for each in dict.fromkeys([*self.sources, *plugins]) if kind_of(each.reader, name))
        return [SymbolMatch(user, Subject(name, is_external=True)) for user in users]

    def _imports(self, user: GraphSource, match: SymbolMatch) -> list[Subject]:
        """Finds the names under which `user` reaches something that another graph defines."""
        if not (match.subject.nodes and match.source.snapshot):
            return []
        node, root = match.subject.nodes[0], match.source.snapshot.root
        exports = (
            each for library in self._libraries_of(user) if library.root == root for each in library.exports
        )
        # A default export is imported under the module's name alone.
        modules = (Subject(export.module, is_external=True) for export in exports if export.module)
        names = [
            name
            for name in dict.fromkeys([*subjects.external(user.reader, node.name), *modules])
            if (found := self._definition_of(user, name)) and found.is_form_of(match)
        ]
        if node.is_member and match.source not in self.sources:
            names += subjects.undefined(user.reader, node.name)
        return names
