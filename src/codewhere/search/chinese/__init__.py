"""Offline translation of a Chinese question about code into English words."""

from codewhere.search.chinese.translation import Translation, translate

__all__ = ["Translation", "translate"]
