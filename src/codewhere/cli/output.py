"""Prints a reply: as JSON, for a terminal, or as plain text. Hints and errors go to standard error."""

import sys

import msgspec

from codewhere.engine.replies.admin import HealthReply, StatusReply
from codewhere.engine.replies.base import Answer, Failure
from codewhere.render import as_text, body_lines


def show(reply: object, *, as_json: bool) -> int:
    """The result is the exit status."""
    try:
        if as_json:
            print(msgspec.json.format(msgspec.json.encode(reply)).decode())
        elif isinstance(reply, Failure):
            print(as_text(reply), file=sys.stderr)
        else:
            _show_text(reply)
        sys.stdout.flush()
    except BrokenPipeError:
        pass  # The reader, such as `head`, has seen enough.
    except OSError as error:
        failure = Failure(code="output_failed", error=f"Cannot write ({error}).", hint="Send it elsewhere.")
        print(as_text(failure), file=sys.stderr)
        return 2
    if isinstance(reply, Failure) or (isinstance(reply, HealthReply) and not reply.healthy):
        return 2
    return int(isinstance(reply, Answer) and reply.status == "empty" and not isinstance(reply, StatusReply))


def _show_text(reply: object) -> None:
    if sys.stdout.isatty():
        from codewhere.cli import terminal

        terminal.show(reply)
    elif body := "\n".join(body_lines(reply)).rstrip("\n"):
        print(body, flush=True)
    if isinstance(reply, Answer) and reply.hint:
        print(f"{'note' if reply.status == 'ready' else reply.status}: {reply.hint}", file=sys.stderr)
