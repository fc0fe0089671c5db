"""The `codewhere` command, and the one place where an error becomes a line and an exit status."""

import io
import sys

import click

from codewhere import __version__
from codewhere.cli import admin, dependencies, graph, installing, searching, serving, ui, vectors
from codewhere.errors import CodewhereError
from codewhere.notices.interface import COMMAND_LINE, using_interface

INTERRUPTED = 130


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, message="codewhere %(version)s")
def codewhere() -> None:
    """Find code by what it does or by name, true to what is on disk now.

    The exit status is 0 for an answer, 1 if nothing matched and 2 for an error.
    """


for module in (searching, graph, dependencies, admin, vectors, serving, ui, installing):
    for command in module.COMMANDS:
        codewhere.add_command(command)


@using_interface(COMMAND_LINE)
def run(arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        status = codewhere.main(arguments, "codewhere", standalone_mode=False, windows_expand_args=False)
    except click.exceptions.NoArgsIsHelpError:
        return run(["--help"])
    except click.UsageError as error:
        hint = f"See `{error.ctx.command_path if error.ctx else 'codewhere'} --help`."
        if isinstance(error, click.NoSuchOption) and error.ctx and error.ctx.command is searching.search:
            hint = f"A query that starts with a dash goes last, after ` -- `. {hint}"
        return _fail(CodewhereError("bad_argument", error.format_message(), hint), arguments)
    except click.Abort:
        return INTERRUPTED
    except Exception as error:
        if sys.flags.dev_mode and not isinstance(error, CodewhereError):
            raise
        return _fail(error, arguments)
    return status or 0


def _fail(error: Exception, arguments: list[str]) -> int:
    from codewhere.cli.output import show
    from codewhere.engine.replies.base import Failure

    return show(Failure.of(error), as_json="--json" in arguments)
