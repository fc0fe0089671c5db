"""How the budget is shared among hits."""

import pytest

from codewhere.engine.replies.search import Hit
from codewhere.engine.search.excerpts import PREVIEW_LINES, Draft, fit
from codewhere.render.code import hidden_signature

ROOM = 7600  # about what the default budget leaves


def draft(score, length):
    lines = [
        "def weigh(",
        "    parcel,",
        "):",
        *(f"    total = total + step_{at}" for at in range(length - 3)),
    ]
    place = {"repo_name": "shop", "file": "/shop/a.py", "path": "a.py", "lines": f"1-{length}"}
    what = {"language": "python", "type": "function", "symbol": "weigh", "signature": "def weigh(parcel)"}
    return Draft(Hit(rank=0, score=score, context="", **place, **what), 1, lines, 0)


def lines_shown(scores, length, room=ROOM):
    hits, omitted = fit([draft(score, length) for score in scores], {}, room)
    assert (len(hits), omitted) == (len(scores), 0)
    return [len(hit.code.splitlines()) for hit in hits]


def test_unlikely_hits_shrink_to_a_glimpse():
    best, second, *others = lines_shown([0.7, 0.2, *[0.01] * 8], 60)
    assert best == 60 > second > PREVIEW_LINES
    assert others == [PREVIEW_LINES] * 8


def test_a_larger_budget_gives_more_code():
    totals = [sum(lines_shown([0.9, *[0.01] * 9], 60, room)) for room in (ROOM, 2 * ROOM, 5 * ROOM)]
    assert totals[0] < totals[1] < totals[2] == 600


@pytest.mark.parametrize(
    ("scores", "length"), [([0.9, *[0.01] * 9], 12), ([0.9, 0.01], 30), ([0.5, 0.5], 90)]
)
def test_short_chunks_short_replies_and_equally_good_hits_come_whole(scores, length):
    assert lines_shown(scores, length) == [length] * len(scores)


def test_a_glimpse_is_of_the_lines_with_the_words():
    hits, _ = fit([draft(0.9, 60), draft(0.01, 60)], {"step_40": 1.0, "step_42": 1.0}, ROOM)
    assert "step_40" in hits[1].code and "step_42" in hits[1].code
    assert hidden_signature(hits[1]) == "def weigh(parcel)"


def test_a_signature_that_is_shown_on_several_lines_is_not_repeated():
    hit = draft(0.9, 60).hit
    hit.code, hit.code_line = "def weigh(\n    parcel\n):", 2
    assert hidden_signature(hit) == ""
