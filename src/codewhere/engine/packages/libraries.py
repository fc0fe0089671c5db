"""Each project's added dependencies follow the versions that it has on disk now."""

import os
from collections.abc import Sequence

from codewhere.errors import CodewhereError
from codewhere.files.explain import explain
from codewhere.index.added_dependencies import RETIRED, AddedDependency
from codewhere.index.jobs import Job
from codewhere.index.progress import Cancelled
from codewhere.notices.admin import VECTORS_MISSING
from codewhere.notices.packages import SEE_DECLARED
from codewhere.packages import detection
from codewhere.packages.detection import identity
from codewhere.packages.package import Package
from codewhere.search.paths import relative_to
from codewhere.workspace.background import Task
from codewhere.workspace.graphs import Graphs
from codewhere.workspace.repository import Repository, with_rebuild
from codewhere.workspace.scope import roots_in_scope


def none_installed() -> CodewhereError:
    return CodewhereError(
        "no_dependencies", "The project has no installed dependency of its own.", SEE_DECLARED()
    )


class Libraries:
    """A library is an installed package that has an index of its own."""

    def __init__(self, graphs: Graphs) -> None:
        self._workspace, self._graphs = graphs.workspace, graphs
        self._added = self._workspace.registry.dependencies
        self.visited: list[str] = []  # These projects were given to this process by their path.
        self._building: Task[None] | None = None

    def repository(self, package: Package) -> Repository:
        repository = self._workspace.repository(package.anchor)
        repository.become_package(package.label, package.only)
        if package.is_archive:
            repository.unpack()
        return repository

    def is_in_reach(self, package: Package) -> bool:
        return package.state == "installed" and self._workspace.allowlist.allows(package.anchor)

    def direct(self, project: str) -> list[Package]:
        return [
            package for package in detection.detect(project) if package.direct and self.is_in_reach(package)
        ]

    def current(self, project: str, dependencies: Sequence[AddedDependency] | None = None) -> list[Package]:
        """Find what is installed now under the names that the project added, or under some of them."""
        dependencies = self._added.of(project) if dependencies is None else dependencies
        by_name: dict[tuple[str, str], list[Package]] = {
            identity(each.type, each.name): [] for each in dependencies
        }
        for package in detection.detect(
            project, {kind for kind, _ in by_name}, [name for _, name in by_name]
        ):
            by_name.get(identity(package.type, package.name), []).append(package)
        found = [package for versions in by_name.values() for package in detection.preferred(versions)]
        self.remember(project, packages := list(filter(self.is_in_reach, found)))
        return packages

    def remember(
        self, project: str, packages: Sequence[Package], label: str = "", *, hide: bool = False
    ) -> None:
        """Record the packages in place of their other versions. `hide` keeps them out of plain searches."""
        names = {identity(package.type, package.name) for package in packages}
        old = [each for each in self._added.of(project) if identity(each.type, each.name) in names]
        before = {identity(each.type, each.name): each for each in old}
        new = []
        for package in packages:
            self._workspace.allowlist.require(package.anchor)
            known = before.get(identity(package.type, package.name))
            hidden = self.place_in(project, package) if hide or (known and known.hidden) else ""
            kept_label = label or (known.label if known else "")
            new.append(
                AddedDependency(
                    project, package.type, package.name, package.version, package.anchor, kept_label, hidden
                )
            )
        if set(new) != set(old):
            retired = [each._replace(project=RETIRED) for each in old]
            self._added.replace(old, [*new, *retired])

    def forget(self, dependencies: Sequence[AddedDependency]) -> None:
        """An index goes with the last project that has added it."""
        self._added.replace(dependencies, [])
        used = {each.anchor for each in self._added.all() if each.project != RETIRED}
        for anchor in {each.anchor for each in dependencies} - used:
            if self._workspace.allowlist.allows(anchor):
                self._workspace.drop_index(self._workspace.repository(anchor))

    def place_in(self, project: str, package: Package) -> str:
        """A package has a place only if the project's own index covers it, as it may a plugin."""
        is_one_file = package.only == (os.path.basename(package.anchor),)
        path = relative_to(project, package.anchor if is_one_file else package.folder)
        if not path or explain(project, self._workspace.repository(project).rules, path):
            return ""
        return path if is_one_file else path + "/"

    def containing(self, path: str) -> list[Repository]:
        """Find the added dependency that has the file at this absolute path, if any does."""
        for project in roots_in_scope(self._workspace):
            added = self._added.of(project)
            near = [each for each in added if any(relative_to(at, path) for at in self._folders_of(each))]
            for package in self.current(project, near):
                inner = relative_to(self.repository(package).base, path)
                if inner and any(f"{inner}/".startswith(own and own + "/") for own in package.only or ("",)):
                    return [self.repository(package)]
        return []

    def _folders_of(self, added: AddedDependency) -> tuple[str, str]:
        """An archive's files lie beside its index."""
        return os.path.dirname(added.anchor), str(self._workspace.store.folder_of(added.anchor))

    def build_missing_later(self, project: str, packages: Sequence[Package]) -> None:
        """A search builds indexes one by one, and only until its deadline. This goes on after its reply."""
        missing = [package for package in packages if not self.repository(package).index.snapshot()]
        if len(missing) > 1 and (not self._building or self._building.finished.is_set()):
            self.build(project, missing, vectors=True)

    def build(self, project: str, packages: Sequence[Package], *, vectors: bool) -> Task[None]:
        """One job indexes them in turn. A server adds their vectors afterwards, in the background."""
        workspace = self._workspace
        repositories = list(map(self.repository, packages))

        def work(job: Job) -> None:
            snapshots = []
            try:
                for repository in repositories:
                    job.files_done = 0
                    snapshots.append(repository.refresh(job))
                    self._graphs.sync(repository, job)
            except Cancelled:
                for repository in repositories[len(snapshots) :]:
                    repository.pause()
                raise
            repositories[0].run_maintenance()
            job.message = f"Indexed {', '.join(package.label for package in packages)[:1000]}."
            try:
                for repository, snapshot in zip(repositories, snapshots, strict=True):
                    if workspace.resident:
                        workspace.embeddings.fill_later(repository, snapshot)
                    elif vectors:
                        workspace.embeddings.fill(snapshot, job)
            except CodewhereError as error:
                job.message += f" {VECTORS_MISSING(cause=str(error))}"

        owner = workspace.repository(project)
        self._building = owner.start(lambda job: with_rebuild(repositories, lambda: work(job)), recorded=True)
        return self._building
