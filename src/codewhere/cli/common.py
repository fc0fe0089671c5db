"""What commands share: `--root`, `--json`, an engine that is closed afterwards, and a progress bar."""

import gc
import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import wraps
from typing import Any

import click

root_option = click.option(
    "--root", metavar="DIR", help="The repository. Default: the one around this folder."
)
repo_option = click.option("--repo", metavar="NAME", help="A named repository, or the path of a worktree.")
all_option = click.option("--all", "everywhere", is_flag=True, help="This repository and all named ones.")


def reporting(command: Callable[..., object]) -> Callable[..., int]:
    """This decorates a command that takes the engine first and returns a reply."""

    @root_option
    @click.option("--json", "as_json", is_flag=True, help="Print the reply as JSON.")
    @wraps(command)
    def run(root: str | None, as_json: bool, **arguments: Any) -> int:
        from codewhere.cli.output import show
        from codewhere.cli.progress import ProgressBar
        from codewhere.engine.api import Engine

        with ExitStack() as stack:
            bar = stack.enter_context(ProgressBar(sys.stderr.isatty()))
            reply = command(stack.enter_context(Engine(root, observer=bar.update)), **arguments)
        return show(reply, as_json=as_json)

    return run


def prepare_long_run() -> None:
    """`main` tunes the process for a quick start, which does not suit a command that keeps running."""
    from codewhere.descriptors import raise_limit
    from codewhere.index import heap

    gc.set_threshold(10_000, 10, 10)
    raise_limit()
    heap.share_between_threads()


def scope_of(repo: str | None, everywhere: bool) -> str | None:
    if repo and everywhere:
        raise click.UsageError("Give --repo or --all, not both.")
    return "*" if everywhere else repo


def from_here(path: str, root: str | None) -> str:
    """A path that exists from the current folder, inside the root, is meant so. Others start at the root."""
    absolute = os.path.abspath(path)
    inside = root is None or os.path.realpath(os.path.dirname(absolute)).startswith(root)
    return absolute if inside and os.path.lexists(absolute) and os.path.realpath(".") != root else path


def place_from_here(place: str, root: str | None) -> str:
    """This applies `from_here` to the file in `path:name` or `path:line`."""
    path, colon, rest = place.partition(":")
    return from_here(path, root) + colon + rest if "." in path else place


def filter_from_here(filters: tuple[str, ...], root: str | None) -> str:
    """Filters that begin with `.` or `..` start at the current folder, as in a shell."""
    from codewhere.search.paths import relative_to, started_at

    text = ",".join(filters)
    return started_at(os.getcwd(), text) if root and text and relative_to(root, os.getcwd()) else text
