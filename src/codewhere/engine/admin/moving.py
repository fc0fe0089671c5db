"""Points a repository's name at another folder."""

from codewhere.engine.admin import indexing
from codewhere.engine.guard import operation
from codewhere.engine.packages.libraries import Libraries
from codewhere.errors import CodewhereError
from codewhere.lazy import Lazy
from codewhere.workspace.workspace import Workspace


@operation
def move(workspace: Workspace, libraries: Lazy[Libraries], name: str, path: str) -> str:
    """The excludes and the added dependencies go with the name. Returns the new folder."""
    registry, folder = workspace.registry, workspace.folder(path)
    old = indexing.named_repository(workspace, name).root
    if folder == old:
        return folder
    if other := registry.of_root(folder).name:
        raise CodewhereError("name_taken", f"{folder} is already called {other}.", f"Remove {other} first.")
    registry.register(folder, None, registry.of_root(old).exclusion.lists)
    libraries().current(folder, registry.dependencies.of(old))  # This adds those that the folder has.
    indexing.remove(workspace, libraries, name)
    registry.register(folder, name)
    return folder
