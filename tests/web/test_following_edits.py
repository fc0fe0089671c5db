"""A view goes on showing the same thing, as it is now, while files change under it."""

import re
import sys

import psutil
import pytest
from in_browser import after_polls, hits, query, row
from playwright.sync_api import expect
from served_page import FILES, Served

pytestmark = pytest.mark.service

STEPS = "".join(f"def stage_{at}(order):\n    return order.total * {at}\n\n\n" for at in range(120))


def code(page):
    return page.get_by_role("region", name="Code of")


def test_a_file_that_moves_or_goes_is_never_replaced_by_another(page, visit, shop):
    shop.project.write({"README.md": "# Shop\n", "scripts/README.md": "# Scripts\n", "fees.py": "fee = 1\n"})
    visit(shop, "file?path=README.md")
    expect(code(page)).to_contain_text("# Shop")
    shop.project.write({"README.md": None})
    expect(page.get_by_role("alert")).to_contain_text("README.md is gone")
    expect(code(page)).to_be_hidden()

    visit(shop, "file?path=fees.py")
    expect(code(page)).to_contain_text("fee = 1")
    shop.project.write({"fees.py": None, "money/charges.py": "fee = 1\n"})
    page.get_by_role("link", name="charges.py same text").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("charges.py")


@pytest.mark.parametrize("view", ["file?path=undone.py", "search?q=surcharge_rate"])
def test_an_edit_that_is_undone_between_two_polls_does_not_stay(page, visit, shop, view):
    shop.project.write({"undone.py": "surcharge_rate = 'first'\n"})
    visit(shop, "skipped")
    after_polls(page)
    held = []
    page.route("**/api/status", lambda route: held.append(route))
    shop.project.write({"undone.py": "surcharge_rate = 'second'\n"})
    page.goto(f"{shop.url}/#/{view}")
    expect(code(page)).to_contain_text("second")
    shop.project.write({"undone.py": "surcharge_rate = 'first'\n"})
    for route in held:
        route.continue_()
    page.unroute("**/api/status")
    expect(page.locator("main")).not_to_contain_text("second")


def test_the_graph_stays_on_its_symbol(page, visit, shop):
    text = "def wrap_gift():\n    return 1\ndef post_gift():\n    return wrap_gift()\n"
    shop.project.write({"gifts.py": text})
    visit(shop, "search?q=post_gift")
    page.get_by_label("Preview").get_by_role("link", name="Graph").click()
    panel = page.get_by_label("Chosen symbol")
    expect(panel).to_contain_text("gifts.py:3")
    shop.project.write({"gifts.py": "import os\nimport sys\n" + text})
    expect(panel).to_contain_text("gifts.py:5")
    expect(panel.get_by_role("heading", level=2)).to_contain_text("post_gift")
    shop.project.write({"gifts.py": None, "old/gifts.py": text})
    expect(page.get_by_label("Definitions")).to_contain_text("old/gifts.py")
    expect(panel).to_be_hidden()


def test_a_function_that_is_being_read_keeps_its_place_its_shading_and_the_focus(page, visit, shop):
    shop.project.write({"stages.py": STEPS})
    visit(shop, "file?path=stages.py&lines=241-242")
    name = code(page).get_by_text("stage_60", exact=True)
    before = name.bounding_box()["y"]
    shop.project.write({"stages.py": "import os\n" * 7 + STEPS + "done = True\n"})
    expect(page.get_by_role("link", name="Open in editor")).to_have_attribute("href", re.compile(":248$"))
    expect(page.get_by_label("Outline", exact=True).locator("[aria-current]")).to_contain_text("stage_60")
    expect(code(page)).to_be_focused()
    band = page.locator(".band").bounding_box()
    assert band["y"] <= name.bounding_box()["y"] == before < band["y"] + band["height"]


def test_a_save_moves_no_list_and_erases_no_text(page, visit, shop):
    shop.project.write({"stages.py": STEPS})
    visit(shop, "search?q=order.total&match=text&hit=2")
    expect(hits(page).nth(2)).to_contain_text("stage_2")
    page.locator(".column").evaluate("list => list.scrollTop = 900")
    place = hits(page).filter(has_text="stage_20").bounding_box()
    shop.project.write({"stages.py": STEPS.replace("* 20\n", "* 20 + 1\n")})
    expect(hits(page).filter(has_text="stage_20")).to_contain_text("+ 1")
    assert hits(page).filter(has_text="stage_20").bounding_box() == place

    visit(shop, "graph?symbol=stage_3")
    expect(page.get_by_label("Chosen symbol")).to_contain_text("stages.py:13")
    page.get_by_role("textbox", name="Symbol").fill("half typ")
    shop.project.write({"stages.py": "\n" + STEPS})
    expect(page.get_by_label("Chosen symbol")).to_contain_text("stages.py:14")
    expect(page.get_by_role("textbox", name="Symbol")).to_have_value("half typ")


def test_skipped_follows_the_disk_and_a_query_is_marked_as_out_of_date(page, visit, shop):
    visit(shop, "skipped")
    expect(row(page, "logo.png")).to_be_visible()
    shop.project.write({"banner.png": b"\x89PNG\0"})
    expect(row(page, "banner.png")).to_be_visible()

    visit(shop, "cypher?q=MATCH (f:Function {name: 'refund'}) RETURN count(*)")
    expect(page.get_by_role("cell")).to_have_text("0")
    after_polls(page)
    expect(page.get_by_role("button", name="Run it again")).to_be_hidden()
    shop.project.write({"refunds.py": "def refund(): ...\n"})
    page.get_by_role("button", name="Run it again").click()
    expect(page.get_by_role("cell")).to_have_text("1")


def test_the_page_recovers_when_its_root_or_its_server_comes_back(page, visit, machine):
    served = Served(machine, machine.project(FILES), "--no-open")
    visit(served, "search?q=levy")
    expect(hits(page).first).to_contain_text("def levy")
    away = served.project.path.rename(machine.folder / "away")
    expect(page.get_by_role("alert")).to_contain_text("no longer at")
    expect(page.locator(".activity")).to_have_text("Folder missing")
    away.rename(served.project.path)
    expect(hits(page).first).to_contain_text("def levy")

    served.process.kill()
    served.process.wait()
    query(page).fill("ring_up")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    Served(machine, served.project, "--no-open", "--port", served.url.rpartition(":")[2])
    expect(hits(page).first).to_contain_text("def ring_up")
    expect(page.get_by_role("alert")).to_have_count(0)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can limit another process's files.")
def test_text_that_cannot_be_brought_up_to_date_has_a_notice_beside_it(page, visit, machine):
    served = Served(machine, machine.project(FILES), "--no-open")
    visit(served, "file?path=shop/tax.py")
    expect(code(page)).to_contain_text("0.07")
    process = psutil.Process(served.process.pid)
    limits = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (0, limits[1]))
    served.project.write({"shop/tax.py": FILES["shop/tax.py"].replace("0.07", "0.05")})
    expect(page.locator(".file .notice")).to_contain_text("out of date for 'shop/tax.py'")
    process.rlimit(psutil.RLIMIT_FSIZE, limits)
    expect(code(page)).to_contain_text("0.05")
    expect(page.locator(".file .notice")).to_have_count(0)
