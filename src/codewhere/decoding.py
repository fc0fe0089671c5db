"""Bytes to text, for source files, ignore files and settings alike."""

import chardet


def decode(data: bytes) -> str:
    """Return the text, without a BOM and with `\\n` line ends. Raises `ValueError` if it is not text."""
    encoding = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        prefer_superset=True,
        # These are spelled in ASCII, so ordinary code can pass for them.
        exclude_encodings=("utf-7", "hz"),
    )["encoding"]
    if encoding is None:
        raise ValueError("it is not text")
    text = data.decode(encoding)
    # Among line feeds, a lone carriage return starts no line for git or grep.
    return text.replace("\r\n" if "\n" in text else "\r", "\n")
