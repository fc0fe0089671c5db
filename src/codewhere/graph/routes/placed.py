"""A file's web facts once its names are resolved. They are stored, and joined with all others."""

import msgspec

from codewhere.syntax.web_facts import MountKind, RouteDetails

SHARED = "@"  # The id of a router that files share by name begins with this.


class PlacedRoute(msgspec.Struct, array_like=True, gc=False):
    node: int
    method: str
    path: str
    router: str  # Routers are known by ids, and "" is none.
    handlers: list[int]
    details: RouteDetails


class PlacedMount(msgspec.Struct, array_like=True, gc=False):
    kind: MountKind
    parent: str
    child: str
    prefix: str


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
