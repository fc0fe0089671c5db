"""Commands that set agents and editors up."""

import os
from typing import TYPE_CHECKING

import click

from codewhere.cli.common import reporting
from codewhere.cli.serving import serve

if TYPE_CHECKING:
    from codewhere import Engine
    from codewhere.engine.replies.admin import HealthReply

project_option = click.option("--project", is_flag=True, help="This project's file, not the user's.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
profile_option = click.option(
    "--profile", "profiles", multiple=True, metavar="NAME", help="For dsh: only this profile. Repeats."
)


@click.command()
@click.argument("client", required=False)
@project_option
@profile_option
@dry_run_option
@click.option("--no-guide", is_flag=True, help="Only the server's entry, without the guide for the agent.")
@reporting
def install(
    engine: "Engine",
    client: str | None,
    project: bool,
    profiles: tuple[str, ...],
    dry_run: bool,
    no_guide: bool,
) -> object:
    """Add the MCP server to an agent or editor, or list those on this machine.

    \b
    CLIENT is claude-code, claude-desktop, cursor, vscode, codex, gemini, opencode, zed,
    windsurf, devin, cline or dsh.

    It checks that the server starts, gives the agent a short guide to the tools, and downloads
    the model if that is missing.
    """
    from codewhere.clients import setup

    if client is None:
        return setup.list_clients(engine, project=project)
    target = setup.choose(engine, client, project=project, profiles=profiles)
    return setup.install(
        engine, target, dry_run=dry_run, guide=not no_guide, report=lambda line: click.echo(line, err=True)
    )


@click.command()
@click.argument("client")
@project_option
@profile_option
@dry_run_option
@click.option("--force", is_flag=True, help="Also an entry or guide that you wrote or added to.")
@reporting
def uninstall(
    engine: "Engine", client: str, project: bool, profiles: tuple[str, ...], dry_run: bool, force: bool
) -> object:
    """Take the MCP server and its guide out of an agent or editor. Indexes and the model stay."""
    from codewhere.clients import setup

    target = setup.choose(engine, client, project=project, profiles=profiles)
    return setup.uninstall(target, dry_run=dry_run, force=force)


def with_clients(engine: "Engine", health: "HealthReply") -> "HealthReply":
    """Add the state of each client's entry to what `doctor` reports."""
    from codewhere.clients import setup

    health.components |= setup.check(engine, _problem_with)
    health.healthy = all(part.healthy for part in health.components.values())
    return health


def _problem_with(options: list[str]) -> str:
    try:
        root = serve.make_context("serve", options, help_option_names=[]).params["root"]
    except click.UsageError as error:
        return error.format_message()
    gone = root and "${" not in root and os.path.isabs(root) and not os.path.isdir(root)
    return f"its root {root!r} is gone" if gone else ""


COMMANDS = [install, uninstall]
