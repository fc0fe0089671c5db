"""Fits hits into a token budget: the best keep their code, the rest shrink to what matters most."""

import re
from collections.abc import Mapping
from itertools import accumulate
from typing import NamedTuple

from msgspec import UNSET

from codewhere.engine.replies import Hit

# Just under 4, so that the default of 2,000 tokens stays below 8,000 bytes.
BYTES_PER_TOKEN = 3.9
MAX_LINE_CHARACTERS = 400
# What the text format adds: to a hit's heading, and to each line.
HEADING_BYTES, LINE_BYTES = 56, 7
# The share of the budget that goes to the best hit's code before others get their headings.
LEAD_SHARE = 0.4
NEIGHBOUR_SHARE = 0.15
NEIGHBOUR_LIST_BYTES, NEIGHBOUR_BYTES = 30, 10


class Draft(NamedTuple):
    hit: Hit
    first_line: int
    lines: list[str]
    anchor: int  # the position in `lines` of the declaration itself


def fit(drafts: list[Draft], words: Mapping[str, float], room: int) -> tuple[list[Hit], int]:
    """Fill in each hit's code within `room` bytes. Returns the hits kept, and how many show no code."""
    pattern = re.compile("|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "$^")
    shown = [[_shortened(line, pattern) for line in draft.lines] for draft in drafts]
    costs = [[len(line.encode()) + LINE_BYTES for line in lines] for lines in shown]
    room -= _fit_neighbours([draft.hit for draft in drafts], int(room * NEIGHBOUR_SHARE))
    reserved = min(sum(costs[0]), int(room * LEAD_SHARE))
    kept = 0
    for draft in drafts:
        heading = _heading_bytes(draft.hit)
        if kept and room - heading < reserved:
            break
        room -= heading
        kept += 1
    allowances = _share_out([sum(cost) for cost in costs[:kept]], room)
    for draft, lines, cost, allowance in zip(drafts, shown, costs, allowances, strict=False):
        start, end = 0, len(lines)
        if allowance < sum(cost):
            worth = [sum(words[word] for word in set(pattern.findall(line.lower()))) for line in lines]
            worth[draft.anchor] += max(words.values(), default=1.0) * 1.5
            start, end = _best_window(lines, cost, worth, allowance)
        if start < end:
            draft.hit.code, draft.hit.code_line = "\n".join(lines[start:end]), draft.first_line + start
    hits = [draft.hit for draft in drafts[:kept]]
    return hits, len(drafts) - sum(bool(hit.code) for hit in hits)


def _fit_neighbours(hits: list[Hit], room: int) -> int:
    """Drop the lists of callers and callees that do not fit. Returns the bytes of the others."""
    spent = 0
    for side in ("callers", "callees"):
        for hit in hits:
            if found := getattr(hit, side):
                names = (each.symbol + each.path * (each.path != hit.path) for each in found.main)
                cost = NEIGHBOUR_LIST_BYTES + sum(len(name.encode()) + NEIGHBOUR_BYTES for name in names)
                if spent + cost <= room:
                    spent += cost
                else:
                    setattr(hit, side, UNSET)
    return spent


def _heading_bytes(hit: Hit) -> int:
    return len(f"{hit.repo_name}{hit.path}{hit.context}{hit.symbol}{hit.signature}".encode()) + HEADING_BYTES


def _shortened(line: str, pattern: re.Pattern[str]) -> str:
    if len(line) <= MAX_LINE_CHARACTERS:
        return line
    match = pattern.search(line.lower())
    start = max(0, match.start() - MAX_LINE_CHARACTERS // 4) if match else 0
    end = start + MAX_LINE_CHARACTERS
    return "…" * (start > 0) + line[start:end] + "…" * (end < len(line))


def _share_out(needs: list[int], room: int) -> list[int]:
    """Bytes for each hit, falling with rank. What a short hit leaves over goes to the others."""
    weights = [1 / rank**1.3 for rank in range(1, len(needs) + 1)]
    allowances = [0] * len(needs)
    weight_left = sum(weights)
    for at in sorted(range(len(needs)), key=lambda at: needs[at] / weights[at]):
        allowances[at] = max(0, min(needs[at], round(room * weights[at] / weight_left)))
        room -= allowances[at]
        weight_left -= weights[at]
    return allowances


def _best_window(lines: list[str], costs: list[int], worth: list[float], allowance: int) -> tuple[int, int]:
    """The run of lines within the allowance that is worth most, starting at a line that matters."""
    cost_before, worth_before = [0, *accumulate(costs)], [0.0, *accumulate(worth)]
    best, start, end, reach = -1.0, 0, 0, 0
    for first in range(len(lines)):
        reach = max(reach, first)
        while reach < len(lines) and cost_before[reach + 1] - cost_before[first] <= allowance:
            reach += 1
        if worth[first] and reach > first and worth_before[reach] - worth_before[first] > best + 1e-9:
            best, start, end = worth_before[reach] - worth_before[first], first, reach
    while start and end and cost_before[end] - cost_before[start - 1] <= allowance:
        start -= 1
    while start < end and not lines[start].strip():
        start += 1
    while start < end and not lines[end - 1].strip():
        end -= 1
    return start, end
