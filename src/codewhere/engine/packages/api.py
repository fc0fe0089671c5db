"""The engine's operations on dependencies. Each imports what only it needs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from codewhere.engine.guard import operation
from codewhere.engine.replies.base import Message
from codewhere.lazy import Lazy
from codewhere.workspace.workspace import Workspace

if TYPE_CHECKING:
    from codewhere.engine.packages.libraries import Libraries
    from codewhere.engine.replies.packages import AddedReply, DetectedReply, IndexedReply


class DependencyOperations:
    """A dependency is given as `name` or `type:name`. `path` is a project's folder, by default the root."""

    workspace: Workspace
    libraries: "Lazy[Libraries]"

    @operation
    def detect_dependencies(self, path: str | None = None) -> "DetectedReply":
        """List what the project declares and what it has installed, direct dependencies first."""
        from codewhere.engine.packages import managing

        return managing.detect(self.workspace, self.libraries(), path)

    @operation
    def add_dependencies(
        self, names: Sequence[str], *, label: str = "", path: str | None = None, vectors: bool = True
    ) -> "AddedReply":
        """Index installed packages, or with `*` all direct ones. `label` stands for the project in lists."""
        from codewhere.engine.packages import managing

        return managing.add(self.workspace, self.libraries(), names, label, path, vectors)

    @operation
    def dependencies(self) -> "IndexedReply":
        """List the dependencies that projects have added."""
        from codewhere.engine.packages import managing

        return managing.listed(self.workspace, self.libraries())

    @operation
    def remove_dependencies(self, names: Sequence[str], *, path: str | None = None) -> Message:
        from codewhere.engine.packages import managing

        return managing.remove(self.workspace, self.libraries(), names, path)
