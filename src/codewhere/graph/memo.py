"""Memoisation whose results do not depend on what was asked before, and that records what they rest on.

A result that met a cycle depends on where the cycle was entered, so it is kept only for the file at
hand, whose references are always resolved in one order. A result keeps the depth that it took, so
the depth limit strikes at the same references whether or not it is remembered.
"""

from collections.abc import Callable
from typing import Any

MAX_DEPTH = 64  # each level takes up to a dozen of Python's frames

Lookups = frozenset[Any]  # each a string, or a bundle of strings

_NOTHING: Lookups = frozenset()


class TooDeep(Exception):
    """The reference is given up whole, as a partial result would depend on the depth it began at."""


class Memo:
    def __init__(self) -> None:
        self._lasting: dict[tuple[Any, ...], tuple[Any, Lookups, int]] = {}
        self._passing: dict[tuple[Any, ...], tuple[Any, Lookups, int]] = {}
        self._depth = 0
        # Of the computation in progress:
        self._lookups = _NOTHING
        self._height = 0
        self._met_cycle = False
        self._file_lookups: set[Any] = set()

    def __len__(self) -> int:
        return len(self._lasting)

    def clear(self) -> None:
        self._lasting.clear()

    def note(self, lookup: str) -> None:
        """Records that the computation in progress rests on this."""
        if not self._depth:
            self._file_lookups.add(lookup)
        elif lookup not in self._lookups:
            self._lookups = self._lookups | {lookup}

    def bundle(self) -> None:
        """Packs what the computation in progress rests on, for the many results that will rest on it."""
        self._lookups = frozenset((self._lookups,))

    def finish_file(self) -> set[str]:
        """Everything that was looked up since the last call, by remembered results too."""
        lookups, self._file_lookups = self._file_lookups, set()
        self._passing.clear()
        return {one for noted in lookups for one in ((noted,) if type(noted) is str else noted)}

    def get(self, *key: Any) -> Any:
        """`key[0](*key[1:])`, or an empty tuple if that is being computed already."""
        entry = self._lasting.get(key)
        if entry is None:
            entry = self._passing.get(key)
            if entry is None:
                entry = self._compute(key)
            else:
                self._met_cycle = True
        result, lookups, height = entry
        if lookups and lookups is not self._lookups:
            if not self._depth:
                self._file_lookups |= lookups
            elif not self._lookups:
                self._lookups = lookups
            elif not lookups <= self._lookups:
                self._lookups |= lookups
        if height > self._height:
            self._height = height
        if height + self._depth > MAX_DEPTH:
            raise TooDeep
        return result

    def _compute(self, key: tuple[Any, ...]) -> tuple[Any, Lookups, int]:
        if self._depth >= MAX_DEPTH:
            raise TooDeep
        outer_lookups, outer_height, outer_met_cycle = self._lookups, self._height, self._met_cycle
        self._lookups, self._height, self._met_cycle = _NOTHING, 0, False
        self._passing[key] = (), _NOTHING, 0
        self._depth += 1
        function: Callable[..., object] = key[0]
        try:
            entry = function(*key[1:]), self._lookups, self._height + 1
        except TooDeep:
            self._file_lookups |= self._lookups
            raise
        finally:
            del self._passing[key]
            self._depth -= 1
            met_cycle = self._met_cycle
            self._lookups, self._height = outer_lookups, outer_height
            self._met_cycle = met_cycle or outer_met_cycle
        (self._passing if met_cycle else self._lasting)[key] = entry
        return entry
