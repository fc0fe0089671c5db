"""What a scan depends on besides the entries of the folders that it lists."""

import os

from codewhere.files.installed import VENDOR, VENDOR_MARKS
from codewhere.files.roots import upwards
from codewhere.files.tree import Tree


def external_inputs(root: str, tree: Tree) -> list[str]:
    """Absolute paths, present or not, whose stamps change when such a thing does."""
    vendors = [path for path in (*tree.folders, *tree.closed) if path.endswith(VENDOR)]
    inside = [*tree.closed, *(f"{path}/{mark}" for path in vendors for mark in VENDOR_MARKS)]
    # A checkout that appears above the root brings its ignore files.
    above = [] if ".git" in tree.folders[""].guards else upwards(root)[1:]
    return [
        *tree.outside,
        *(path for checkout in tree.checkouts.values() for path in checkout.sources),
        *(os.path.join(root, path) for path in inside),
        *(os.path.join(folder, ".git", "HEAD") for folder in above),
    ]
