"""Keeps each project's added dependencies pointing at the versions that it has on disk now."""

import os
from collections.abc import Sequence

from codewhere.engine.files.places import relative_to
from codewhere.errors import CodewhereError
from codewhere.files.explain import explain
from codewhere.index.added_dependencies import RETIRED, AddedDependency
from codewhere.index.jobs import Job
from codewhere.packages import detection
from codewhere.packages.detection import identity
from codewhere.packages.package import Package
from codewhere.workspace.background import Task
from codewhere.workspace.graphs import Graphs
from codewhere.workspace.repository import Repository, with_rebuild
from codewhere.workspace.scope import roots_in_scope


class Libraries:
    def __init__(self, graphs: Graphs) -> None:
        self._workspace, self._graphs = graphs.workspace, graphs
        self._additions = self._workspace.registry.dependencies
        self.visited: list[str] = []  # projects that were given to this process by their path
        self.building: Task[None] | None = None

    def repository(self, package: Package) -> Repository:
        repository = self._workspace.repository(package.anchor)
        repository.become_package(package.label, package.only)
        return repository

    def is_in_reach(self, package: Package) -> bool:
        return package.state == "installed" and self._workspace.allowlist.allows(package.anchor)

    def current(self, project: str, additions: Sequence[AddedDependency] | None = None) -> list[Package]:
        """What is installed now under the names that the project added, or under some of them."""
        additions = self._additions.of(project) if additions is None else additions
        by_name: dict[tuple[str, str], list[Package]] = {
            identity(each.type, each.name): [] for each in additions
        }
        for package in detection.detect(project, {kind for kind, _ in by_name}, [n for _, n in by_name]):
            by_name.get(identity(package.type, package.name), []).append(package)
        found = [package for versions in by_name.values() for package in detection.preferred(versions)]
        self.remember(project, packages := list(filter(self.is_in_reach, found)))
        return packages

    def remember(
        self, project: str, packages: Sequence[Package], label: str = "", *, hide: bool = False
    ) -> None:
        """Record the packages in place of their other versions. `hide` keeps them out of plain searches."""
        names = {identity(package.type, package.name) for package in packages}
        old = [each for each in self._additions.of(project) if identity(each.type, each.name) in names]
        before = {identity(each.type, each.name): each for each in old}
        new = []
        for package in packages:
            self._workspace.allowlist.require(package.anchor)
            known = before.get(identity(package.type, package.name))
            hidden = self.place_in(project, package) if hide or (known and known.hidden) else ""
            kept_label = label or (known.label if known else "")
            new.append(AddedDependency(project, *package[:3], package.anchor, kept_label, hidden))
        if set(new) != set(old):
            retired = [each._replace(project=RETIRED) for each in old]
            self._additions.replace(old, [*new, *retired])

    def forget(self, additions: Sequence[AddedDependency]) -> None:
        """An index goes with the last project that has added it."""
        self._additions.replace(additions, [])
        used = {each.anchor for each in self._additions.all() if each.project != RETIRED}
        for anchor in {each.anchor for each in additions} - used:
            if self._workspace.allowlist.allows(anchor):
                self._workspace.drop_index(self._workspace.repository(anchor))

    def place_in(self, project: str, package: Package) -> str:
        """Its path if the project's own index covers it, as it may a WordPress plugin."""
        is_one_file = package.only == (os.path.basename(package.anchor),)
        path = relative_to(project, package.anchor if is_one_file else package.folder)
        if not path or explain(project, self._workspace.repository(project).rules, path):
            return ""
        return path if is_one_file else path + "/"

    def holding(self, path: str) -> list[Repository]:
        """The added dependency that has the file at this absolute path, if any does."""
        for project in roots_in_scope(self._workspace):
            near = [a for a in self._additions.of(project) if relative_to(os.path.dirname(a.anchor), path)]
            for package in self.current(project, near):
                inner = relative_to(package.folder, path)
                if inner and any(f"{inner}/".startswith(own and own + "/") for own in package.only or ("",)):
                    return [self.repository(package)]
        return []

    def build(self, project: str, packages: Sequence[Package], *, vectors: bool) -> Task[None]:
        """One job indexes them in turn. A server adds their vectors afterwards, in the background."""
        workspace = self._workspace
        repositories = list(map(self.repository, packages))

        def work(job: Job) -> None:
            snapshots = []
            for repository in repositories:
                job.files_done = 0
                snapshots.append(repository.index.refresh(repository.rules, job))
                self._graphs.sync(repository, job)
            repositories[0].tidy()
            job.message = f"Indexed {', '.join(package.label for package in packages)[:1000]}."
            try:
                for repository, snapshot in zip(repositories, snapshots, strict=True):
                    if workspace.resident:
                        workspace.embeddings.fill_later(repository, snapshot)
                    elif vectors:
                        workspace.embeddings.fill(snapshot, job)
            except CodewhereError as error:
                job.message += f" Vectors are missing, so search goes by words. {error}"

        owner = workspace.repository(project)
        self.building = owner.start(lambda job: with_rebuild(repositories, lambda: work(job)), recorded=True)
        return self.building
