"""The function that each kind of reply registers its text with, and the pieces they share."""

import json
from collections.abc import Iterator
from functools import singledispatch

from codewhere.engine.replies.base import Failure, Message, Skips


@singledispatch
def lines_of(reply: object) -> Iterator[str]:
    raise TypeError(f"{type(reply).__name__} has no text form")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def skips(skipped: Skips) -> str:
    return ", ".join(f"{number:,} {reason}" for reason, number in skipped.reasons.items()) or "nothing"


def safe(path: str) -> str:
    """A file's name may hold a line break, which would let it pose as another hit."""
    return path if path.isprintable() else json.dumps(path, ensure_ascii=False)


@lines_of.register
def _failure(reply: Failure) -> Iterator[str]:
    yield " ".join(f"error ({reply.code}): {reply.error} {reply.hint}".splitlines())


@lines_of.register
def _message(reply: Message) -> Iterator[str]:
    yield reply.message
