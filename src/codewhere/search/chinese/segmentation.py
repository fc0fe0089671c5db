"""Split a run of Chinese characters into words, along the cheapest path through the known ones."""

from itertools import pairwise

from codewhere.search.chinese import dictionary
from codewhere.search.chinese.lexicon import lexicon

LONGEST_WORD = 8

# Few, long words are cheapest. A dictionary word pays by the character, so it beats a string of
# lone characters but never the glossary terms that it is made of.
_TERM = 100
_FUNCTION_CHARACTER = 70
_CONTENT_CHARACTER = 120
_DICTIONARY_PER_CHARACTER = 97
_UNKNOWN_CHARACTER = 250


def segment(run: str) -> list[str]:
    """Return the run's words, in simplified characters."""
    known = lexicon()
    run = run.replace("著", "着")  # Both scripts have 著, but in a question it is nearly always 着.
    run = "".join(c if c in known.characters else dictionary.simplified(c) for c in run)
    words = _cheapest_path(run, with_dictionary=False)
    # Opening the dictionary costs more than all the rest, so it waits for a sign of a missing word.
    lone = [len(word) == 1 and word not in known.grammar for word in words]
    if any(_cost(word, False) == _UNKNOWN_CHARACTER for word in words) or (True, True) in pairwise(lone):
        return _cheapest_path(run, with_dictionary=True)
    return words


def _cheapest_path(run: str, *, with_dictionary: bool) -> list[str]:
    best = [(0, 0)]  # Each prefix has its cost, and the start of its last word.
    for end in range(1, len(run) + 1):
        # A tie goes to the longer last word, which is right more often in Chinese.
        best.append(
            min(
                (best[start][0] + cost, start)
                for start in range(max(0, end - LONGEST_WORD), end)
                if (cost := _cost(run[start:end], with_dictionary))
            )
        )
    words = []
    end = len(run)
    while end:
        start = best[end][1]
        words.append(run[start:end])
        end = start
    return words[::-1]


def _cost(word: str, with_dictionary: bool) -> int | None:
    known = lexicon()
    if word in known.grammar:
        return _FUNCTION_CHARACTER if len(word) == 1 else _TERM
    if word in known.senses:
        return _CONTENT_CHARACTER if len(word) == 1 else _TERM
    if len(word) == 1:
        return _UNKNOWN_CHARACTER
    if with_dictionary and word in dictionary.entries(word[0]):
        return _DICTIONARY_PER_CHARACTER * len(word)
    return None
