"""`POST /api/NAME` for each call. These routes belong behind the key."""

import logging

import anyio
import anyio.to_thread
import msgspec
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from codewhere.engine.api import Engine
from codewhere.engine.replies.base import Answer, Failure
from codewhere.errors import CodewhereError
from codewhere.notices import graph, search
from codewhere.notices.base import worded
from codewhere.notices.interface import PAGE, using_interface
from codewhere.web.calls import CALLS, Call
from codewhere.web.page import HEADERS
from codewhere.workspace.passive import passive_request

# Each call has its own limit, so that searches which wait for a build hold up nothing else.
CONCURRENT_REQUESTS = 3
PAGING_CODES = {
    each.code
    for each in (
        graph.MORE_ROWS,
        graph.PAST_THE_END,
        graph.MORE_AFFECTED,
        graph.MORE_RESULTS,
        graph.MANY_MORE_RESULTS,
        search.MORE_LINES,
    )
}
logger = logging.getLogger(__name__)


def api_routes(engine: Engine) -> list[Route]:
    return [_route(engine, name, call) for name, call in CALLS.items()]


def _route(engine: Engine, name: str, call: type[Call]) -> Route:
    slots, threads = anyio.Semaphore(CONCURRENT_REQUESTS), anyio.CapacityLimiter(CONCURRENT_REQUESTS)

    async def respond(request: Request) -> Response:
        try:
            body = await request.body()
        except ClientDisconnect:
            return Response(status_code=204)
        async with slots:
            if await request.is_disconnected():  # The next keystroke has replaced it.
                return Response(status_code=204)
            return await anyio.to_thread.run_sync(
                _answer, engine, call, body, limiter=threads, abandon_on_cancel=True
            )

    return Route(f"/api/{name}", respond, methods=["POST"])


@using_interface(PAGE)
def _answer(engine: Engine, call: type[Call], body: bytes) -> Response:
    """Every reply, even an error, says what it read, so that the page can tell when it is out of date."""
    with passive_request() as revisions:
        try:
            reply, status = _without_paging(_parsed(call, body).answer(engine)), 200
        except CodewhereError as error:
            reply, status = Failure.of(error), 400
        except Exception as error:
            logger.exception("%s failed", call.__name__)
            reply, status = Failure.of(error), 500
    content = msgspec.json.encode(msgspec.to_builtins(reply) | {"snapshots": revisions})
    return Response(content, status, HEADERS, "application/json")


def _without_paging(reply: object) -> object:
    """The page has controls of its own for long lists, so it takes no advice on limits and offsets."""
    if isinstance(reply, Answer):
        reply.hint = worded(notice for notice in reply.notices if notice.code not in PAGING_CODES)
    return reply


def _parsed(call: type[Call], body: bytes) -> Call:
    try:
        return msgspec.json.decode(body, type=call)
    except (msgspec.DecodeError, UnicodeError) as error:
        fields = ", ".join(call.__struct_fields__) or "no fields"
        raise CodewhereError(
            "bad_argument", f"{str(error)[:200]}.", f"Send a JSON object with {fields}."
        ) from None
