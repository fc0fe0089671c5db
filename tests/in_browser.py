"""What many browser tests need: programs, and the parts of the page that they look at."""

import shutil
import socket

PROXY_HOST = "code.example.com"  # The browser is told that this is 127.0.0.1.


def program(name):
    path = shutil.which(name)
    assert path, f"Put `{name}` on PATH, as .ci/install-browsers does."
    return path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def query(page):
    return page.get_by_role("combobox", name="Search code")


def hits(page):
    return page.get_by_role("listbox").get_by_role("option")


def row(page, text):
    return page.get_by_role("row").filter(has_text=text).first


def on_drawing(page, function):
    """Runs a function on the Cytoscape instance, which that library keeps on its container."""
    return page.locator(".canvas").evaluate(f"canvas => ({function})(canvas._cyreg.cy)")


def after_polls(page, count=2):
    """Returns once the page has heard of the server's state so many more times."""
    for _ in range(count):
        with page.expect_response("**/api/status"):
            page.evaluate("dispatchEvent(new Event('focus'))")
