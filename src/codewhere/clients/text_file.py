"""A user's text file, which keeps its encoding, line ends, mode and links when edited."""

import os
import stat
from pathlib import Path

from codewhere.clients.rewriting import rewrite
from codewhere.decoding import encoding_of

MAX_BYTES = 256 << 20


class TextFile:
    """Methods raise `OSError` or `ValueError`. The file has to lie inside `project`, if one is given."""

    def __init__(self, path: Path, project: Path | None = None) -> None:
        self.path = Path(os.path.realpath(path))
        if project and not self.path.is_relative_to(project):
            raise ValueError("it is a link that leads out of the project")
        self._original = self._read()
        self.existed = self._original is not None
        self.encoding, self._mark, text = _decoded(self._original or b"")
        # A file of mixed line ends is edited as it is.
        uniform = (end for end in ("\r\n", "\r") if end in text and "\n" not in text.replace(end, ""))
        self._line_end = next((end for end in uniform if "\r" not in text.replace(end, "")), "\n")
        self.text = text.replace(self._line_end, "\n")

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


def _decoded(data: bytes) -> tuple[str, str, str]:
    """The encoding and byte order mark that give these very bytes back, and the text."""
    detected = encoding_of(data)
    text = data.decode(detected)
    for encoding in ("utf-8", "utf-16-le", "utf-16-be", detected):
        for mark in ("", "\ufeff"):
            if (mark + text).encode(encoding, "replace") == data:
                return encoding, mark, text
    raise ValueError("its encoding cannot be kept")


def cause_of(error: Exception) -> str:
    return str(error.strerror if isinstance(error, OSError) else error)
