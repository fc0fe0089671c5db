"""The functions that a Python project's manifests install as commands."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterator

_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")
# A table or a list of scripts runs up to the next square bracket.
_LIST = re.compile(r"""(?:[.\[](?:gui-)?scripts\]|(?:console|gui)_scripts["']?\s*[=:]\s*\[?)([^\[\]]*)""")
_TARGET = re.compile(r"""=\s*["']?([\w.]+):([\w.]+)""")


def console_scripts(paths: Collection[str], text_of: Callable[[str], str]) -> Iterator[tuple[str, str]]:
    """Yields the path of each script's module with the name of its function."""
    for manifest in sorted(path for path in paths if posixpath.basename(path) in _MANIFESTS):
        for module, function in _TARGET.findall("\n".join(_LIST.findall(text_of(manifest)))):
            candidates = (
                posixpath.join(posixpath.dirname(manifest), root, module.replace(".", "/") + ending)
                for root in ("", "src")
                for ending in (".py", "/__init__.py")
            )
            yield from ((path, function) for path in candidates if path in paths)
