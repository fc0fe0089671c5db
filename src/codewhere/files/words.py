"""What it means for a text to spell a name as a word."""

import re


def word_pattern(name: str) -> str:
    """It begins with the name itself, which lets the engine skip to it."""
    escaped = re.escape(name)
    before = rf"(?<!\w{escaped})" if re.match(r"\w", name) else ""
    return escaped + before + (r"(?!\w)" if re.match(r"\w", name[-1]) else "")
