"""Keeps paths outside the allowlist out of what a server says, whichever layer wrote the sentence."""

import os
import re
from collections.abc import Callable
from functools import partial, wraps
from pathlib import PurePath
from typing import Any, ParamSpec, TypeVar

from codewhere.errors import CodewhereError
from codewhere.notices.base import Notice
from codewhere.workspace.allowlist import PathAllowlist

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

OUTSIDE = "(a path outside the allowed folders)"
# An absolute path in a sentence: between quotes, or else up to the next space.
_START = r"(?:/|[A-Za-z]:\\)"
_PATH = rf"""(?<=(?<!\w)'){_START}[^']+(?=')|(?<![^\s(`"]){_START}[^\s`"]*[^\s`".,:;)]"""
# The fields of replies that hold our own sentences, and those that hold more such records.
_SENTENCES = ("message", "hint", "state", "remedy", "problem")
_RECORDS = ("components", "jobs", "roots")


def veiled(method: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    @wraps(method)
    def veiling(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        owner: Any = arguments[0]
        allowlist: PathAllowlist = getattr(owner, "workspace", owner).allowlist
        if allowlist.folders is None:
            return method(*arguments, **named)
        asked = " ".join(value for value in (*arguments, *named.values()) if isinstance(value, str))
        veil = partial(re.sub, _PATH, partial(_shown, allowlist, asked))
        try:
            reply = method(*arguments, **named)
        except CodewhereError as error:
            error.message, remedy = veil(error.message), error.remedy
            error.remedy = veil(remedy) if isinstance(remedy, str) else _redacted(remedy, veil)
            raise
        _veil_sentences(reply, veil)
        return reply

    return veiling


def _shown(allowlist: PathAllowlist, asked: str, match: re.Match[str]) -> str:
    path, parts = match[0], PurePath(match[0]).parts
    # A route or an ignore pattern looks like a path, but does not lead into a folder of this machine.
    is_local = len(parts) > 2 and os.path.isdir(os.path.join(*parts[:2]))
    # A space in the name of an allowed folder ends the match early.
    is_cut_short = any(
        len(folder) > len(path) and match.string.startswith(folder, match.start())
        for folder in allowlist.folders or ()
    )
    return path if not is_local or is_cut_short or path in asked or allowlist.allows(path) else OUTSIDE


def _redacted(notice: Notice, redact: Callable[[str], str]) -> Notice:
    def shown(text: str) -> str:
        is_path = os.path.isabs(text) and "'" not in text  # Only quotes keep a path with spaces whole.
        return redact(redact(f"'{text}'")[1:-1] if is_path else text)

    texts = {name: shown(value) for name, value in notice.arguments.items() if isinstance(value, str)}
    return Notice(notice.code, notice.arguments | texts)


def _veil_sentences(record: object, veil: Callable[[str], str]) -> None:
    for name in _SENTENCES:
        if isinstance(sentence := getattr(record, name, None), str):
            setattr(record, name, veil(sentence))
    notices: list[Notice] = getattr(record, "notices", [])
    notices[:] = [_redacted(notice, veil) for notice in notices]
    for name in _RECORDS:
        inner = getattr(record, name, ())
        for each in inner.values() if isinstance(inner, dict) else inner:
            _veil_sentences(each, veil)
