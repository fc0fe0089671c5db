"""Commands that build, inspect and clear indexes."""

import os
from typing import TYPE_CHECKING

import click

from codewhere.cli.common import all_option, from_here, repo_option, reporting, scope_of
from codewhere.cli.installing import with_clients

if TYPE_CHECKING:
    from codewhere import Engine


@click.command()
@click.argument("folder", metavar="[DIR]", required=False)
@click.option("--name", help="Keep the repository under this name, for --repo and for servers with no root.")
@click.option("--exclude", multiple=True, metavar="GLOB", help="Add to the remembered excludes. Repeats.")
@click.option("--no-exclude", multiple=True, metavar="GLOB", help="Take one out of them. Repeats.")
@click.option("--force", is_flag=True, help="Parse every file again.")
@click.option("--no-vectors", is_flag=True, help="Skip the model and the vectors.")
@click.option("--publish", is_flag=True, help="Send what changed to the team's stores. Needs a name.")
@click.option("--progress", is_flag=True, help="Write progress to standard error, as lines of JSON.")
@reporting
def index(
    engine: "Engine",
    folder: str | None,
    name: str | None,
    exclude: tuple[str, ...],
    no_exclude: tuple[str, ...],
    force: bool,
    no_vectors: bool,
    publish: bool,
    progress: bool,
) -> object:
    """Build or refresh an index, with the vectors that search by meaning needs.

    The first run downloads the model, and says so.
    """
    if "" in exclude:
        click.echo("An empty --exclude changes nothing. --no-exclude GLOB takes one out.", err=True)
    if progress:
        from codewhere.cli.progress import print_as_json

        engine.workspace.observer = print_as_json
    return engine.index(
        folder and os.path.abspath(os.path.expanduser(folder)),
        name=name,
        excludes=exclude,
        no_excludes=no_exclude,
        force=force,
        vectors=not no_vectors,
        download=lambda line: click.echo(line, err=True),
        publish=publish,
    )


@click.command()
@click.option("--why", metavar="FILE", help="Say why this file is or is not indexed.")
@repo_option
@all_option
@reporting
def status(engine: "Engine", why: str | None, repo: str | None, everywhere: bool) -> object:
    """Show what is indexed, skipped and embedded."""
    if why is not None:
        return engine.why(from_here(why, engine.root))
    return engine.status(scope_of(repo, everywhere))


@click.command()
@click.argument("action", type=click.Choice(["list", "rename", "remove", "unpublish"]), default="list")
@click.argument("names", metavar="[NAME] [NEW_NAME]", nargs=-1)
@reporting
def repos(engine: "Engine", action: str, names: tuple[str, ...]) -> object:
    """List the named repositories, rename one, or remove one with its index.

    `unpublish` removes one from the team's stores, for everyone.
    """
    match action, names:
        case "list", ():
            return engine.repositories()
        case "rename", (name, new_name):
            return engine.rename_repository(name, new_name)
        case "remove", (name,):
            return engine.remove_repository(name)
        case "unpublish", (name,):
            return engine.unpublish(name)
    raise click.UsageError("Use `repos`, `repos rename NAME NEW_NAME` or `repos remove|unpublish NAME`.")


@click.command()
@click.argument("job", required=False)
@click.option("--cancel", is_flag=True, help="Stop JOB, whichever process runs it.")
@click.option("-k", "--limit", type=int, default=20, show_default=True, metavar="N", help="Most jobs.")
@reporting
def jobs(engine: "Engine", job: str | None, cancel: bool, limit: int) -> object:
    """List indexing jobs, past and present, or show or cancel one."""
    if job is not None:
        return engine.cancel(job) if cancel else engine.job(job)
    if cancel:
        raise click.UsageError("--cancel needs a job's id.")
    return engine.jobs(limit)


@click.command()
@repo_option
@all_option
@reporting
def clear(engine: "Engine", repo: str | None, everywhere: bool) -> object:
    """Delete an index. Names, excludes, jobs and source files stay."""
    return engine.clear(scope_of(repo, everywhere))


@click.command()
@reporting
def doctor(engine: "Engine") -> object:
    """Test each part, and say how to mend one that is unwell."""
    return with_clients(engine, engine.health())


COMMANDS = [index, status, repos, jobs, clear, doctor]
