"""Commands that find code."""

import sys
from typing import TYPE_CHECKING

import click

from codewhere.cli.common import (
    all_option,
    filter_from_here,
    from_here,
    place_from_here,
    repo_option,
    reporting,
    scope_of,
)

if TYPE_CHECKING:
    from codewhere import Engine


@click.command()
@click.argument("query", nargs=-1, required=True)
@click.option(
    "-k", "--limit", type=int, metavar="N", help="Most hits: 10 by default. With --match, 0 is all."
)
@click.option("--keywords", multiple=True, metavar="WORDS", help="Guesses at words or names in the code.")
@click.option(
    "--match",
    type=click.Choice(["auto", "text", "regex"]),
    default="auto",
    help="With text or regex, list every matching line. A capital makes case matter.",
)
@click.option("--offset", type=int, default=0, metavar="N", help="Skip this many matching lines.")
@click.option(
    "--path", multiple=True, metavar="FILTER", help="A folder, substring or glob; ! excludes. Repeats."
)
@click.option("--language", default="", metavar="L", help="Such as python or ts.")
@click.option("--kind", default="", metavar="K", help="Such as function, class or constant.")
@click.option("--dependency", default="", metavar="NAME", help="Search this installed package; '*' for all.")
@click.option("--max-tokens", type=int, metavar="N", help="The size of the reply.")
@repo_option
@all_option
@reporting
def search(
    engine: "Engine",
    query: tuple[str, ...],
    limit: int | None,
    keywords: tuple[str, ...],
    match: str,
    offset: int,
    path: tuple[str, ...],
    language: str,
    kind: str,
    dependency: str,
    max_tokens: int | None,
    repo: str | None,
    everywhere: bool,
) -> object:
    """Find code by what it does, in English or Chinese, or by name.

    A QUERY such as app.py:create_app or app.py:42 prints that one definition, and app.py:10-60 those lines.
    With -, a bug report, stack trace or log is read from standard input. The first search in a
    repository indexes it.
    """
    from codewhere.engine.files.places import place_in

    words = _standard_input() if query == ("-",) and match == "auto" else " ".join(query)
    return engine.search(
        place_from_here(words, engine.root) if match == "auto" and place_in(words) else words,
        limit,
        keywords=keywords,
        match=match,
        offset=offset,
        repo_name=scope_of(repo, everywhere),
        path=",".join(path) if dependency or repo else filter_from_here(path, engine.root),
        language=language,
        kind=kind,
        dependency=dependency,
        max_tokens=max_tokens,
    )


def _standard_input() -> str:
    """It stops where the text is sure to be refused, so that an endless stream ends in that error."""
    from codewhere.decoding import decode
    from codewhere.engine.search.request import MAX_QUERY_CHARACTERS

    return decode(sys.stdin.buffer.read(4 * MAX_QUERY_CHARACTERS + 8))


@click.command()
@click.argument("file")
@click.option("--depth", type=int, metavar="N", help="Levels of nesting. Default: all.")
@click.option("--kind", default="", metavar="K", help="Only symbols of this kind.")
@reporting
def outline(engine: "Engine", file: str, depth: int | None, kind: str) -> object:
    """List a file's symbols, nested."""
    return engine.outline(from_here(file, engine.root), kind=kind, depth=depth)


COMMANDS = [search, outline]
