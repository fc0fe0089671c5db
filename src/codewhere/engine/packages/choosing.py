"""Which dependencies a search looks in."""

from contextlib import suppress

from codewhere.engine.packages.libraries import Libraries, none_installed
from codewhere.errors import CodewhereError
from codewhere.notices.packages import ADD_FIRST
from codewhere.packages import detection
from codewhere.packages.package import Package
from codewhere.workspace.passive import is_passive
from codewhere.workspace.repository import Repository
from codewhere.workspace.scope import ALL, resolve_scope
from codewhere.workspace.workspace import Workspace


def chosen(
    workspace: Workspace, libraries: Libraries, dependency: str, repo_name: str | None
) -> list[Repository]:
    """A search gets the versions that the projects in scope have. Each counts as added from now on.

    A passive request gets only those that have been added and indexed.
    """
    if is_passive():
        return _indexed(workspace, libraries, dependency, repo_name)
    try:
        projects = [repository.root for repository in resolve_scope(workspace, repo_name).local]
        found = _installed(libraries, projects, dependency)
    except CodewhereError as error:
        # A project that was given to `add` by its path need not be in scope.
        if repo_name or error.code not in ("no_repository", "unknown_dependency", "no_dependencies"):
            raise
        found = []
        with suppress(CodewhereError):
            found = _installed(libraries, libraries.visited[-1:], dependency)
        if not found:
            raise
    for project in dict.fromkeys(project for project, _ in found):
        packages = [package for owner, package in found if owner == project]
        libraries.remember(project, packages)
        if workspace.resident:
            libraries.build_missing_later(project, packages)
    distinct = {(package.type, package.name, package.version): package for _, package in reversed(found)}
    return [libraries.repository(distinct[key]) for key in sorted(distinct)]


def _indexed(
    workspace: Workspace, libraries: Libraries, dependency: str, repo_name: str | None
) -> list[Repository]:
    projects = [repository.root for repository in resolve_scope(workspace, repo_name).local]
    packages = [package for project in projects for package in libraries.current(project)]
    if dependency != ALL:
        packages = [package for _, package in detection.named(projects, dependency) if package in packages]
    repositories = dict.fromkeys(map(libraries.repository, packages))
    if indexed := [repository for repository in repositories if repository.index.snapshot()]:
        return indexed
    if dependency == ALL:
        raise CodewhereError("not_indexed", "No dependency is indexed.", ADD_FIRST(name="one"))
    name = dependency[:200]
    raise CodewhereError("not_indexed", f"{name} is not indexed.", ADD_FIRST(name=name))


def _installed(libraries: Libraries, projects: list[str], dependency: str) -> list[tuple[str, Package]]:
    if dependency != ALL:
        return detection.named(projects, dependency)
    found = [
        (project, package)
        for project in projects
        for package in dict.fromkeys([*libraries.current(project), *libraries.direct(project)])
    ]
    if not found:
        raise none_installed()
    return found
