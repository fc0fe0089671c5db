"""One project's packages, each with how far that project has got with it. Nothing is built."""

from msgspec import Struct

from codewhere.engine.guard import operation
from codewhere.engine.packages.libraries import Libraries
from codewhere.engine.packages.managing import detect
from codewhere.engine.replies.base import Reply
from codewhere.lazy import Lazy
from codewhere.packages.detection import identity
from codewhere.workspace.workspace import Workspace


class ProjectPackage(Struct, kw_only=True):
    name: str
    type: str
    version: str
    direct: bool = True
    state: str = "not_installed"  # The others are those of a detected package.
    added: bool = False
    chunks: int | None = None  # It is None unless the package was added and has an index.


class ProjectPackagesReply(Reply, kw_only=True):
    packages: list[ProjectPackage]


@operation
def of_project(workspace: Workspace, libraries: Lazy[Libraries], path: str) -> ProjectPackagesReply:
    """What was added is listed even if it is no longer installed or declared, so that it can be removed."""
    detected = detect(workspace, libraries(), path)
    project = detected.workspace_path
    snapshots = {
        (identity(each.type, each.name), each.version): libraries().repository(each).index.snapshot()
        for each in libraries().current(project)
    }
    added = {identity(each.type, each.name): each for each in workspace.registry.dependencies.of(project)}
    current = {name for name, _ in snapshots}
    packages = []
    for each in detected.details:
        name = identity(each.type, each.name)
        snapshot = snapshots.get((name, each.version))
        packages.append(
            ProjectPackage(
                name=each.name,
                type=each.type,
                version=each.version,
                direct=each.direct,
                state=each.state,
                added=(name, each.version) in snapshots or (name in added and name not in current),
                chunks=snapshot.chunk_count if snapshot else None,
            )
        )
    listed = {identity(each.type, each.name) for each in packages}
    packages += [
        ProjectPackage(name=each.name, type=each.type, version=each.version, added=True)
        for name, each in added.items()
        if name not in listed
    ]
    return ProjectPackagesReply(packages=packages)
