"""All of the page can be reached: in a small window, by the keyboard, and from any address."""

import re

import pytest
from in_browser import hits, query, row
from playwright.sync_api import expect
from served_page import FILES, Served

pytestmark = pytest.mark.service

DEEP = "services/billing/src/main/python/invoices/rendering/line_items.py"
OFF_SCREEN = """() => [...document.querySelectorAll("a, button, input, select")]
    .filter((each) => each.checkVisibility() && each.getBoundingClientRect().right > innerWidth + 1)
    .map((each) => each.outerHTML)"""


@pytest.fixture(scope="module")
def served(shared_machine):
    many = "".join(f"def ledger_entry_{at}():\n    return {at}\n\n\n" for at in range(30))
    files = {DEEP: many} | {f"books/book_{at}.py": f"def post_{at}(ledger): ...\n" for at in range(30)}
    files[".gitignore"] = "private/\n.venv/\n"
    return Served(shared_machine, shared_machine.project(FILES | files), "--no-open")


@pytest.mark.parametrize("width", [360, 960])
def test_nothing_is_cut_off_in_a_small_window(page, visit, served, width):
    page.set_viewport_size({"width": width, "height": 700})
    views = {
        "dependencies": "scales",
        "skipped": "Which one?",
        "repositories": "Index now",
        "search?q=levy": "tax.py",
        "graph?symbol=levy": "ring_up",
        f"file?path={DEEP}&lines=1": "Graph of",
    }
    for view, text in views.items():
        visit(served, view)
        expect(page.locator("main")).to_contain_text(text)
        assert page.evaluate(OFF_SCREEN) == []
    assert page.locator("h1 .leaf").evaluate("name => name.scrollWidth <= name.clientWidth")
    if width < 900:
        page.get_by_role("button", name="Outline").click()
    page.get_by_role("link", name="ledger_entry_29").click()
    expect(page.locator(".band")).to_be_in_viewport()
    expect(page.get_by_label("Outline", exact=True)).to_be_visible(visible=width > 900)


def test_skipped_explains_any_path(page, visit, served):
    visit(served, "skipped")
    answers = {
        "private/notes.py": "private/notes.py is not indexed (ignored: .gitignore:1",
        f"{served.project.root}/logo.png": "logo.png is not indexed (binary",
        "./shop/tax.py": "shop/tax.py is indexed",
        "shop/none.py": "There is no file",
        "/elsewhere/a.py": "is outside",
    }
    for path, answer in answers.items():
        page.get_by_label("Filter paths").fill(path)
        expect(page.locator(".notice")).to_contain_text(answer)
    page.get_by_label("Filter paths").fill(".venv/")
    row(page, ".venv/").get_by_role("link", name="Dependencies").click()
    expect(page.get_by_role("button", name="Index scales")).to_be_visible()


def test_keys_act_on_the_hits_of_what_was_typed(page, visit, served):
    visit(served, "search?q=checkout")
    expect(hits(page).first).to_contain_text("def checkout")
    query(page).fill("levyLabel")
    with page.expect_event("request", lambda sent: sent.url.startswith("vscode:")) as opened:
        page.keyboard.press("Control+Enter")
    assert opened.value.url.endswith("basket.ts:1") and "#/search" in page.url


def test_the_keyboard_reaches_hits_from_a_filter_and_keeps_the_focus(page, visit, served):
    visit(served, "search?q=ledger")
    page.get_by_label("Path").fill("books，services")
    page.keyboard.press("ArrowDown")
    expect(hits(page).nth(1)).to_have_attribute("aria-selected", "true")
    page.get_by_role("button", name="More results").press("Enter")
    expect(hits(page).nth(25)).to_be_attached()
    assert page.evaluate("document.activeElement.closest('.more-hits') !== null")


def test_the_outline_is_entered_at_the_chosen_row_and_arrows_choose_lines(page, visit, served):
    visit(served, f"file?path={DEEP}&lines=9")
    expect(page.get_by_role("region", name="Code of")).to_be_focused()
    for key in ("ArrowDown", "Shift+ArrowDown", "Shift+ArrowDown"):
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile("lines=10-12"))
    page.keyboard.press("Shift+Tab")
    expect(page.get_by_label("Outline", exact=True).get_by_role("link").nth(2)).to_be_focused()


def test_filters_are_one_step_of_the_history_and_outlast_a_change_of_repository(
    page, visit, served, shared_machine
):
    served.call("index", path=shared_machine.project({"shop/a.py": "def levy(): ...\n"}, "depot").root)
    visit(served, "search?language=python")
    steps = page.evaluate("history.length")
    page.get_by_label("Path").press_sequentially("shop/", delay=90)
    expect(page).to_have_url(re.compile("path=shop/"))
    assert page.evaluate("history.length") == steps + 1
    query(page).fill("levy")
    expect(hits(page).first).to_contain_text("tax.py")
    page.get_by_label("Repository", exact=True).select_option("depot")
    expect(hits(page).first).to_contain_text("a.py")
    expect(page.get_by_label("Path")).to_have_value("shop/")
    expect(page.get_by_label("Language")).to_have_value("python")

    visit(served, "dependencies?repo=depot")
    page.get_by_role("button", name="Index all direct ones").click()
    expect(page.get_by_role("alert")).to_contain_text("no installed dependency")
    page.get_by_label("Repository", exact=True).select_option("shop")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_an_odd_address_gives_a_sensible_view(page, visit, served):
    views = {
        "search?q=levy&hit=1.5&limit=-3": "def levy",
        "search?q=levy&match=text&offset=99999": "lines in 3 files",
        "file": "No file is chosen",
        "file?path=shop/tax.py&lines=x-": "class Rule",
        "skipped?offset=99999999999999999999999": "logo.png",
        "skipped?offset=5000": "logo.png",
        "graph?symbol=levy&open=nonsense&at=nothing": "Expand",
        "search?q=levy&kind=struct": "Nothing found",
    }
    for view, text in views.items():
        visit(served, view)
        expect(page.locator("main")).to_contain_text(text)
    expect(page.get_by_label("Kind")).to_have_value("struct")
