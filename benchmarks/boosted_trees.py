"""Trains the ranker's boosted trees with LightGBM, and lays them out for `BoostedTrees`."""

from collections.abc import Sequence

import lightgbm
import numpy as np

from codewhere.search.models import BoostedTrees

TREES, DEPTH = 160, 3
OPTIONS = {
    "objective": "lambdarank",
    "label_gain": [0, 1, 1.5],
    "max_depth": DEPTH,
    "learning_rate": 0.08,
    "feature_fraction": 0.25,
    "min_data_in_leaf": 30,
    "max_bin": 31,
    "num_threads": 1,
    "verbose": -1,
}


def train_trees(
    tables: Sequence[np.ndarray], grades: Sequence[np.ndarray], importance: Sequence[float]
) -> BoostedTrees:
    """Each question has a table with a row per file, a grade from 0 to 2 per file, and an importance."""
    sizes = [len(table) for table in tables]
    data = lightgbm.Dataset(
        np.concatenate(tables), np.concatenate(grades), weight=np.repeat(importance, sizes), group=sizes
    )
    trees = lightgbm.train(OPTIONS, data, TREES).dump_model()["tree_info"]
    return BoostedTrees(*map(list, zip(*(_flattened(tree["tree_structure"]) for tree in trees), strict=True)))


def _flattened(root: dict) -> tuple[list[int], list[float], list[float]]:
    """A leaf that comes early is repeated on both sides of a split that does not matter."""
    splits, level = [], [root]
    for _ in range(DEPTH):
        splits += level
        level = [node.get(side, node) for node in level for side in ("left_child", "right_child")]
    return (
        [node.get("split_feature", 0) for node in splits],
        [round(node.get("threshold", 0.0), 5) for node in splits],
        [round(node["leaf_value"], 4) for node in level],
    )
