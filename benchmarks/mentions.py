"""Checks `usages` against `rg -w`: python benchmarks/mentions.py FOLDER...

Every line that spells a sampled name must be a definition, a usage, an edge to a namesake, or a mention.
"""

import random
import subprocess
import sys
from collections import defaultdict

from codewhere import Engine
from codewhere.engine.replies.graph import Edge

NAMES = 100


def lines_spelling(root: str, name: str) -> set[tuple[str, int]]:
    command = ["rg", "-wFno", "--hidden", "--glob=!.git", "--", name, "."]
    output = subprocess.run(command, cwd=root, capture_output=True, text=True).stdout
    places = (line.rsplit(":", 2) for line in output.splitlines())
    return {(path[2:], int(line)) for path, line, _ in places}


def check(root: str) -> None:
    with Engine(root) as engine:
        edges: list[Edge] = []
        engine.export_edges(edges.append)
        known = defaultdict(set)
        for edge in edges:
            if edge.certainty != "possible":
                known[edge.name].add((edge.path, edge.line))
        defined = {edge.name for edge in edges if edge.target_path and edge.name.isidentifier()}
        total, lost = 0, []
        for name in random.Random(2).sample(sorted(defined), NAMES):
            reply = engine.usages(name, limit=0)
            found = {(row.path, row.line_number) for row in (*reply.usages, *reply.mentions)}
            found |= {(each.path, each.line) for each in reply.definitions} | known[name]
            spelled = lines_spelling(root, name)
            total += len(spelled)
            lost += [(name, *place) for place in sorted(spelled - found)]
    print(f"{root}: {total - len(lost):,} of {total:,} lines are accounted for")
    for name, path, line in lost:
        print(f"  {name} {path}:{line}")


if __name__ == "__main__":
    for folder in sys.argv[1:]:
        check(folder)
