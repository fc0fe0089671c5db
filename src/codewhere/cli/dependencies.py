"""Commands for the packages that a project has installed."""

from typing import TYPE_CHECKING

import click

from codewhere.cli.common import reporting

if TYPE_CHECKING:
    from codewhere import Engine

names_argument = click.argument("names", metavar="NAME...", nargs=-1, required=True)


@click.group()
def deps() -> None:
    """Find and index installed packages, for `search --dependency`."""


@deps.command()
@reporting
def detect(engine: "Engine") -> object:
    """List what the project declares and has installed, with versions."""
    return engine.detect_dependencies()


@deps.command()
@names_argument
@click.option("--label", default="", help="What `deps list` calls this project.")
@click.option("--no-vectors", is_flag=True, help="Skip the vectors.")
@reporting
def add(engine: "Engine", names: tuple[str, ...], label: str, no_vectors: bool) -> object:
    """Index installed packages.

    NAME may carry its type, as in npm:yaml. '*' means all direct dependencies.
    """
    return engine.add_dependencies(names, label=label, vectors=not no_vectors)


@deps.command("list")
@reporting
def list_added(engine: "Engine") -> object:
    """List the indexed dependencies, and the projects that use each."""
    return engine.dependencies()


@deps.command()
@names_argument
@reporting
def remove(engine: "Engine", names: tuple[str, ...]) -> object:
    """Forget dependencies of this project, and delete the indexes that no other project uses."""
    return engine.remove_dependencies(names)


COMMANDS = [deps]
