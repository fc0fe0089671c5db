"""The full tool set's tools for installed packages."""

from typing import TYPE_CHECKING, Annotated

from codewhere.server.tool import Tool

if TYPE_CHECKING:
    from codewhere import Engine

Dependency = Annotated[str, "Search this installed package instead; * for all"]
WorkspacePath = Annotated[str, "Default: this project"]


def detect_dependencies(engine: "Engine", workspace_path: WorkspacePath = "") -> object:
    """The project's installed packages, with versions."""
    return engine.detect_dependencies(workspace_path)


def index_dependencies(
    engine: "Engine",
    dependency_names: Annotated[list[str], "From detect_dependencies"],
    workspace_id: Annotated[str, "A label"] = "",
    workspace_path: WorkspacePath = "",
) -> object:
    """Index installed packages, for search_code and the call graph."""
    return engine.add_dependencies(dependency_names, label=workspace_id, path=workspace_path)


def list_indexed_dependencies(engine: "Engine") -> object:
    """Indexed packages and their versions."""
    return engine.dependencies()


TOOLS = [Tool(detect_dependencies), Tool(index_dependencies, "adds"), Tool(list_indexed_dependencies)]
