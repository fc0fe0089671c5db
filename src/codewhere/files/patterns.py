"""Git's ignore patterns, as regular expressions that never backtrack into an earlier wildcard.

Glob libraries turn `*a*a*a*a*a*a*b` into an expression that takes exponential time, and any
repository can hold that line. Here every wildcard but the last commits to its first match.
"""

import os
import re
import string
import sys
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

_MAX_PATTERN_LENGTH = 4096
_TOKEN = r"\\.|\*+|\[[!^]?+\]?+(?:\[:[a-z]+:\]|\\.|[^\]\\])*+\]?|."
_MEMBER = r"\[:([a-z]+):\]|\\?(.)(?:-\\?(.))?"
_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t\r\n",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}


class Pattern(NamedTuple):
    source: str
    line: int
    text: str

    @property
    def negated(self) -> bool:
        return self.text.startswith("!")


class Patterns:
    """The numbered lines of one ignore file, matched by character. Invalid ones match nothing, as in git."""

    def __init__(self, source: str, lines: Iterable[tuple[int, str]], ignores_case: bool) -> None:
        self._ignores_case = ignores_case
        # The key is (is for folders, is matched against the whole path). The last line comes first.
        self._groups: dict[tuple[bool, bool], list[tuple[Pattern, str]]] = {}
        # Plain names are looked up, so that a long generated list costs no more than a short one.
        self._literals: dict[tuple[bool, bool, str], Pattern] = {}
        for number, line in reversed(list(lines)):
            self._add(Pattern(source, number, _trimmed(line)))
        self._matchers = {
            key: re.compile("|".join(rf"{regex}\Z()" for _, regex in group), re.DOTALL).match
            for key, group in self._groups.items()
        }

    def _subject(self, path: str) -> str:
        """macOS may spell an accent in a file's name differently from the editor that wrote the pattern."""
        return unicodedata.normalize("NFC", path.lower() if self._ignores_case else path)

    def _glob(self, line: str) -> str:
        return self._subject(line)

    def _add(self, pattern: Pattern) -> None:
        glob = self._glob(pattern.text).removeprefix("!")
        body = glob.removesuffix("/")
        if not body or pattern.text.startswith("#") or len(body) > _MAX_PATTERN_LENGTH:
            return
        anchored = "/" in body
        kinds = (True,) if glob.endswith("/") else (True, False)
        if set(body).isdisjoint("*?[\\"):
            for is_folder in kinds:
                self._literals.setdefault((is_folder, anchored, body.removeprefix("/")), pattern)
            return
        try:
            regex = _path_regex(body.removeprefix("/")) if anchored else _name_regex(_tokens(body))
        except ValueError:
            return
        for is_folder in kinds:
            self._groups.setdefault((is_folder, anchored), []).append((pattern, regex))

    def last_match(self, path: str, is_folder: bool) -> Pattern | None:
        """The last line that matches `path` itself, which is relative to the ignore file's folder."""
        path = self._subject(path)
        found = []
        for anchored, subject in ((False, path.rpartition("/")[2]), (True, path)):
            if literal := self._literals.get((is_folder, anchored, subject)):
                found.append(literal)
            matcher = self._matchers.get((is_folder, anchored))
            if matcher and (match := matcher(subject)):
                found.append(self._groups[is_folder, anchored][(match.lastindex or 0) - 1][0])
        return max(found, default=None)


class BytePatterns(Patterns):
    """Matches as git does: by byte, and with no case outside ASCII. Each character of a line is one byte."""

    def last_match(self, path: str, is_folder: bool) -> Pattern | None:
        pattern = super().last_match(path, is_folder)
        return pattern and pattern._replace(text=pattern.text.encode("latin-1").decode(errors="replace"))

    def _subject(self, path: str) -> str:
        name = _precomposed(os.fsencode(path))
        return (name.lower() if self._ignores_case else name).decode("latin-1")

    def _glob(self, line: str) -> str:
        glob = _precomposed(line.encode("latin-1")).decode("latin-1")
        return "".join(map(_folded, _tokens(glob))) if self._ignores_case else glob


def path_matches(glob: str, path: str, ignores_case: bool = False) -> bool:
    """Whether one of git's globs matches all of `path`."""
    try:
        regex = _path_regex(glob[:_MAX_PATTERN_LENGTH])
    except ValueError:
        return False
    return re.fullmatch(regex, path, re.IGNORECASE if ignores_case else 0) is not None


def _precomposed(name: bytes) -> bytes:
    """On macOS, git joins the accents in a name to their letters."""
    return os.fsencode(unicodedata.normalize("NFC", os.fsdecode(name))) if sys.platform == "darwin" else name


def _folded(token: str) -> str:
    """The token for a name in lower case. Git leaves alone a letter that is quoted, or single in a set."""
    if not token.startswith("["):
        return token.lower() if token in string.ascii_uppercase else token
    negation = token[1] if token.startswith(("[!", "[^")) else ""

    def with_lower_case(member: re.Match[str]) -> str:
        name, low, high = member.groups()
        if name == "upper":
            return "[:alpha:]"
        capitals = (letter for letter in string.ascii_uppercase if high and low <= letter <= high)
        return member[0] + "".join(f"{letter}-{letter}" for letter in capitals).lower()

    if not token.endswith("]"):
        return token
    return f"[{negation}{re.sub(_MEMBER, with_lower_case, token[1 + len(negation) : -1], flags=re.DOTALL)}]"


def _trimmed(line: str) -> str:
    """Drop trailing spaces, but not one that a backslash quotes."""
    text = line.rstrip(" ")
    backslashes = len(text) - len(text.rstrip("\\"))
    return line[: len(text) + backslashes % 2]


def _tokens(glob: str) -> list[str]:
    return re.findall(_TOKEN, glob, re.DOTALL)


def _path_regex(glob: str) -> str:
    names: list[list[str]] = [[]]
    for token in _tokens(glob):
        if token in ("/", "\\/"):
            names.append([])
        else:
            names[-1].append(token)
    if _is_globstar(names[-1]):
        names.append(["*"])
    runs = [""]
    for position, name in enumerate(names, 1):
        if _is_globstar(name):
            runs.append("")
        else:
            runs[-1] += f"(?>{_name_regex(name)}/)" if position < len(names) else _name_regex(name)
    return _joined(runs, "(?:[^/]*+/)*")


def _is_globstar(tokens: list[str]) -> bool:
    return len(tokens) == 1 and tokens[0].startswith("**")


def _name_regex(tokens: list[str]) -> str:
    runs = [""]
    for token in tokens:
        if token.startswith("*"):
            runs.append("")
        else:
            runs[-1] += _character_regex(token)
    return _joined(runs, "[^/]*")


def _joined(runs: list[str], wildcard: str) -> str:
    """Put `wildcard` between runs of fixed length. The earliest place for a middle run is always the best."""
    if len(runs) == 1:
        return runs[0]
    return runs[0] + "".join(f"(?>{wildcard}?{run})" for run in runs[1:-1]) + wildcard + runs[-1]


def _character_regex(token: str) -> str:
    if token == "?":
        return "[^/]"
    if token == "\\":
        raise ValueError("a backslash quotes nothing")
    return _set_regex(token) if token.startswith("[") else re.escape(token[-1])


def _set_regex(token: str) -> str:
    negated = token.startswith(("[!", "[^"))
    members = token[1 + negated : -1]
    if not members or not token.endswith("]"):
        raise ValueError("a set is not closed")
    regex = ""
    for name, low, high in re.findall(_MEMBER, members, re.DOTALL):
        if name and name not in _CLASSES:
            raise ValueError("unknown character class")
        regex += _CLASSES[name] if name else f"{re.escape(low)}-{re.escape(max(low, high))}"
    return f"(?!/)[{'^' * negated}{regex}]"
