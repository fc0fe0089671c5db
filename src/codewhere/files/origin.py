"""Which repository a folder is, in a form that is equal for all its clones. Git itself is never run."""

import os
import re
import socket
from contextlib import suppress
from pathlib import Path

from codewhere.files.roots import work_tree
from codewhere.storage import Damaged, read_checksummed, write_checksummed


def origin_of(root: str, data: Path) -> str:
    """`host/path` of its git remote, then `//subfolder`. With no remote, `machine:folder`."""
    top = work_tree(root)
    remote = _remote(top) if top else ""
    if not top or not remote:
        return f"{_machine_name(data)}:{root}"
    return remote if root == top else f"{remote}//{os.path.relpath(root, top).replace(os.sep, '/')}"


def _machine_name(data: Path) -> str:
    """The data folder keeps the first hostname, since a recreated container gets another."""
    file = data / "machine-name"
    with suppress(FileNotFoundError, Damaged):
        return str(read_checksummed(file), "utf-8")
    name = socket.gethostname()
    write_checksummed(file, name.encode(), durable=True)
    return name


def _remote(top: str) -> str:
    """The remote called origin, or else the first."""
    from codewhere.files.git_config import GitConfig

    urls: dict[str, str] = {}
    for name, url in GitConfig(top).remotes():
        urls.setdefault(name, url)
    return _normalised(urls.get("origin") or next(iter(urls.values()), ""))


def _normalised(url: str) -> str:
    """Drop the scheme, credentials, port and query. A remote that is a folder gives nothing."""
    scheme, separator, rest = url.partition("://")
    if separator:
        place = re.match(r"([\w.-]+|\[[\w:.]+\])(?::\d*)?/([^?#]*)", rest.rpartition("@")[2])
    else:
        place = re.match(r"([\w.-]{2,}):([^?#]*)", url.rpartition("@")[2])
    if not place or scheme == "file":
        return ""
    return f"{place[1]}/{place[2].strip('/').removesuffix('.git')}".lower()[:500]
