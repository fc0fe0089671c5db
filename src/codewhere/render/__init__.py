"""Replies as compact plain text, for agents and for pipes: locations first, code verbatim."""

from codewhere.render import code, state
from codewhere.render.base import as_text

__all__ = ["as_text", "code", "state"]
