"""Bytes to text, for source files, ignore files and settings alike."""

from contextlib import suppress
from pathlib import Path

from blake3 import blake3


def decode(data: bytes, notes: str = "") -> str:
    """Return the text, without a BOM and with `\\n` line ends. Raises `ValueError` if it is not text.

    The detector takes 80 ms to load. For files that each command reads, `notes` names a folder
    that remembers its answers by the content's hash.
    """
    text = data.decode(_remembered_encoding(data, Path(notes)) if notes else encoding_of(data))
    # Among line feeds, a lone carriage return starts no line for git or grep.
    return text.replace("\r\n" if "\n" in text else "\r", "\n")


def encoding_of(data: bytes) -> str:
    import chardet

    encoding = chardet.detect(
        data.replace(b"\x1b[", b" ["),  # a short script's colour codes would make it count as binary
        max_bytes=len(data) + 1,
        prefer_superset=True,
        # These are spelled in ASCII, so ordinary code can pass for them.
        exclude_encodings=("utf-7", "hz"),
    )["encoding"]
    if encoding is None:
        raise ValueError("it is not text")
    return encoding


def _remembered_encoding(data: bytes, notes: Path) -> str:
    # The note is an empty file with the answer in its name, so it is never half written.
    digest = blake3(data).hexdigest(16)
    for note in notes.glob(f"{digest}.*"):
        return note.name.partition(".")[2]
    encoding = encoding_of(data)
    with suppress(OSError):
        notes.mkdir(mode=0o700, exist_ok=True)
        (notes / f"{digest}.{encoding}").touch()
    return encoding
