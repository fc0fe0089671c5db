"""Turns what can go wrong below the engine into errors that name the cause and the remedy."""

import sqlite3
from collections.abc import Callable, Iterable
from functools import wraps
from typing import ParamSpec, TypeVar

from codewhere.descriptors import TooManyOpenFiles, is_exhaustion
from codewhere.engine.replies.base import Answer
from codewhere.errors import CodewhereError
from codewhere.index.progress import Cancelled
from codewhere.notices.base import worded
from codewhere.storage import Damaged
from codewhere.workspace.path_redaction import veiled

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def operation(method: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For a method of the engine, or a function that takes the workspace first."""
    return veiled(_explained(method))


def _explained(method: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    @wraps(method)
    def guarded(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        _require_unicode([*arguments, *named.values()])
        try:
            reply = method(*arguments, **named)
        except Cancelled:
            raise CodewhereError(
                "cancelled", "Indexing was cancelled.", "Ask again to go on with it."
            ) from None
        except Damaged as error:
            raise CodewhereError(
                "damaged", f"The index is damaged ({error}).", "Run `codewhere index --force`."
            ) from error
        except (OSError, sqlite3.OperationalError) as error:
            raise storage_failure(error) from error
        if isinstance(reply, Answer):
            reply.hint = f"{worded(reply.notices)} {reply.hint}".strip()
        return reply

    return guarded


def storage_failure(error: OSError | sqlite3.Error) -> CodewhereError:
    """Neither a lack of descriptors nor another process's lock is the disk's fault."""
    if is_exhaustion(error):
        return TooManyOpenFiles()
    if getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY:
        return CodewhereError(
            "busy",
            "Another process keeps a database of the data folder locked.",
            "Ask again. `codewhere doctor` names the process if it is suspended.",
        )
    return CodewhereError(
        "storage_failed",
        f"The data folder cannot be used ({error}).",
        "Check its free space and permissions, or move it with CODEWHERE_HOME.",
    )


def _require_unicode(values: Iterable[object]) -> None:
    """A shell or a JSON escape can pass bytes that are no text, which nothing below could store or print."""
    for value in values:
        if isinstance(value, list | tuple):
            _require_unicode(value)
        elif isinstance(value, str) and value.encode(errors="replace").decode() != value:
            raise CodewhereError(
                "bad_argument", "An argument is not valid Unicode.", "Set the terminal or client to UTF-8."
            )
