"""Keeps paths outside the allowlist out of what a server says, whichever layer wrote the sentence."""

import os
import re
from collections.abc import Iterable
from pathlib import PurePath

from codewhere.errors import CodewhereError
from codewhere.notices.base import Notice
from codewhere.workspace.allowlist import PathAllowlist

REDACTED = "(a path outside the allowed folders)"

_ROOT = r"(?:/|[A-Za-z]:\\)"
_QUOTED_PATH = rf"(?<=(?<!\w)'){_ROOT}[^']+(?=')"
# A path without quotes ends at the next space, and the punctuation after it is not part of it.
_BARE_PATH = rf"""(?<![^\s(`"]){_ROOT}[^\s`"]*[^\s`".,:;)]"""

# These fields of a reply hold our own sentences. The user's code, in other fields, is never changed.
_SENTENCE_FIELDS = ("message", "state", "remedy", "problem")
_NESTED_FIELDS = ("components", "jobs", "roots")


class PathRedactor:
    """Redacts the reply or the error of one request. A path that the request itself gave stays visible."""

    def __init__(self, allowlist: PathAllowlist, arguments: Iterable[object]) -> None:
        self._allowlist = allowlist
        self._request = " ".join(value for value in arguments if isinstance(value, str))

    def redact_error(self, error: CodewhereError) -> None:
        remedy = error.remedy
        error.message = self._text(error.message)
        error.remedy = self._text(remedy) if isinstance(remedy, str) else self._notice(remedy)

    def redact_reply(self, reply: object) -> None:
        for field in _SENTENCE_FIELDS:
            if isinstance(sentence := getattr(reply, field, None), str):
                setattr(reply, field, self._text(sentence))
        notices: list[Notice] = getattr(reply, "notices", [])
        notices[:] = map(self._notice, notices)
        for field in _NESTED_FIELDS:
            records = getattr(reply, field, ())
            for record in records.values() if isinstance(records, dict) else records:
                self.redact_reply(record)

    def _notice(self, notice: Notice) -> Notice:
        arguments = notice.arguments
        texts = {name: self._argument(value) for name, value in arguments.items() if isinstance(value, str)}
        return Notice(notice.code, arguments | texts)

    def _argument(self, text: str) -> str:
        if os.path.isabs(text) and "'" not in text:  # Only quotes keep a path with spaces whole.
            text = self._text(f"'{text}'")[1:-1]
        return self._text(text)

    def _text(self, text: str) -> str:
        if self._allowlist.folders is None:
            return text
        pattern = f"{_QUOTED_PATH}|{_BARE_PATH}"
        return re.sub(pattern, lambda match: match[0] if self._may_show(match) else REDACTED, text)

    def _may_show(self, match: re.Match[str]) -> bool:
        path, parts = match[0], PurePath(match[0]).parts
        # A route or an ignore pattern looks like a path, but does not lead into a folder of this machine.
        is_on_disk = len(parts) > 2 and os.path.isdir(os.path.join(*parts[:2]))
        # A space in the name of an allowed folder ends the match early.
        begins_allowed_folder = any(
            len(folder) > len(path) and match.string.startswith(folder, match.start())
            for folder in self._allowlist.folders or ()
        )
        return (
            not is_on_disk or begins_allowed_folder or path in self._request or self._allowlist.allows(path)
        )
