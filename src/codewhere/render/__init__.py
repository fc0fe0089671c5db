"""Replies as compact plain text, for agents and for pipes: locations first, code verbatim."""

from collections.abc import Iterator
from importlib import import_module

from codewhere.engine.replies.base import Answer
from codewhere.render.base import lines_of

# Each module registers its kinds of reply. They load in turn, so that a search loads only the first.
_RENDERERS = ("code", "state", "graph", "routes", "overview", "dependencies")


def body_lines(reply: object) -> Iterator[str]:
    for module in _RENDERERS:
        if lines_of.dispatch(type(reply)) is lines_of.dispatch(object):
            import_module(f"codewhere.render.{module}")
    return lines_of(reply)


def as_text(reply: object) -> str:
    """The status comes first unless it is `ready`; then the body; then any advice."""
    lines = list(body_lines(reply))
    if isinstance(reply, Answer) and reply.status != "ready":
        lines.insert(0, f"{reply.status}: {reply.hint}")
    elif isinstance(reply, Answer) and reply.hint:
        lines.append(f"Note: {reply.hint}")
    return "\n".join(lines)
