"""Local-first code search and a call graph.

with codewhere.Engine("path/to/project") as engine:
    for hit in engine.search("where is the session cookie signed").results:
        print(hit.path, hit.lines, hit.symbol)
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from codewhere.engine.api import Engine
    from codewhere.errors import CodewhereError
    from codewhere.settings import Settings, load_settings

__version__ = "0.1.0"
__all__ = ["CodewhereError", "Engine", "Settings", "load_settings"]

_MODULES = {
    "Engine": "engine.api",
    "CodewhereError": "errors",
    "Settings": "settings",
    "load_settings": "settings",
}


def __getattr__(name: str) -> object:
    # Workers and `--version` import this package, and must not pay for the engine.
    if name not in _MODULES:
        raise AttributeError(name)
    from importlib import import_module

    return getattr(import_module(f"codewhere.{_MODULES[name]}"), name)
