"""The page in a stock Firefox, which Playwright cannot drive, through Mozilla's own client."""

import json
import subprocess

import pytest
from in_browser import free_port, program
from product import eventually
from served_page import FILES

pytestmark = pytest.mark.service

OFFLINE = {
    "network.proxy.type": 1,  # All but loopback goes to a port on which nothing listens.
    "network.proxy.http": "127.0.0.1",
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.failover_direct": False,
    "network.proxy.allow_bypass": False,
    "network.dns.disabled": True,
    "app.update.disabledForTesting": True,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "toolkit.telemetry.enabled": False,
}
RECORD_ERRORS = """
document.body.dataset.errors = "";
for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"])
  window.addEventListener(kind, (event) => (document.body.dataset.errors += event.message ?? kind));
"""


@pytest.fixture
def firefox(machine):
    from marionette_driver.marionette import Marionette

    port, dead_end = free_port(), free_port()
    ports = {"marionette.port": port, "network.proxy.http_port": dead_end, "network.proxy.ssl_port": dead_end}
    lines = (
        f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in (OFFLINE | ports).items()
    )
    profile = machine.project({"user.js": "".join(lines)}, "profile")
    command = [program("firefox-esr"), "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, env=machine.env) as process:
        try:
            client = Marionette("127.0.0.1", port=port)
            client.start_session(timeout=180)
            client.timeout.implicit = 60
            yield client
        finally:
            process.terminate()


def test_every_view_works_and_follows_an_edit(firefox, shop):
    def find(selector):
        return firefox.find_element("css selector", selector)

    def shows(text, selector="main"):
        script = "return document.querySelector(arguments[0])?.textContent ?? ''"
        eventually(lambda: text in firefox.execute_script(script, [selector]), pause=0.2)

    shop.project.commit()
    firefox.navigate(f"{shop.url}/#key={shop.key}")
    shows("Parts")
    firefox.execute_script(RECORD_ERRORS, sandbox=None)
    find("[role=combobox]").send_keys("ring_up\ue007")  # The last is Enter.
    shows("Graph of ring_up")
    shop.project.write({"shop/till.py": "\n\n" + FILES["shop/till.py"].replace("(1, Rule", "(2, Rule")})
    eventually(lambda: "lines=6-7" in firefox.get_url(), pause=0.2)
    firefox.find_element("xpath", "//*[@class='t-function'][.='checkout']").click()
    shows("Graph of checkout")
    firefox.find_element("partial link text", "Graph of").click()
    shows("ring_up", "[aria-label=callees]")
    assert "3 symbols" in find(".canvas").get_attribute("aria-label")
    views = {
        "Routes": "Nothing found",
        "Changes": "modified",
        "Unused": "Unused code",
        "Repositories": "ready",
        "Dependencies": "scales",
        "Skipped": "logo.png",
        "Cypher": "BELONGS_TO",
    }
    for view, text in views.items():
        firefox.find_element("link text", view).click()
        shows(text)
    firefox.find_element("link text", "Most called").click()
    shows("levy", "table")
    assert find("body").get_attribute("data-errors") == ""
