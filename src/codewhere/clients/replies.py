"""What `install` and `uninstall` answer, and its text."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct, field

from codewhere.engine.replies.base import Failure, Reply
from codewhere.render.base import lines_of, safe

Change = Literal["added", "updated", "removed", "unchanged", "absent"]


class GuideSetup(Struct):
    file: str
    change: Change
    text: str = ""
    problem: str = ""  # This says why the file was left alone.


class Setup(Reply, kw_only=True):
    client: str
    title: str
    file: str
    change: Change
    dry_run: bool
    snippet: str = ""  # This is only our entry, since the rest of the file may hold keys.
    tools: int = 0
    guide: GuideSetup | None = None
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


def _sentence(change: Change, subject: str, place: str, *, dry_run: bool) -> str:
    done, planned = {
        "added": ("Added {} to", "Would add {} to"),
        "updated": ("Updated {} in", "Would update {} in"),
        "removed": ("Removed {} from", "Would remove {} from"),
        "unchanged": ("Nothing to change: {} is in",) * 2,
        "absent": ("Nothing to change: {} is not in",) * 2,
    }[change]
    return f"{(planned if dry_run else done).format(subject)} {place}."


@lines_of.register
def _setup(reply: Setup) -> Iterator[str]:
    yield _sentence(reply.change, "codewhere", f"{reply.title} ({safe(reply.file)})", dry_run=reply.dry_run)
    if reply.dry_run and reply.snippet:
        yield from ("", *reply.snippet.splitlines(), "")
    if (guide := reply.guide) and guide.problem:
        yield f"Note: The guide's file, {safe(guide.file)}, was left alone: {guide.problem}."
    elif guide:
        yield _sentence(guide.change, "the agent's guide", safe(guide.file), dry_run=reply.dry_run)
    if reply.dry_run and guide and guide.text:
        yield from ("", *guide.text.splitlines(), "")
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
