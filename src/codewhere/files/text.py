"""Turns a file's bytes into the text that may be indexed and shown."""

from codewhere.decoding import decode
from codewhere.files.bulk import bulk_reason, is_binary
from codewhere.files.notebooks import notebook_view
from codewhere.files.secrets import Text, mask
from codewhere.files.skips import Skipped

__all__ = ["Text", "mask_file", "to_text"]

# These have no language of their own in the index, and are masked like the one that they resemble.
_READ_AS = {
    **dict.fromkeys((".cnf", ".service", ".config", ".cf", ".acl", ".prefs", ".xcconfig"), "ini"),
    **dict.fromkeys((".bicep", ".jsonnet", ".libsonnet", ".cue", ".prisma"), "json"),
}


def to_text(data: bytes, suffix: str, language: str = "text", is_translation: bool = False) -> Text:
    """Decode and mask, keeping line numbers. Raises `Skipped`. Depends on nothing but its arguments."""
    text = decode(data)
    if is_binary(text):
        raise Skipped("binary")
    if suffix == ".ipynb":
        text = notebook_view(text)
    if reason := bulk_reason(text, suffix):
        raise Skipped(reason)
    return mask_file(text, suffix, language, is_translation)


def mask_file(text: str, suffix: str, language: str, is_translation: bool) -> Text:
    return mask(text, _READ_AS.get(suffix, language), is_translation)
