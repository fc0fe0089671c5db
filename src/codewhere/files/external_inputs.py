"""What a scan depends on besides the entries of the folders that it lists."""

import os

from codewhere.files.installed import VENDOR, VENDOR_MARKERS
from codewhere.files.roots import upwards
from codewhere.files.tree import Tree


def external_inputs(root: str, tree: Tree) -> list[str]:
    """Absolute paths, present or not, whose stamps change when such a thing does."""
    vendors = [path for path in (*tree.folders, *tree.skipped_folders) if path.endswith(VENDOR)]
    inside = [*tree.skipped_folders, *(f"{path}/{mark}" for path in vendors for mark in VENDOR_MARKERS)]
    # A checkout that appears above the root brings its ignore files.
    above = [] if ".git" in tree.folders[""].rule_stamps else upwards(root)[1:]
    return [
        *tree.external_stamps,
        *(path for checkout in tree.checkouts.values() for path in checkout.sources),
        *(os.path.join(root, path) for path in inside),
        *(os.path.join(folder, ".git", "HEAD") for folder in above),
    ]
