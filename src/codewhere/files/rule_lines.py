"""The lines of an ignore file: those that git sees, and those that its author wrote."""

import codecs
import json
from collections.abc import Iterator
from contextlib import suppress

from codewhere.decoding import decode_unicode, with_line_feeds

Line = tuple[int, str]

# A few short names are too little to tell an encoding by, and a wrong guess would show private files.
# So a line counts in each of these. A wrong reading spells a name that no file has.
_CODE_PAGES = (
    *("utf-8", "gb18030", "big5hkscs", "cp950", "cp932", "euc_jp", "iso2022_jp_ext", "cp949"),
    *(f"cp{number}" for number in (*range(1250, 1259), 437, 850, 852, 866, 874)),
    *(f"iso8859_{number}" for number in (2, 5, 7, 13, 15)),
    *("koi8_r", "koi8_u", "mac_roman", "mac_cyrillic"),
)
_WIDE_LINE_FEED = "\n".encode("utf-16-le")
_OTHER_BOMS = (codecs.BOM_UTF16_BE, codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)
_ISO_2022_SHIFT = "\x1b$"
# In UTF-16 a character such as 上 holds the byte of a line feed, which splits its line into pieces.
_MAX_PIECES = 8


def as_git_reads(data: bytes) -> list[Line]:
    """Each byte is one character, and a NUL ends its line's pattern."""
    lines = data.removeprefix(codecs.BOM_UTF8).decode("latin-1").split("\n")
    return [(number, line.removesuffix("\r").partition("\0")[0]) for number, line in enumerate(lines, 1)]


def git_reads_as_written(data: bytes) -> bool:
    """Whether the patterns are in UTF-8, on lines that git tells apart. Comments may be in any encoding."""
    text = data.decode("utf-8-sig", "replace")
    if "\0" in text or with_line_feeds(text) != text.replace("\r\n", "\n"):
        return False
    patterns = (line for line in text.split("\n") if not line.startswith("#"))
    return not any("\ufffd" in line or _ISO_2022_SHIFT in line for line in patterns)


def as_written(data: bytes) -> list[Line]:
    """A line comes once for each way to read it."""
    if data.startswith(_OTHER_BOMS) or json.detect_encoding(data) == "utf-16-be":
        data = decode_unicode(data).encode()
    lines = _with_wide_lines(data) if b"\0" in data else _narrow_lines(data, 1)
    return [(number, line.removeprefix("\ufeff")) for number, line in lines]


def _narrow_lines(data: bytes, first: int) -> Iterator[Line]:
    data = with_line_feeds(data.decode("latin-1")).encode("latin-1")
    encodings = ("utf-8",) if git_reads_as_written(data) else _CODE_PAGES
    for number, line in enumerate(data.split(b"\n"), first):
        yield from ((number, reading) for reading in _decodings(line, encodings))


def _with_wide_lines(data: bytes) -> Iterator[Line]:
    """PowerShell writes and appends in UTF-16LE, so each such line may follow any number of narrow ones."""
    number = 1
    for part in data.split(_WIDE_LINE_FEED):
        pieces = part.split(b"\n")
        last = number + len(pieces) - 1
        if narrow := b"\n".join(b"" if b"\0" in piece else piece for piece in pieces[:-1]):
            yield from _narrow_lines(narrow + b"\n", number)
        if b"\0" not in pieces[-1]:
            yield from _narrow_lines(pieces[-1], last)
        for count in range(1, min(len(pieces), _MAX_PIECES) + 1):
            for text in _decodings(b"\n".join(pieces[-count:]), ("utf-16-le",)):
                yield from enumerate(text.removesuffix("\r").split("\r"), last)
        number = last + 1


def _decodings(line: bytes, encodings: tuple[str, ...]) -> list[str]:
    decodings = set()
    for encoding in encodings:
        with suppress(UnicodeError):
            decodings.add(line.decode(encoding))
    return sorted(decodings)
