"""Which repository a folder is, in a form that is equal for all its clones. Git itself is never run."""

import os
import re
import socket

from codewhere.files.read import read_if_possible
from codewhere.files.roots import shared_git_dir, work_tree

_MAX_CONFIG_BYTES = 1 << 20


def origin_of(root: str) -> str:
    """`host/path` of its git remote, then `//subfolder`. With no remote, `machine:folder`."""
    top = work_tree(root)
    git_dir = shared_git_dir(top) if top else None
    remote = _remote(os.path.join(git_dir, "config")) if git_dir else ""
    if not top or not remote:
        return f"{socket.gethostname()}:{root}"
    return remote if root == top else f"{remote}//{os.path.relpath(root, top).replace(os.sep, '/')}"


def _remote(config: str) -> str:
    """The remote called origin, or else the first."""
    urls: dict[str, str] = {}
    section = None
    for line in read_if_possible(config, _MAX_CONFIG_BYTES).decode(errors="replace").splitlines():
        if line.lstrip().startswith("["):
            section = re.match(r'\s*\[remote\s+"([^"]*)"', line, re.IGNORECASE)
        elif section and (setting := re.match(r'\s*url\s*=\s*"?([^"\s]+)', line, re.IGNORECASE)):
            urls.setdefault(section[1], setting[1])
    return _normalised(urls.get("origin") or next(iter(urls.values()), ""))


def _normalised(url: str) -> str:
    """Without scheme, credentials, port or query. Empty for a remote that is a folder."""
    scheme, separator, rest = url.partition("://")
    if separator:
        place = re.match(r"([\w.-]+|\[[\w:.]+\])(?::\d*)?/([^?#]*)", rest.rpartition("@")[2])
    else:
        place = re.match(r"([\w.-]{2,}):([^?#]*)", url.rpartition("@")[2])
    if not place or scheme == "file":
        return ""
    return f"{place[1]}/{place[2].strip('/').removesuffix('.git')}".lower()[:500]
