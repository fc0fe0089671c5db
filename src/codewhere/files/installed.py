"""Tells the folders that a package manager filled."""

import os

from codewhere.files.names import folder_reason

ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
VENDOR = "vendor"
VENDOR_MARKS = ("composer/installed.json", "modules.txt")


def is_vendored(folder: str) -> bool:
    return os.path.basename(folder) == VENDOR and _has_any(folder, VENDOR_MARKS)


def holds_packages(folder: str) -> bool:
    is_named_so = folder_reason(os.path.basename(folder)) == "installed_package"
    return is_named_so or is_vendored(folder) or _has_any(folder, ENVIRONMENT_MARKS)


def _has_any(folder: str, marks: tuple[str, ...]) -> bool:
    return any(os.path.lexists(os.path.join(folder, mark)) for mark in marks)
