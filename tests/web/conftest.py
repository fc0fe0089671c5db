import re

import pytest
from in_browser import PROXY_HOST, program
from served_page import FILES, Served

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
    "--no-first-run",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {PROXY_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
OWN_ADDRESSES = ("http://127.0.0.1:", f"https://{PROXY_HOST}:", "vscode:")


@pytest.fixture(scope="module")
def shop(shared_machine):
    return Served(shared_machine, shared_machine.project(FILES), "--no-open")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=QUIET)


@pytest.fixture
def page(browser):
    """A new profile. A script error, a breach of the policy or a request to elsewhere fails the test."""
    problems = []

    def logged(message):
        if message.type in ("error", "warning") and "Failed to load resource" not in message.text:
            problems.append(message.text)

    options = {
        "viewport": {"width": 1280, "height": 800},
        "color_scheme": "light",
        "ignore_https_errors": True,
    }
    with browser.new_context(**options) as context:
        page = context.new_page()
        page.on("console", logged)
        page.on("pageerror", problems.append)
        page.on(
            "request",
            lambda sent: sent.url.startswith(OWN_ADDRESSES) or problems.append(sent.url),
        )
        yield page
    assert not problems


@pytest.fixture
def visit(page):
    """Opens a server's page as `codewhere ui` does, and then one of its views."""
    from playwright.sync_api import expect

    def visit(server, view="search"):
        if not page.url.startswith(server.url):
            page.goto(f"{server.url}/#key={server.key}")
            page.wait_for_url(f"{server.url}/#/search")
        page.goto(f"{server.url}/#/{view}")
        # The page follows its address a moment later, and keys pressed before that go to the old view.
        expect(page).to_have_title(re.compile(f"{view.partition('?')[0].title()} · codewhere$"))

    return visit
