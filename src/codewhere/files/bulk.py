"""Tell binary data, minified code and generated data from what people write."""

_PROSE = frozenset((".md", ".mdx", ".markdown", ".rst", ".txt", ".adoc", ".tex", ".org", ".ipynb"))
_ROWS = frozenset((".csv", ".tsv", ".jsonl", ".ndjson", ".geojson", ".log", ".dat", ".svg", ".har", ".snap"))
_TREES = frozenset((".json", ".xml"))

_MAX_NOISE = 0.05
_MAX_ASSET_MARKS = 0.005
_MAX_ROWS_LENGTH = 32_000
_MAX_TREE_LENGTH = 256_000
_MAX_TABLE_LENGTH = 100_000
_LONG_LINE = 2_000
_MAX_LONG_LINES_LENGTH = 8_000
_MAX_PARAGRAPH = 100_000
_SAMPLE_LENGTH = 64_000
_NUMBER_MARKS = b"0123456789abcdefABCDEFxXuUL"


def is_binary(text: str) -> bool:
    """For git, one NUL makes a file binary. Source may hold a few in its strings, so we ask for more."""
    nuls = text.count("\0")
    return nuls > 0 and nuls + text.count("\ufffd") > _MAX_NOISE * len(text)


def bulk_reason(text: str, suffix: str) -> str | None:
    """Why the text is not worth indexing, if it is not."""
    if len(text) <= _MAX_LONG_LINES_LENGTH:
        return None
    if len(text) > (_MAX_ROWS_LENGTH if suffix in _ROWS else _MAX_TREE_LENGTH) and suffix in _ROWS | _TREES:
        return "generated"
    if _is_mostly_long_lines(text, _MAX_PARAGRAPH if suffix in _PROSE else _LONG_LINE):
        if suffix in _ROWS | _TREES:
            return "generated"
        if suffix in _PROSE or not _embeds_an_asset(text):
            return "minified"
    return "generated" if len(text) > _MAX_TABLE_LENGTH and _is_mostly_numbers(text) else None


def _is_mostly_long_lines(text: str, long_line: int) -> bool:
    lines = text.count("\n") + 1
    if len(text) < 200 * lines:
        return False
    lengths = [len(line) for line in text.split("\n")]
    return sum(length for length in lengths if length > long_line) > 0.9 * len(text)


def _embeds_an_asset(text: str) -> bool:
    """Whether written lines surround a few long ones that hold no statements, such as an icon or a font."""
    lines = [line for line in text.split("\n") if line.strip()]
    long_lines = [line for line in lines if len(line) > _LONG_LINE]
    marks = sum(line.count(mark) for line in long_lines for mark in ";({[")
    return 2 * len(long_lines) <= len(lines) and marks < _MAX_ASSET_MARKS * len(text)


def _is_mostly_numbers(text: str) -> bool:
    # An odd step does not fall in line with columns of even width.
    sample = text[:: len(text) // _SAMPLE_LENGTH | 1].encode()
    digits = len(sample) - len(sample.translate(None, b"0123456789"))
    others = sample.translate(None, _NUMBER_MARKS + bytes(range(48)) + b":;<=>[\\]{|}")
    return digits > 5 * len(others)
