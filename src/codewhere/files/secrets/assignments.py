"""Random-looking values that are given to a secret-like name, in any syntax."""

import re
from collections.abc import Iterator
from functools import cache

from codewhere.files.secrets.values import Span, is_placeholder, looks_like_password, looks_random, words

_KEYWORDS = (b"pass", b"pwd", b"secret", b"token", b"key", b"auth", b"credential")

_QUOTE = r"""(?:[a-z@]{1,2}\#?)?\\?["'`]{1,3}+"""
_AFTER_KEYWORD = rf"""
    (?P<rest>[\w-]{{0,40}}+)
    (?: \\?["'`]\]? | \[\w{{0,9}}\] )?+ [ \t]{{0,40}}+
    (?:
        (?: :[ \t]?[\w&'<>\[\].|?\ ]{{1,40}}+ | \w{{1,20}}+[ ] | as[ ]string[ ] )? ={{1,3}}  # maybe typed
      | => | := | \?= | <- | \|\|=
      | (?: \|\| | \?\? ) (?=[ ]["'])                                    # a default
      | (?: ,?\s{{0,40}}+ ["']?value["']? )? [ ]?[:=] (?: [ ][|>]-? )?   # maybe name: X, value: Y
      | > (?: <!\[cdata\[ )?                                             # XML
      | (?<=[ \t]) (?=[\w+/=-]{{16}}|["'])                               # ENV X value, or a C macro
      | (?: (?<=["']), | \( ) (?=\s{{0,80}}+{_QUOTE})                    # define('X', ...), setX(...)
    )
    \s{{0,80}}+ (?: \(\s{{0,80}}+ )?
    (?: (?P<quote>{_QUOTE}) (?=\S{{8}}) | (?=[^\s"'`(),;<>\[\]{{}}]{{8}}) )
"""
_QUOTED = rb"(?:[^\s%(quote)b\\]++|\\[^\s%(quote)b])*+"
_BARE = rb"""(?:[^\s"'`\\(),;<>\[\]{}&]++|&(?!\w{1,40}=))*+"""
# In "token="+name+"&", what seems to be quoted is the code between two strings.
_BETWEEN_STRINGS = (
    rb"[),;][\w$.,();]*[,(=:\[{]|\+[\w$.()\[\]]{1,24}\+|\+[\w$]+[(.][\w$.,;()\[\]+]*|\.\$[\w>.()\[\]-]*"
)
_CODE = rb"[$@&*!:+-]{0,2}[A-Za-z_][\w.:?!-]*"
_NUMBER = rb"-?(?:0x[0-9a-fA-F_]{1,19}|[\d._]+)[a-zA-Z]{0,3}\d{0,2}"
_NAME_START = rb"[\w.-]*+"

_PASSWORDS = frozenset((b"password", b"passwd", b"pass", b"pwd", b"passphrase", b"passcode"))
_SECRET_WORD = (
    rb"(?:password|passwd|passphrase|secret|token|credential)s?$|^(?:db)?(?:pass|pwd)$|^auth(?:orization)?$"
    rb"|(?:api|secret|access|private|priv|auth|app|master|sign|signing|encryption|account|license|client"
    rb"|subscription|hmac|aes|jwt|session|admin|service|shared)_?keys?$"
)
# A name that goes on with one of these is about a secret, and is not one.
_ABOUT = frozenset(
    b"id ids name names type kind url uri endpoint path file dir field header prefix suffix label hash hashed"
    b" hasher digest sha checksum length size pattern regex format chars alphabet address class env".split()
)
_NOT_SECRET_KEYS = frozenset(b"pub cache primary foreign sort idempotency row partition".split())


@cache
def _pattern(keyword: bytes) -> re.Pattern[bytes]:
    # One pattern for each keyword, because a search for a literal start is many times faster.
    return re.compile(keyword + _AFTER_KEYWORD.encode(), re.VERBOSE)


def assigned_secrets(data: bytes, lower: bytes) -> Iterator[Span]:
    for keyword in _KEYWORDS:
        if (first := lower.find(keyword)) < 0:
            continue
        bare_end = 0
        for match in _pattern(keyword).finditer(lower, first):
            start, quoted = match.end(), bool(match["quote"])
            if not quoted and start < bare_end:
                continue
            before = data[max(0, match.start() - 40) : match.start()]
            name = _leading(_NAME_START, before[::-1], 0)[::-1] + data[match.start() : match.end("rest")]
            kind = _kind(name)
            if kind is None:
                continue
            value = _leading(_QUOTED % {b"quote": data[start - 1 : start]} if quoted else _BARE, data, start)
            end = start + len(value)
            if not quoted:
                bare_end = end
            if _is_whole_value(data, start, end, quoted) and _is_secret(value, kind, quoted):
                yield start, end, "assigned_secret"


def _is_whole_value(data: bytes, start: int, end: int, quoted: bool) -> bool:
    """Not if it is the start of a sentence or a call, or the key of the next entry."""
    if not quoted:
        return data[end - 1 : end] != b":" and not data.startswith((b"(", b"[", b"{"), end)
    quote = data[start - 1 : start]
    if data.startswith(quote * 3, start - 3) and data.startswith(b"\n", end):
        return True
    return data.startswith((quote, b"\\"), end) and not data.startswith(quote + b":", end)


def _leading(pattern: bytes, data: bytes, start: int) -> bytes:
    match = re.compile(pattern).match(data, start)
    return match[0] if match else b""


def _kind(name: bytes) -> str | None:
    """Whether the name is of a "password", another "secret", or a "key" that may be neither."""
    parts = [word.lower() for word in words(name)]
    if b"public" in parts and b"key" in parts and b"secret" not in parts:
        return None
    for position in range(len(parts), 0, -1):
        word = parts[position - 1]
        if word in _ABOUT:
            return None
        if word in _PASSWORDS or word.endswith(b"password"):
            return "password"
        if re.search(_SECRET_WORD, word) or re.search(_SECRET_WORD, b"_".join(parts[:position][-2:])):
            return "secret"
        if word == b"key":
            return "key" if _NOT_SECRET_KEYS.isdisjoint(parts) else None
    return None


def _is_secret(value: bytes, kind: str, quoted: bool) -> bool:
    if len(value) < 8 or b"://" in value or is_placeholder(value):
        return False
    # Prose in another script, whose characters stand here as "?", or a path, a pattern or JSON.
    if b"???" in value or re.match(rb"\$\.[.\[]|\{[\"']|\[\^?\w-|(?:/[a-z]+\d?){2,}$", value):
        return False
    if len(re.sub(rb"\W", b"", value)) < len(value) / 2:
        return False
    if re.fullmatch(_BETWEEN_STRINGS if quoted else _NUMBER, value):
        return False
    if kind == "key":
        return bool(re.fullmatch(rb"(?:base64:)?[\w+/=-]{20,}", value)) and looks_random(value)
    # Unquoted, a word may be a variable, though hardly one that ends in a year or a count.
    is_literal = quoted or not re.fullmatch(_CODE, value) or re.fullmatch(rb"[A-Za-z]+\d{3,}!?", value)
    return looks_random(value) or (kind == "password" and bool(is_literal) and looks_like_password(value))
