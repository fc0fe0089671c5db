"""How the reader of the current request reaches codewhere, which decides how remedies are worded."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal, NamedTuple


class Interface(NamedTuple):
    kind: Literal["python", "command_line", "mcp", "page"]
    tools: Collection[str] = ()


PYTHON = Interface("python")
COMMAND_LINE = Interface("command_line")
PAGE = Interface("page")

# This is set for each request, as a locale would be, because one engine may serve agents and the page.
current_interface = ContextVar("current_interface", default=PYTHON)


@contextmanager
def using_interface(interface: Interface) -> Iterator[None]:
    token = current_interface.set(interface)
    try:
        yield
    finally:
        current_interface.reset(token)
