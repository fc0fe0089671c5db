"""Serves the page's own files. They hold no data, so they need no key."""

from html import escape
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route

from codewhere.storage import make_private, replacing

STATIC = Path(__file__).with_name("static")
# These are listed because on Windows `mimetypes` can call a script plain text.
MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".svg": "image/svg+xml",
}
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def page_routes() -> list[Route]:
    """Each file has its own route, so that no request names a path on the disk."""
    assets = [path for path in STATIC.rglob("*") if path.suffix in MEDIA_TYPES and path.suffix != ".html"]
    routes = [_route(f"/static/{path.relative_to(STATIC).as_posix()}", path) for path in assets]
    return [_route("/", STATIC / "index.html"), *routes]


def _route(address: str, path: Path) -> Route:
    async def send(request: Request) -> FileResponse:
        return FileResponse(path, headers=HEADERS, media_type=MEDIA_TYPES[path.suffix])

    return Route(address, send)


def forwarding_page(data: Path, link: str) -> str:
    """A private file leads to `link`, because other users can read a browser's command line."""
    path = data / "ui" / "open.html"
    make_private(path.parent)
    with replacing(path) as stream:
        stream.write(f'<!doctype html><meta http-equiv="refresh" content="0;url={escape(link)}">'.encode())
    return path.as_uri()
