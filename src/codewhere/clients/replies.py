"""What `install` and `uninstall` answer, and its text."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct, field

from codewhere.engine.replies.base import Failure, Reply
from codewhere.render.base import lines_of, safe

Change = Literal["added", "updated", "removed", "unchanged", "absent"]


class Setup(Reply, kw_only=True):
    client: str
    title: str
    file: str
    change: Change
    dry_run: bool
    snippet: str = ""  # This is only our entry, since the rest of the file may hold keys.
    tools: int = 0
    notes: list[str] = field(default_factory=list)
    next: str = ""


class LeftAlone(Failure, kw_only=True):
    snippet: str


class Found(Struct):
    client: str
    found: bool
    installed: bool
    file: str


class ClientsReply(Reply, kw_only=True):
    clients: list[Found]


@lines_of.register
def _setup(reply: Setup) -> Iterator[str]:
    done, planned = {
        "added": ("Added codewhere to", "Would add codewhere to"),
        "updated": ("Updated codewhere in", "Would update codewhere in"),
        "removed": ("Removed codewhere from", "Would remove codewhere from"),
        "unchanged": ("Nothing to change: codewhere is in",) * 2,
        "absent": ("Nothing to change: codewhere is not in",) * 2,
    }[reply.change]
    yield f"{planned if reply.dry_run else done} {reply.title} ({safe(reply.file)})."
    if reply.dry_run and reply.snippet:
        yield from ("", *reply.snippet.splitlines(), "")
    if reply.tools:
        yield f"The server starts, and offers {reply.tools} tools."
    yield from (f"Note: {note}" for note in reply.notes)
    if reply.next:
        yield reply.next


@lines_of.register
def _left_alone(reply: LeftAlone) -> Iterator[str]:
    yield from lines_of.dispatch(Failure)(reply)
    yield from ("", *reply.snippet.splitlines())


@lines_of.register
def _clients(reply: ClientsReply) -> Iterator[str]:
    for row in reply.clients:
        if row.found:
            yield f"{row.client:15} {'set up' if row.installed else 'found':7} {safe(row.file)}"
    if missing := [row.client for row in reply.clients if not row.found]:
        yield f"Not found: {', '.join(missing)}."
    yield "Set one up with `codewhere install CLIENT`."
