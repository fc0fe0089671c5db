"""The views that show an application: its lines, names, routes, changes and unused code."""

import re

import pytest
from in_browser import hits, query, row
from playwright.sync_api import expect
from served_page import FILES, Served

pytestmark = pytest.mark.service

APPLICATION = {
    "shop/api.py": """\
from fastapi import FastAPI

from shop.till import checkout

app = FastAPI()


@app.post("/baskets/{basket}")
def pay(basket):
    return checkout(basket)
""",
    "tests/test_till.py": "from shop.till import ring_up\n\n\ndef test_total():\n    assert ring_up(1)\n",
    "shop/old.py": "def _legacy_discount(): ...\n",
    "reports/daily.py": "from shop.tax import levy\n\nlevy(1, None)\n",
    "jobs.yaml": "nightly: shop.till.checkout\n",
    "prices.py": "".join(f"price_{at} = (1.5 + {at})\n" for at in range(130)) + "def late_offer(f): ...\n",
    "offers.py": "from prices import late_offer\n@late_offer\ndef sale(): ...\n",
}


@pytest.fixture(scope="module")
def served(shared_machine):
    return Served(shared_machine, shared_machine.project(FILES | APPLICATION).commit(), "--no-open")


def test_an_exact_search_counts_and_pages_every_line(page, visit, served):
    visit(served)
    page.get_by_label("Match").select_option("Exact text")
    query(page).fill("= (1.5 +")
    expect(page.get_by_role("search")).to_contain_text("130 lines in 1 file")
    expect(hits(page).first.locator("mark").first).to_be_visible()
    page.get_by_role("button", name="Next").click()
    expect(hits(page)).to_have_count(30)
    page.get_by_label("Match").select_option("Regex")
    expect(page.get_by_role("alert")).to_be_visible()
    query(page).fill(r"price_1\d ")
    expect(hits(page)).to_have_count(10)


def test_a_click_on_a_name_goes_to_its_definition_or_offers_what_it_may_be(page, visit, served):
    def click(line, name):
        """Colours split the text into nodes, so the word is found by its column."""
        code = page.locator(".block code")
        expect(code.locator(".t-keyword").first).to_be_visible()
        width = code.locator(".t-keyword").first.bounding_box()["width"] / len("from")
        box, column = (
            code.locator("..").bounding_box(),
            FILES["shop/till.py"].split("\n")[line - 1].index(name),
        )
        page.mouse.click(box["x"] + (column + 1) * width, box["y"] + line * 20 - 10)

    visit(served, "file?path=shop/till.py")
    click(5, "levy")
    expect(page).to_have_url(re.compile("path=shop/tax.py&lines=11"))
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_contain_text("till.py")
    click(13, "levy")
    expect(page.get_by_label("Possible definitions")).to_contain_text("shop/tax.py:11")
    click(9, "basket")
    expect(page.locator(".offer")).to_contain_text("No definition of basket")


def test_a_definition_far_down_another_file_is_brought_into_sight(page, visit, served):
    visit(served, "file?path=offers.py")
    page.locator(".t-function").get_by_text("@late_offer").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("prices.py")
    expect(page.locator(".band")).to_be_in_viewport()


def test_a_route_leads_to_its_handler_and_a_symbol_has_its_mentions(page, visit, served):
    visit(served, "routes")
    expect(row(page, "pay")).to_contain_text("shop/api.py")
    page.get_by_role("link", name="POST /baskets/{basket}").click()
    callees = page.get_by_role("region", name="callees")
    callees.get_by_role("button", name="pay").click()
    page.get_by_role("button", name="Expand callees").click()
    callees.get_by_role("button", name="checkout").click()
    expect(page.get_by_role("region", name="mentions")).to_contain_text("nightly: shop.till.checkout")


def test_changes_follow_the_disk_and_name_their_tests(page, visit, served):
    visit(served, "changes")
    expect(page.locator(".notice")).to_contain_text("No indexed file differs")
    served.project.write({"shop/tax.py": FILES["shop/tax.py"].replace("round(", "int(")})
    expect(page.get_by_role("table", name="Changed")).to_contain_text("levy")
    expect(page.get_by_role("table", name="Affected")).to_contain_text("ring_up")
    expect(page.get_by_role("table", name="Tests")).to_contain_text("test_total")
    expect(page.locator(".command")).to_contain_text("pytest tests/test_till.py")
    page.get_by_label("Compare with").fill("no-such-branch")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("no-such-branch")


def test_unused_code_is_listed_until_it_is_used(page, visit, served):
    visit(served, "unused")
    expect(row(page, "_legacy_discount")).to_contain_text("shop/old.py:1")
    served.project.write({"shop/old.py": "def _legacy_discount(): ...\n\n\n_legacy_discount()\n"})
    expect(row(page, "_legacy_discount")).to_have_count(0)


def test_the_overview_is_drawn_before_a_query_is_typed(page, visit, served):
    visit(served)
    parts = page.get_by_role("group", name="The parts")
    user, source = (parts.get_by_title(path, exact=True) for path in ("reports/", "shop/"))
    assert user.bounding_box()["x"] < source.bounding_box()["x"]
    expect(page.get_by_role("table", name="Routes")).to_contain_text("/baskets/{basket}")
    source.click()
    expect(page.locator(".trail")).to_have_text("Everything / shop /")
    expect(page.get_by_role("table", name="Parts")).not_to_contain_text("reports/")
    page.get_by_role("table", name="Key symbols").get_by_role("link", name="levy").click()
    expect(page.get_by_role("region", name="callers")).to_contain_text("ring_up")
