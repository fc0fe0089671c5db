"""How far each test file is from a change.

A walk goes from the change to all that may lead to it, the cheapest steps first. Distances are then
measured from each test file along those steps. A method that is only dispatched to counts as near only
for the files that also construct its class.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from codewhere.graph.queries.reach import Reached
from codewhere.graph.queries.source import GraphSource
from codewhere.graph.queries.steps import Evidence, Step, StepFinder
from codewhere.graph.queries.suites import Suites
from codewhere.syntax.facts import SymbolRole

FAR = 48  # Nothing beyond this distance is looked for.
MAX_EXPANDED = 1500  # Besides the change, the users of so many definitions are sought, the nearest first.
NOT_CONSTRUCTED = 12  # It is added to a dispatch for a file that does not construct the receiver's class.
DISPATCH = 3  # A trail does not know which file it is for, and adds this to every dispatch.
_SWEEPS = 4  # Each one settles the ways that turn back once more.


class Trail(NamedTuple):
    """The cheapest way from a node to the change, with the weakest evidence along it."""

    cost: int
    reached: Reached
    evidence: Evidence = Evidence.USE
    about: str = ""


class Walk:
    def __init__(self, source: GraphSource, suites: Suites, starts: Sequence[Reached]) -> None:
        self.trails: dict[int, Trail] = {}  # They are in the order of their costs.
        self._suites = suites
        self._starts = {each.node.id for each in starts}
        self._steps: defaultdict[int, list[Step]] = defaultdict(list)  # The key is what is used.
        self._walk(StepFinder(source, suites, self._starts), starts)

    def _walk(self, finder: StepFinder, starts: Sequence[Reached]) -> None:
        waiting = defaultdict(list, {0: [Trail(0, each) for each in starts]})
        room = MAX_EXPANDED + len(starts)
        while waiting and (cost := min(waiting)) < FAR:
            arrived = sorted(waiting.pop(cost), key=_order)
            level = [each for each in arrived if self.trails.setdefault(each.reached.node.id, each) is each]
            nodes = [each.reached.node for each in level]
            used = [node for node in nodes if not node.roles & SymbolRole.TEST][:room]
            room -= len(used)
            inherited = (
                step for node in nodes if node.roles & SymbolRole.TEST for step in finder.heirs(node)
            )
            for step in (*finder.into(used), *inherited):
                self._steps[step.used.id].append(step)
                if step.user.id not in self.trails:
                    onward = _extended(self.trails[step.used.id], step)
                    waiting[onward.cost].append(onward)

    def distances(self) -> dict[str, int]:
        """Gives the distance of each test file that the walk reached."""
        nodes = [trail.reached.node for trail in self.trails.values()]
        inside = [node for node in nodes if self._suites.belongs(node)]
        columns = {path: at for at, path in enumerate(dict.fromkeys(node.path for node in inside))}
        if not columns:
            return {}
        # What nothing leads to shares one row with the rest of its file.
        rows = {node.id: columns[node.path] for node in inside if node.id not in self._steps}
        own = [node for node in nodes if node.id not in rows]
        rows.update((node.id, at) for at, node in enumerate(own, len(columns)))
        table = np.full((len(columns) + len(own), len(columns)), FAR, np.int16)
        for node in inside:
            table[rows[node.id], columns[node.path]] = 0
        relaxations = []
        for node in reversed(own):
            ways: defaultdict[int | None, set[tuple[int, int]]] = defaultdict(set)
            for step in self._steps.get(node.id, ()):
                if step.user.id in rows:
                    class_row = rows.get(node.owner or 0) if step.is_dispatched else None
                    ways[class_row].add((rows[step.user.id], step.cost))
            for class_row, pairs in ways.items():
                users, costs = np.array(list(pairs)).T
                relaxations.append((rows[node.id], users, costs[:, None].astype(np.int16), class_row))
        for row, users, costs, class_row in relaxations * _SWEEPS:
            through = (table[users] + costs).min(axis=0)
            if class_row is not None:
                through = np.minimum(np.maximum(table[class_row], through), through + NOT_CONSTRUCTED)
            np.minimum(table[row], through, out=table[row])
        nearest = table[[rows[start] for start in self._starts]].min(axis=0)
        return dict(zip(columns, nearest.tolist(), strict=True))


def _extended(trail: Trail, step: Step) -> Trail:
    cost, earlier = trail.cost + step.cost + DISPATCH * step.is_dispatched, trail.reached
    reached = Reached(
        step.user, earlier.depth + 1, False, step.line, step.relationship, step.used.qualified_name
    )
    if step.user.is_test and step.used.is_test and earlier.depth and step.relationship == "CONTAINS":
        # What a test's own callback calls, the test calls.
        reached = reached._replace(relationship=earlier.relationship, via=earlier.via)
    if step.evidence > trail.evidence:
        return Trail(cost, reached, step.evidence, step.about)
    return Trail(cost, reached, trail.evidence, trail.about)


def _order(trail: Trail) -> tuple[object, ...]:
    reached = trail.reached
    return trail.evidence, reached.depth, reached.node.order, reached.line, reached.via, trail.about
