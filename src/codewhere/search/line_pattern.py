"""A literal text or a regular expression is matched line by line. RE2 does so in linear time."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator

import re2

from codewhere.errors import CodewhereError
from codewhere.search.text_blocks import TextBlock, terminated

# The capitals in these parts of an expression are syntax, and do not ask for letter case to matter.
_SYNTAX = re.compile(r"\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\.|\(\?P?<\w+>|\(\?[a-zU-]+")
_LINE_ANCHORS = {r"\A": "^", r"\z": "$", r"\Z": "$"}  # Each line counts as a text of its own.


class LinePattern:
    def __init__(self, query: str, *, is_regex: bool) -> None:
        """Letter case matters only if the query has a capital."""
        letters = _SYNTAX.sub("", query) if is_regex else query
        options = re2.Options()
        options.case_sensitive = letters != letters.lower()
        options.literal, options.never_nl, options.never_capture = not is_regex, True, True
        options.log_errors = False
        if is_regex:
            query = "(?m)" + _SYNTAX.sub(lambda part: _LINE_ANCHORS.get(part[0], part[0]), query)
        try:
            self._regex = re2.compile(query.encode(), options)
        except re2.error as error:
            cause = error.args[0].decode(errors="replace").replace("(?m)", "", 1)
            raise CodewhereError(
                "bad_regex",
                f"The regular expression cannot be used ({cause[:200]}).",
                "Use RE2's syntax, which has no look-around or back-references, or match it as text.",
            ) from None
        re2.purge()  # The library would keep 128 expressions, of up to 8 MB each.

    def counts(self, block: TextBlock) -> Counter[int]:
        """Count the matching lines of each file, which goes by its position in the block."""
        return Counter(bisect_right(block.starts, start) - 1 for start, _ in self._matches(block.data))

    def lines(self, data: bytes) -> Iterator[tuple[int, str]]:
        """Yield the number of each matching line, and the first text that matches in it."""
        number, counted = 1, 0
        for start, end in self._matches(terminated(data)):
            number, counted = number + data.count(b"\n", counted, start), start
            yield number, data[start:end].decode(errors="ignore")

    def _matches(self, data: bytes) -> Iterator[tuple[int, int]]:
        position = 0
        while position < len(data) and (match := self._regex.search(data, position)):
            start, end = match.span()
            if start == len(data):  # The last line break begins no line.
                return
            yield start, end
            position = data.find(b"\n", start) + 1 or len(data)
