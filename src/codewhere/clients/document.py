"""Another program's configuration file, which keeps its encoding, line ends, mode and links when edited."""

import os
import stat
from pathlib import Path
from typing import Any

from codewhere.clients import jsonc, toml
from codewhere.clients.rewriting import rewrite
from codewhere.decoding import encoding_of

MAX_BYTES = 256 << 20


def syntax_of(path: Path) -> Any:
    return toml if path.suffix == ".toml" else jsonc


class ConfigFile:
    """Methods raise `OSError` or `ValueError`, and then the file is as it was."""

    def __init__(self, path: Path) -> None:
        self.path = Path(os.path.realpath(path))
        self._syntax = syntax_of(path)
        self._original = self._read()
        self.existed = self._original is not None
        self.encoding, self._mark, text = _decoded(self._original or b"")
        # A file of mixed line ends is edited as it is.
        uniform = (end for end in ("\r\n", "\r") if end in text and "\n" not in text.replace(end, ""))
        self._line_end = next((end for end in uniform if "\r" not in text.replace(end, "")), "\n")
        self.text = self._first_text = text.replace(self._line_end, "\n")
        self.data = self._syntax.parse(self.text)
        if not isinstance(self.data, dict):
            raise ValueError("it is not an object")

    @property
    def has_comments(self) -> bool:
        """Whether it has what strict JSON forbids: comments or trailing commas."""
        return self._syntax is jsonc and not jsonc.is_plain(self.text)

    @property
    def has_lost_comments(self) -> bool:
        return bool(self._syntax.count_comments(self.text) < self._syntax.count_comments(self._first_text))

    def put(self, keys: list[str], value: Any) -> None:
        table = self._table(keys[:-1])
        if table.get(keys[-1]) != value:
            table[keys[-1]] = value
            self._accept(self._syntax.put(self.text, keys, value))

    def remove(self, keys: list[str]) -> None:
        del self._table(keys[:-1])[keys[-1]]
        text = self._syntax.remove(self.text, keys)
        if self.data.get(keys[0]) == {} and keys[0] not in self._syntax.parse(text):
            del self.data[keys[0]]  # In TOML, a table that was only implied goes with its last member.
        self._accept(text)

    def remove_if_empty(self, key: str) -> None:
        """A section that holds a comment stays."""
        if self.data.get(key) == {}:
            count = self._syntax.count_comments
            if count(self._syntax.remove(self.text, [key])) == count(self.text):
                self.remove([key])

    def save(self, *, private: bool) -> None:
        """`private` is for a new file; one that exists keeps its mode."""
        content = (self._mark + self.text.replace("\n", self._line_end)).encode(self.encoding)
        rewrite(self.path, content, self._original, private=private)

    def _read(self) -> bytes | None:
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return None
        if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_BYTES:
            raise ValueError("it is not an ordinary file")
        return self.path.read_bytes()

    def _table(self, keys: list[str]) -> dict[str, Any]:
        table: dict[str, Any] = self.data
        for key in keys:
            table = table.setdefault(key, {})
        return table

    def _accept(self, text: str) -> None:
        if repr(_sorted(self._syntax.parse(text))) != repr(_sorted(self.data)):  # Only repr finds NaN equal.
            raise ValueError("the edit would have changed other settings")
        self.text = text


def _sorted(value: Any) -> Any:
    return sorted((key, _sorted(item)) for key, item in value.items()) if isinstance(value, dict) else value


def _decoded(data: bytes) -> tuple[str, str, str]:
    """The encoding and byte order mark that give these very bytes back, and the text."""
    detected = encoding_of(data)
    text = data.decode(detected)
    for encoding in ("utf-8", "utf-16-le", "utf-16-be", detected):
        for mark in ("", "\ufeff"):
            if (mark + text).encode(encoding, "replace") == data:
                return encoding, mark, text
    raise ValueError("its encoding cannot be kept")
