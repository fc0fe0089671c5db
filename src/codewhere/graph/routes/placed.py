"""A file's web facts once its names are resolved. They are stored, and joined with all others."""

import re
from zlib import crc32

import msgspec

from codewhere.graph.routes.patterns import unread
from codewhere.syntax.web_facts import MountKind, RouteDetails

SHARED = "@"  # The id of a router that files share by name begins with this.
_PARAMETER = re.compile(r"\{(?P<name>\w+)@(?P<number>\d*)\}")  # A function's parameter stands in a path so.


def filled(path: str, arguments: tuple[tuple[str, str], ...] = ()) -> str:
    """Puts in the arguments. A parameter that is given none stays a variable that was not read."""
    given = dict(arguments)
    return _PARAMETER.sub(lambda found: given.get(found["number"], unread(found["name"])), path)


def parameter_number(router: str) -> str:
    """A parameter has the id that it would have as a router, but that may not stand in a path."""
    return str(crc32(router.encode("utf-8", "replace")))


class PlacedRoute(msgspec.Struct, array_like=True, gc=False):
    node: int
    method: str
    path: str
    router: str  # Routers are known by ids, and "" is none.
    handlers: list[int]
    details: RouteDetails
    base: str = ""  # Configuration files put this before all its other prefixes.


class PlacedMount(msgspec.Struct, array_like=True, gc=False):
    kind: MountKind
    parent: str
    child: str
    prefix: str
    arguments: tuple[
        tuple[str, str], ...
    ] = ()  # Each is a parameter's number, with the text that it is given.


class PlacedRequest(msgspec.Struct, array_like=True, gc=False):
    source: int
    line: int
    method: str
    url: str
    client: str


class Placed(msgspec.Struct, array_like=True, gc=False):
    routes: list[PlacedRoute]
    mounts: list[PlacedMount]
    requests: list[PlacedRequest]


decode_placed = msgspec.msgpack.Decoder(Placed).decode
