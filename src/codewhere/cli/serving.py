"""Commands that keep running."""

from typing import TYPE_CHECKING

import click

from codewhere.cli.common import all_option, repo_option, root_option, scope_of

if TYPE_CHECKING:
    from codewhere.server.app import Format, ToolSet


@click.command()
@root_option
@click.option(
    "--tools", type=click.Choice(["full", "compact"]), default="full", show_default=True, help="The tool set."
)
@click.option(
    "--format",
    "reply_format",
    type=click.Choice(["text", "json"]),
    default="text",
    show_default=True,
    help="Compact text for agents, or JSON for programs.",
)
def serve(root: str | None, tools: "ToolSet", reply_format: "Format") -> None:
    """Run the MCP server on standard input and output."""
    from codewhere.files.roots import server_root
    from codewhere.server.app import serve_stdio
    from codewhere.server.session import Session
    from codewhere.settings import load_settings

    settings = load_settings()
    if given := root or settings.root:
        server_root(given)  # a wrong folder is refused now, not at the first call
    serve_stdio(Session(settings, root), tools, reply_format)


@click.command()
@root_option
@repo_option
@all_option
def watch(root: str | None, repo: str | None, everywhere: bool) -> None:
    """Keep an index and its vectors current until Ctrl-C.

    A server does this by itself. Searches are fresh without it, but then do the updating themselves.
    """
    from codewhere import Engine

    with Engine(root, resident=True) as engine:
        engine.watch(click.echo, scope_of(repo, everywhere))


COMMANDS = [serve, watch]
