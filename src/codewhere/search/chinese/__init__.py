"""A Chinese question about code is translated into English words, offline."""

from codewhere.search.chinese.translation import Translation, translate

__all__ = ["Translation", "translate"]
