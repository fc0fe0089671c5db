"""Recognizes the folders that a package manager filled."""

import os

from codewhere.files.names import folder_reason

ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")
VENDOR = "vendor"
VENDOR_MARKERS = ("composer/installed.json", "modules.txt")


def is_vendored(folder: str) -> bool:
    return os.path.basename(folder) == VENDOR and _has_any(folder, VENDOR_MARKERS)


def contains_packages(folder: str) -> bool:
    is_named_so = folder_reason(os.path.basename(folder)) == "installed_package"
    return is_named_so or is_vendored(folder) or _has_any(folder, ENVIRONMENT_MARKERS)


def _has_any(folder: str, markers: tuple[str, ...]) -> bool:
    return any(os.path.lexists(os.path.join(folder, marker)) for marker in markers)
