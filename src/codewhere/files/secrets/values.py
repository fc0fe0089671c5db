"""Tell a secret's value from a word, a name or a placeholder."""

import re

# Start, end and the rule's name.
Span = tuple[int, int, str]

_WORD = rb"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+"
_REFERENCE = rb"[$#]\{[\w .:@\[-]*+(?:[}(\]]|$)|\$\(\w|\{\{|<%|^[$%@:]?[{<%][\w .-]*[}>%]$|^\$[A-Za-z_]+\d*$|^%\(?\w+\)?s?$"
_FILLER = rb"(?i)xxxx|\*\*\*|\.\.\.|your[_-]|placeholder|change_?me|redacted"


def words(text: bytes) -> list[bytes]:
    """Split at punctuation, at digits and where the case changes."""
    return re.findall(_WORD, text)


def is_placeholder(value: bytes) -> bool:
    """Whether the value stands for a secret that is kept elsewhere."""
    return bool(re.search(_REFERENCE, value) or re.search(_FILLER, value))


def looks_random(value: bytes) -> bool:
    """Whether letters, digits and cases alternate more often than in names made of words."""
    if re.fullmatch(rb"(?=.*\d)(?=.*[a-fA-F])[0-9a-fA-F-]{16,}", value):
        return True
    pieces = words(value)
    length = sum(map(len, pieces))
    changes = len(pieces) - len(re.findall(rb"[A-Za-z0-9]+", value))
    readable = sum(len(piece) for piece in pieces if _is_pronounceable(piece))
    if changes < 3:
        return (
            length >= 16 and readable < 0.3 * length and max(map(len, pieces)) >= 12 and not value.isdigit()
        )
    return readable < 0.6 * length and changes >= length / 10


def _is_pronounceable(piece: bytes) -> bool:
    piece = piece.lower()
    consonants = piece.translate(None, b"aeiouy")
    return (
        len(piece) >= 3
        and len(consonants) <= 0.84 * len(piece)
        and not re.search(rb"[^aeiouy]{6}|q[^ul]", piece)
    )


def looks_like_password(value: bytes) -> bool:
    """People choose words with a digit, and a capital or a symbol."""
    return all(re.search(kind, value) for kind in (rb"[a-z]", rb"\d", rb"[A-Z!@#$%^&*]"))
