"""Recognizes the folders that a package manager filled."""

import os
import re
from collections.abc import Mapping

from codewhere.files.names import folder_reason, word_set

ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")
_ENVIRONMENT_NAME = r"(^|[._-])(v|virtual)?env($|[._\d-])"
_ENVIRONMENT_ENTRIES = word_set("pyvenv.cfg cachedir.tag bin scripts lib lib64 include share etc man")
VENDOR = "vendor"
VENDOR_MARKERS = ("composer/installed.json", "modules.txt")


def is_environment(folder: str, entries: Mapping[str, bool]) -> bool:
    """`entries` says of each name whether it is a folder. A marker among other source is only a stray."""
    if not any(marker in entries for marker in ENVIRONMENT_MARKERS):
        return False
    if "conda-meta" in entries or re.search(_ENVIRONMENT_NAME, os.path.basename(folder).lower()):
        return True
    others = (name for name in entries if name[0] != "." and name.lower() not in _ENVIRONMENT_ENTRIES)
    return not any(entries[name] or "." in name for name in others)


def is_vendored(folder: str) -> bool:
    return os.path.basename(folder) == VENDOR and _has_any(folder, VENDOR_MARKERS)


def contains_packages(folder: str) -> bool:
    is_named_so = folder_reason(os.path.basename(folder)) == "installed_package"
    return is_named_so or is_vendored(folder) or _has_any(folder, ENVIRONMENT_MARKERS)


def _has_any(folder: str, markers: tuple[str, ...]) -> bool:
    return any(os.path.lexists(os.path.join(folder, marker)) for marker in markers)
