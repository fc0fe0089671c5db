"""Follows external edges into added dependencies and into the other repositories in scope."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING

from msgspec.structs import replace

from codewhere.engine.graph import naming
from codewhere.engine.graph.naming import SymbolMatch
from codewhere.engine.packages.locating import ExternalDefinition, covers, locate
from codewhere.engine.replies.graph import DefinitionSummary, Dependency
from codewhere.frameworks.registry import plugin_types
from codewhere.graph.queries import labels, subjects
from codewhere.graph.queries.subjects import Subject
from codewhere.graph.schema import KEY_BITS
from codewhere.lazy import Lazy
from codewhere.packages import exports
from codewhere.packages.exports import Export
from codewhere.packages.package import Package
from codewhere.workspace.answer import AnyAnswer
from codewhere.workspace.graphs import Graphs, GraphSource
from codewhere.workspace.repository import Repository, with_rebuild
from codewhere.workspace.sources import current_view

if TYPE_CHECKING:
    from codewhere.engine.packages.libraries import Libraries

_USERS = f"""SELECT path, language, line FROM external_edges CROSS JOIN files ON id = source >> {KEY_BITS}
WHERE name = ? AND full_name = ? ORDER BY path, line"""


class CrossRepositoryResolver(ExitStack):
    """For one request. A dependency's graph is opened only once a name leads into it."""

    def __init__(self, graphs: Graphs, libraries: "Lazy[Libraries]", sources: list[GraphSource]) -> None:
        super().__init__()
        self._workspace, self._graphs, self._libraries, self._sources = (
            graphs.workspace,
            graphs,
            libraries,
            sources,
        )
        self._deadline = self._workspace.deadline()
        self._opened = {source.repository: source for source in sources if source.view}
        self._packages: dict[GraphSource, list[Package]] = {}
        self._offers: dict[GraphSource, list[tuple[Export, Repository]]] = {}

    def definition(self, user: GraphSource, full_name: str, language: str) -> ExternalDefinition | None:
        for export, repository in self._offered_to(user):
            if covers(export, full_name, language) and (
                found := locate(self._open(repository), export, full_name)
            ):
                return found
        return None

    def followed(self, user: GraphSource, row: Dependency) -> Dependency:
        """The row, with the place and the signature of its external target if those can be found."""
        entry = user.reader.file(row.path)
        is_wanted = row.is_external and row.relationship_type != "IMPORTS"
        if entry and is_wanted and (found := self.definition(user, row.target, entry.language)):
            row.library, row.signature = found.source.name, found.signature
            row.target_path, row.target_line = found.node.path, found.node.line
            row.target_file = os.path.join(found.source.snapshot.base, *found.node.path.split("/"))
            row.reason = naming.REASONS.get(found.basis, "")
        return row

    def of_external(self, user: GraphSource, subject: Subject) -> ExternalDefinition | None:
        languages = dict.fromkeys(language for _, language, _ in _users(user, subject.name))
        return next(filter(None, (self.definition(user, subject.name, each) for each in languages)), None)

    def meanings(self, symbol: str) -> list[SymbolMatch]:
        """As `naming.meanings`, with labelled names, and else with what added dependencies define."""
        found, labelled = naming.meanings(self._sources, symbol), self._labelled(symbol)
        others = [each for each in found if each.subject.nodes or (each.subject.is_external and not labelled)]
        return [*labelled, *others] or found or self._in_dependencies(symbol)

    def described(self, meaning: SymbolMatch) -> DefinitionSummary:
        if meaning.subject.is_external and (
            kind := labels.kind_of(meaning.source.reader, meaning.subject.name)
        ):
            return replace(meaning.definition(), type=kind)
        if meaning.subject.is_external and (found := self.of_external(*meaning)):
            node, library = found.node, found.source.name
            return replace(meaning.definition(), repo_name=library, path=node.path, line=node.line)
        return meaning.definition()

    def _in_dependencies(self, symbol: str) -> list[SymbolMatch]:
        added = (package for user in self._sources for package in self._added_by(user))
        repositories = [self._libraries().repository(package) for package in added]
        opened = [self._open(repository) for repository in dict.fromkeys(repositories)]
        return [meaning for meaning in naming.meanings(opened, symbol) if meaning.subject.nodes]

    def imports(self, user: GraphSource, meaning: SymbolMatch) -> Iterator[Subject]:
        """The names under which `user` reaches something that is defined elsewhere."""
        if meaning.source is user or not (meaning.subject.nodes and meaning.source.view):
            return
        node = meaning.subject.nodes[0]
        names = subjects.external(user.reader, node.name)
        # A script's default export is imported under the module's name alone.
        modules = (
            export.module for export, owner in self._offered_to(user) if owner is meaning.source.repository
        )
        names += [Subject(module, is_external=True) for module in modules if module]
        for subject in dict.fromkeys(names):
            found = self.of_external(user, subject)
            if found and found.is_form_of(meaning):
                yield subject
        if node.is_member and meaning.source not in self._sources:
            yield from subjects.undefined(user.reader, node.name)

    def _labelled(self, name: str) -> list[SymbolMatch]:
        """Finds a name that a framework knows by a string, in each project and added plugin that uses it."""
        sources = list(self._sources)
        for user in self._sources:
            for package in self._added_by(user):
                is_apart = package.type in plugin_types() and not self._is_among_files(user, package)
                if is_apart and (source := self._open(self._libraries().repository(package))) not in sources:
                    sources.append(source)
        return [
            SymbolMatch(source, Subject(name, is_external=True))
            for source in sources
            if labels.kind_of(source.reader, name)
        ]

    def _is_among_files(self, user: GraphSource, package: Package) -> bool:
        return bool(self._libraries().place_in(user.snapshot.root, package))

    def _added_by(self, user: GraphSource) -> list[Package]:
        if not user.view:
            return []
        if user not in self._packages:
            project = user.snapshot.root
            additions = self._workspace.registry.dependencies.of(project)
            self._packages[user] = self._libraries().current(project, additions) if additions else []
        return self._packages[user]

    def _offered_to(self, user: GraphSource) -> list[tuple[Export, Repository]]:
        """The longest module name first, and a repository in scope before an installed copy of it."""
        if user not in self._offers:
            others = (source for source in self._sources if source is not user and source.view)
            offers = [(export, source.repository) for source in others for export in self._exports_of(source)]
            for package in self._added_by(user):
                repository = self._libraries().repository(package)
                offers += [(export, repository) for export in exports.of_package(package)]
            self._offers[user] = sorted(offers, key=lambda offer: -len(offer[0].module))
        return self._offers[user]

    def _exports_of(self, source: GraphSource) -> list[Export]:
        memory = self._graphs.memory(source.snapshot, "exports")
        if not memory:
            paths = (entry.path for entry in source.snapshot.entries())
            memory["all"] = exports.of_repository(source.snapshot.root, paths)
        found: list[Export] = memory["all"]
        return found

    def _open(self, repository: Repository) -> GraphSource:
        def opened() -> GraphSource:
            view = current_view(self._workspace, repository, self._deadline)
            return self._graphs.open(view, self, self._deadline)

        if repository not in self._opened:
            self._opened[repository] = with_rebuild([repository], opened)
        return self._opened[repository]


def answer_across(
    graphs: Graphs,
    libraries: "Lazy[Libraries]",
    repo_name: str | None,
    read: Callable[[list[GraphSource], CrossRepositoryResolver], AnyAnswer],
    blank: AnyAnswer,
) -> AnyAnswer:
    """As `Graphs.answer`, for a reader that also looks beyond each repository."""

    def read_across(sources: list[GraphSource]) -> AnyAnswer:
        with closing(CrossRepositoryResolver(graphs, libraries, sources)) as crossing:
            return read(sources, crossing)

    return graphs.answer(repo_name, read_across, blank)


def _users(source: GraphSource, full_name: str) -> list[tuple[str, str, int]]:
    name = subjects.parts_of(full_name.replace(":", "."))[-1]
    return source.reader.execute(_USERS, (name, full_name)).fetchall()
