"""The web page."""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from codewhere.cli.common import prepare_long_run, root_option
from codewhere.errors import CodewhereError

if TYPE_CHECKING:
    from codewhere import Engine
    from codewhere.hosting.site import Site
    from codewhere.settings import Settings

DEFAULT_PORT = 7463


@click.command()
@root_option
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help=f"The port on 127.0.0.1. Default: {DEFAULT_PORT}, or a free one if that is taken.",
)
@click.option("--no-open", is_flag=True, help="Print the address, and open no browser.")
def ui(root: str | None, port: int | None, no_open: bool) -> None:
    """Search, read and explore the call graph in a browser, until Ctrl-C."""
    import threading
    import webbrowser
    from urllib.parse import quote

    from codewhere import Engine
    from codewhere.web.api import api_routes
    from codewhere.web.page import forwarding_page, page_routes

    prepare_long_run()
    with Engine(root, resident=True) as engine:
        site = _site(port, engine.workspace.settings)
        # A browser never sends the fragment to the server.
        link = f"{site.url}/#key={quote(site.key.secret, safe='')}"
        shown = link if sys.stderr.isatty() else f"{site.url}/"  # The key stays out of logs.
        click.echo(f"Serving the page at {shown}\nThe key is in {site.key.source}", err=True)
        threading.Thread(target=_warm_up, args=(engine,), daemon=True).start()
        if not no_open:
            threading.Thread(
                target=webbrowser.open,
                args=(forwarding_page(engine.workspace.settings.data, link),),
                daemon=True,
            ).start()
        site.serve(api_routes(engine), public=page_routes())


def _site(port: int | None, settings: "Settings") -> "Site":
    from codewhere.hosting.site import Site

    if port is None:
        with suppress(CodewhereError):
            return Site(str(DEFAULT_PORT), settings)
    return Site(str(port or 0), settings)


def _warm_up(engine: "Engine") -> None:
    with suppress(CodewhereError):  # The first search meets it again, and shows it.
        engine.warm_up()


COMMANDS = [ui]
