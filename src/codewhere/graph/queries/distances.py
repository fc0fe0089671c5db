"""How far each test is from a change, by calls and by the steps that frameworks take unseen.

A walk goes from the change to all that may lead to it. Each step has a cost, which grows with the
doubt that it is taken. The distances from each test file are then measured along those steps, where a
method that is only dispatched to counts as near only for tests that also construct its class.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import NamedTuple

import numpy as np

from codewhere.graph.queries.incoming import OVERRIDES, USE_TYPES, Basis, uses_of
from codewhere.graph.queries.reach import Reached
from codewhere.graph.queries.reader import CALLS, EXTENDS, IMPLEMENTS, IMPORTS, Node
from codewhere.graph.queries.source import GraphSource
from codewhere.graph.queries.subjects import Subject
from codewhere.graph.queries.suites import Suites
from codewhere.graph.schema import KEY_MASK
from codewhere.syntax.facts import FUNCTION_KINDS, SymbolRole

FAR = 60  # Nothing beyond this distance is looked for.
MAX_EXPANDED = 1500  # The users of so many definitions are sought, the nearest first.
MAX_NAMESAKES = 12  # A call by name alone is followed if no more definitions have that name.


class Cost:
    CALL = 1
    BRANCH = 2  # It is added for each block that the use is nested in.
    MAX_BRANCHES = 3
    REFERENCE = 4
    DISPATCH = 1  # It is added where the target is one of several.
    BY_NAME = 2
    NOT_CONSTRUCTED = 12
    ENCLOSING = 3
    MEMBER = 12  # An instance exists, and code that is not seen may call the method.
    UNCALLED_MEMBER = 4  # Only such code can call it.
    IMPORT = 4
    MODULE = 20  # The file is loaded, and no more is known.


class Evidence(Enum):
    """What a way from a test to the change rests on, the strongest first."""

    CALLS, FIXTURE, CONSTRUCTION, IMPORT = range(4)


class Trail(NamedTuple):
    """The cheapest way from a node to the change."""

    cost: int
    reached: Reached
    evidence: Evidence = Evidence.CALLS
    about: str = ""  # This names the fixture, the class or the file that the evidence is of.


class _Step(NamedTuple):
    user: int
    cost: int
    is_dispatched: bool = False


class Walk:
    def __init__(self, source: GraphSource, suites: Suites) -> None:
        self.trails: dict[int, Trail] = {}  # They are in the order of their costs.
        self._source, self._reader, self._suites = source, source.reader, suites
        self._steps: defaultdict[int, list[_Step]] = defaultdict(list)  # The key is what is used.
        self._waiting: defaultdict[int, list[Trail]] = defaultdict(list)
        self._starts: list[int] = []
        self._lines: dict[str, list[str]] = {}

    def run(self, starts: Iterable[Reached]) -> None:
        self._waiting[0] = [Trail(0, each) for each in starts]
        self._starts = [trail.reached.node.id for trail in self._waiting[0]]
        room = MAX_EXPANDED + len(self._starts)
        while self._waiting and (cost := min(self._waiting)) < FAR:
            arrived = sorted(self._waiting.pop(cost), key=_order)
            level = [each for each in arrived if self.trails.setdefault(each.reached.node.id, each) is each]
            used = [each for each in level if not each.reached.node.roles & SymbolRole.TEST][:room]
            room -= len(used)
            self._follow_uses(used)
            for trail in level:
                self._follow_unseen(trail)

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
            steps = [(rows[user], *rest) for user, *rest in self._steps.get(node.id, ()) if user in rows]
            for is_dispatched in (False, True):
                if some := {step[:2] for step in steps if step[2] == is_dispatched}:
                    users, costs = np.array(list(some)).T
                    gate = rows.get(node.owner or 0) if is_dispatched else None
                    relaxations.append((rows[node.id], users, costs[:, None].astype(np.int16), gate))
        for _ in range(_SWEEPS):
            for row, users, costs, gate in relaxations:
                through = (table[users] + costs).min(axis=0)
                if gate is not None:
                    through = np.clip(table[gate], through, through + Cost.NOT_CONSTRUCTED)
                np.minimum(table[row], through, out=table[row])
        nearest = table[[rows[start] for start in self._starts]].min(axis=0)
        return dict(zip(columns, nearest.tolist(), strict=True))

    def _follow_uses(self, level: list[Trail]) -> None:
        reader = self._reader
        subjects = [Subject("", (trail.reached.node,)) for trail in level]
        uses = uses_of(
            reader,
            subjects,
            lambda node: len(reader.named(node.name)) <= MAX_NAMESAKES or node.id in self._starts,
        )
        uses = uses.select(uses.type != OVERRIDES)
        rows = zip(
            *(each.tolist() for each in (uses.group, uses.source, uses.line, uses.type, uses.basis)),
            strict=True,
        )
        nodes = reader.nodes(uses.source.tolist())
        used = set()
        for group, source, line, kind, basis in rows:
            for number in uses.groups[group] if source in nodes else ():
                used.add(number)
                trail, user = level[number], nodes[source]
                cost = self._cost_of_use(user, line, kind, basis, trail.reached.node)
                if kind == IMPORTS:
                    evidence = Evidence.IMPORT
                else:
                    evidence = (
                        Evidence.FIXTURE if trail.reached.node.roles & SymbolRole.FIXTURE else Evidence.CALLS
                    )
                self._add(
                    trail, _Step(source, cost, basis > Basis.EXTERNAL), user, line, USE_TYPES[kind], evidence
                )
        for number, trail in enumerate(level):
            node = trail.reached.node
            for owner in self._reader.nodes([node.owner]).values() if node.owner else ():
                is_called = number in used and node.kind in FUNCTION_KINDS
                cost = Cost.MEMBER if is_called else Cost.UNCALLED_MEMBER
                self._add(trail, _Step(owner.id, cost), owner, node.line, "CONTAINS", Evidence.CONSTRUCTION)

    def _cost_of_use(self, user: Node, line: int, kind: int, basis: int, used: Node) -> int:
        if kind == IMPORTS:
            return Cost.IMPORT if used.kind == "file" or user.is_test else Cost.MODULE
        doubt = Cost.BY_NAME if basis == Basis.BY_NAME else Cost.DISPATCH * (basis > Basis.EXTERNAL)
        if user.is_test:
            return doubt + (not used.is_test)
        own = Cost.CALL if kind in (CALLS, EXTENDS, IMPLEMENTS) else Cost.REFERENCE
        return own + doubt + Cost.BRANCH * self._branches(user, line)

    def _branches(self, user: Node, line: int) -> int:
        """Counts the blocks around a line by its indentation, which suits every language."""
        snapshot = self._source.snapshot
        if user.kind not in FUNCTION_KINDS or not snapshot or not (entry := snapshot.entry(user.path)):
            return int(user.kind in FUNCTION_KINDS)
        if user.path not in self._lines:
            self._lines[user.path] = snapshot.document(entry).lines
        indents = [
            len(text) - len(text.lstrip())
            for text in self._lines[user.path][max(user.line, line - 80) - 1 : line]
            if text.strip()
        ]
        steps = set(np.minimum.accumulate(indents[::-1]).tolist()) if indents else ()
        return min(max(len(steps) - 2, 0), Cost.MAX_BRANCHES)

    def _follow_unseen(self, trail: Trail) -> None:
        node = trail.reached.node
        for user, cost, evidence in self._unseen_users(trail):
            self._add(
                trail,
                _Step(user.id, cost),
                user,
                node.line if user.path == node.path else user.line,
                "CONTAINS",
                evidence,
            )

    def _unseen_users(self, trail: Trail) -> Iterator[tuple[Node, int, Evidence]]:
        node, reader = trail.reached.node, self._reader
        if node.roles & SymbolRole.SET_UP:
            yield from ((each, 0, Evidence.FIXTURE) for each in self._suites.set_up_by(node))
        if node.roles & SymbolRole.TEST:
            # A subclass inherits the test.
            yield from ((each, 0, Evidence.CALLS) for each in self._suites.heirs(node))
        elif outer := reader.enclosing_function(node):
            yield outer, 0 if node.is_test else Cost.ENCLOSING, Evidence.CALLS
        if trail.cost == 0 and node.kind != "file":
            for file in reader.nodes([node.id & ~KEY_MASK]).values():
                yield file, Cost.MODULE, Evidence.IMPORT

    def _add(
        self, trail: Trail, step: _Step, user: Node, line: int, relationship: str, evidence: Evidence
    ) -> None:
        used = trail.reached.node
        if user.id == used.id:
            return
        self._steps[used.id].append(step)
        if user.id not in self.trails:
            reached = Reached(user, trail.reached.depth + 1, False, line, relationship, used.qualified_name)
            if evidence.value <= trail.evidence.value:
                onward = Trail(trail.cost + step.cost, reached, trail.evidence, trail.about)
            else:
                about = (
                    user.name
                    if evidence is Evidence.CONSTRUCTION
                    else used.path
                    if evidence is Evidence.IMPORT
                    else used.name
                )
                onward = Trail(trail.cost + step.cost, reached, evidence, about)
            self._waiting[onward.cost].append(onward)


_SWEEPS = 4


def _order(trail: Trail) -> tuple[object, ...]:
    reached = trail.reached
    return trail.evidence.value, reached.depth, reached.node.order, reached.line, reached.via, trail.about
