"""Bytes to text, for source files, ignore files and settings alike."""

import chardet


def decode(data: bytes) -> str:
    """Return the text, without a BOM and with `\\n` line ends. Raises `ValueError` if it is not text."""
    encoding = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise ValueError("it is not text")
    return data.decode(encoding).replace("\r\n", "\n")
