"""Decodes bytes into text."""

import json

# Nearly any bytes are valid in a single-byte encoding, so one listed here would claim the UTF-8 files that
# hold a stray byte, and garble all their other text.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5", "cp932", "euc-jp", "iso-2022-jp", "cp949"),
)


def decode(data: bytes) -> str:
    """The text, without a BOM and with `\\n` line ends. A byte that does not fit becomes U+FFFD."""
    return with_line_feeds(data.decode(encoding_of(data), "replace"))


def decode_unicode(data: bytes) -> str:
    """As `decode`, for UTF-8, UTF-16 and UTF-32 alone. It spares a command the loading of chardet."""
    return with_line_feeds(data.decode(json.detect_encoding(data), "replace"))


def encoding_of(data: bytes) -> str:
    import chardet

    detected = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, no_match_encoding="utf-8"
    )
    return detected["encoding"] or "utf-8"


def with_line_feeds(text: str) -> str:
    """A lone carriage return ends a line only if no line feed comes before the end of the text."""
    text = text.replace("\r\n", "\n")
    return text if "\n" in text.rstrip("\n") else text.replace("\r", "\n")
