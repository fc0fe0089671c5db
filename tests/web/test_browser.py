"""The page in headless Chromium, used as a person would."""

import sys
from urllib.parse import quote

import pytest
from in_browser import hits, on_drawing, query
from playwright.sync_api import expect
from served_page import PASSWORD, Served
from shop import many_files

pytestmark = pytest.mark.service


def test_search_open_a_hit_and_expand_its_callers(page, visit, shop):
    visit(shop)
    page.keyboard.type("tax due on an amount")
    expect(hits(page).first).to_contain_text("Work out the tax")
    expect(page.get_by_label("Preview").locator(".t-keyword").first).to_have_text("class")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text("tax.py")
    expect(page.get_by_label("Outline", exact=True).locator("[aria-current]")).to_contain_text("levy")

    page.get_by_role("link", name="Graph of levy").click()
    callers = page.get_by_role("region", name="callers")
    expect(callers.get_by_role("listitem")).to_contain_text(["ring_upshop/till.py:5", "estimatepossible"])
    callers.get_by_role("button", name="ring_up").click()
    expect(page.get_by_role("heading", level=2)).to_contain_text("ring_up")
    page.get_by_role("button", name="Expand callers").click()
    expect(callers.get_by_role("listitem")).to_contain_text(["checkout"])
    styles = line_styles(page)
    assert styles["shop/till.py:checkout"] == styles["shop/till.py:ring_up"] == "solid"
    assert styles["shop/till.py:estimate"] == "dashed"

    page.reload()
    expect(callers.get_by_role("listitem")).to_contain_text(["checkout"])
    page.go_back()
    expect(page.get_by_role("button", name="Expand callers")).to_be_visible()
    assert "shop/till.py:checkout" not in line_styles(page)
    page.go_back()
    page.go_back()
    expect(query(page)).to_have_value("tax due on an amount")
    page.go_forward()
    expect(page.get_by_role("heading", level=1)).to_contain_text("tax.py")


def line_styles(page):
    return dict(
        on_drawing(page, "cy => cy.edges().map(edge => [edge.source().id(), edge.style('line-style')])")
    )


def test_an_ambiguous_name_offers_its_definitions_and_the_drawing_answers_clicks(page, visit, shop):
    visit(shop, "graph")
    page.get_by_role("textbox", name="Symbol").fill("rate")
    page.keyboard.press("Enter")
    page.get_by_label("Definitions").get_by_role("link").first.click()
    expect(page.get_by_role("region", name="overrides")).to_contain_text("ReducedRule.rate")
    place = on_drawing(page, "cy => cy.getElementById('shop/tax.py:levy').renderedPosition()")
    page.locator(".canvas").dblclick(position=place)
    expect(page.get_by_role("region", name="callers")).to_contain_text("ring_up")


def test_the_keyboard_filters_and_states(page, visit, shop):
    visit(shop, "repositories")
    page.keyboard.press("/")
    page.keyboard.type("levy")
    expect(hits(page).first).to_contain_text("def levy")
    page.keyboard.press("ArrowDown")
    expect(hits(page).nth(1)).to_have_attribute("aria-selected", "true")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    page.keyboard.press("Escape")
    expect(hits(page).nth(1)).to_have_attribute("aria-selected", "true")

    page.get_by_label("Language").fill("ts")
    expect(hits(page)).to_contain_text(["levyLabel"])
    expect(hits(page)).to_have_count(1)
    page.get_by_label("Language").fill("pythn")
    expect(page.get_by_role("alert")).to_contain_text("Did you mean python")
    page.get_by_label("Language").fill("")
    query(page).fill("zebrafish")
    expect(page.locator(".notice")).to_contain_text("Nothing found.")
    query(page).fill("levy_surcharge_waiver")
    expect(page.locator(".notice")).to_contain_text("Weak match.")
    page.keyboard.press("Escape")
    expect(page.get_by_role("heading", level=2)).to_contain_text("files in shop")


def test_a_slow_answer_is_cancelled_by_the_next_keystroke(page, visit, shop):
    visit(shop)
    page.route("**/api/search", lambda route: None, times=1)  # never answered
    with page.expect_request("**/api/search"):
        query(page).fill("checkout")
    with page.expect_event("requestfailed") as cancelled:
        query(page).fill("levyLabel")
    assert cancelled.value.post_data_json["query"] == "checkout"
    expect(hits(page).first).to_contain_text("basket.ts")


def test_without_the_key_the_page_asks_for_it_and_keeps_the_address(page, shop):
    page.goto(f"{shop.url}/#/file?path=shop/settings.py")
    page.get_by_label("Key").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("refused")
    page.get_by_label("Key").fill(shop.key)
    page.keyboard.press("Enter")
    expect(page.get_by_text("secrets masked")).to_be_visible()
    assert PASSWORD not in page.content() and shop.key not in page.url
    page.get_by_role("button", name="Forget the key").click()
    expect(page.get_by_role("heading", name="Enter the key")).to_be_visible()


def test_the_theme_and_the_editor_are_remembered(page, visit, shop):
    visit(shop, "file?path=shop/tax.py&lines=11-13")
    html, link = page.locator("html"), page.get_by_role("link", name="Open in editor")
    file = shop.project.path / "shop" / "tax.py"
    expect(link).to_have_attribute("href", f"vscode://file{file.as_uri().removeprefix('file://')}:11")
    page.emulate_media(color_scheme="dark")
    expect(html).to_have_attribute("data-theme", "dark")
    page.get_by_role("button", name="Switch to the light theme").click()
    page.get_by_label("Editor").select_option("PyCharm")
    page.reload()
    expect(link).to_have_attribute("href", f"pycharm://open?file={quote(str(file), safe='')}&line=11")
    expect(html).to_have_attribute("data-theme", "light")


def test_cypher_gives_a_table_or_says_what_is_wrong(page, visit, shop):
    visit(shop, "cypher")
    box = page.get_by_label("Cypher query")
    box.fill("MATCH (f)-[:CALLS]->(g:Function {name: 'ring_up'}) RETURN f.name, f.start_line")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("cell")).to_have_text(["checkout", "8"])
    box.fill("MATCH (f) DELETE f")
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_role("alert")).to_contain_text("DELETE")


def test_skipped_files_have_their_reasons(page, visit, shop):
    visit(shop, "skipped")
    expect(page.get_by_role("row").filter(has_text=".env")).to_contain_text("hold secrets")
    page.get_by_label("Reasons").get_by_role("link", name="ignored").click()
    expect(page.get_by_role("cell").first).to_have_text("private/")
    page.get_by_role("button", name="Which one?").click()
    expect(page.locator(".notice")).to_contain_text(".gitignore:1")


def test_a_dependency_is_indexed_searched_read_and_removed(page, visit, shop):
    visit(shop, "dependencies")
    expect(page.get_by_role("row").filter(has_text="absent")).to_contain_text("not installed")
    page.get_by_role("button", name="Index scales").click()
    page.get_by_role("link", name="Search scales").click()
    query(page).fill("weigh_parcel")
    expect(page.get_by_label("Preview")).to_contain_text("return 7")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text("scales@1.2")
    page.get_by_role("link", name="Dependencies").click()
    page.get_by_role("button", name="Remove scales").click()
    expect(page.get_by_role("button", name="Index scales")).to_be_enabled()


def test_a_repository_is_added_with_live_progress_and_then_searched(page, visit, shop, shared_machine):
    ledger = shared_machine.project(many_files(700), "ledger")
    visit(shop, "repositories")
    page.get_by_label("Folder").fill(ledger.root)
    page.keyboard.press("Enter")
    job = page.get_by_role("row").filter(has_text="ledger").first
    expect(job.get_by_role("progressbar")).to_be_visible()
    expect(job).to_contain_text("completed", timeout=90_000)
    page.get_by_label("Repository", exact=True).select_option("ledger")
    page.keyboard.press("Control+k")
    page.keyboard.type("step_699_39")
    expect(hits(page).first).to_contain_text("module_699.py")
    page.get_by_label("Repository", exact=True).select_option("shop")
    expect(hits(page).filter(has_text="module_")).to_have_count(0)


def test_an_exclude_is_given_with_a_folder_and_taken_out_again(page, visit, shop, shared_machine):
    wages = shared_machine.project({"a.py": "a = 1", "private/b.py": "b = 1"}, "wages")
    visit(shop, "repositories")
    page.get_by_label("Folder").fill(wages.root)
    page.get_by_label("Exclude", exact=True).fill("private/, *.log")
    page.keyboard.press("Enter")
    files = page.get_by_role("article", name="wages").get_by_role("definition").first
    expect(files).to_have_text("1")
    page.get_by_role("button", name="Stop excluding private/").click()
    expect(files).to_have_text("2")
    expect(page.get_by_role("button", name="Stop excluding")).to_have_count(1)


def test_a_large_file_is_coloured_only_where_it_is_read_and_follows_edits(page, visit, shop):
    text = "".join(f"def step_{at}(order):\n    return order.total * {at}\n\n\n" for at in range(10_000))
    shop.project.write({"steps.py": text})
    visit(shop, "file?path=steps.py&lines=39001")
    name = page.locator(".t-function").get_by_text("step_9750", exact=True)
    expect(name).to_be_in_viewport()
    band, word = page.locator(".band").bounding_box(), name.bounding_box()
    assert band["y"] <= word["y"] < band["y"] + band["height"]
    assert page.locator(".t-function").count() < 200
    shop.project.write({"steps.py": text.replace("step_9750", "renamed_step")})
    expect(page.locator(".t-function").get_by_text("renamed_step")).to_be_in_viewport()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such file names.")
def test_html_in_code_names_and_queries_stays_text(page, visit, machine):
    markup = "<img src=x onerror=alert(1)>"
    script = "</code></pre><script>alert(1)</script>"
    files = {
        f"{markup}/<b>&amp;#?.py": f'def greet():\n    return "{script}"\n\n\ngreet()\n',
        "notes.md": f"# {markup}\n\nSome text.\n",
        f"{markup}.png": b"\0",
    }
    served = Served(machine, machine.project(files, "<u>shop"), "--no-open")

    def shows(*texts):
        for text in texts:
            expect(page.locator("main")).to_contain_text(text)
        assert page.locator("body :is(script, b, u, [onerror])").count() == 0

    visit(served)
    query(page).fill("greet")
    shows(script, f"{markup}/<b>&amp;#?.py")
    page.keyboard.press("Enter")
    shows(f"{markup} / <b>&amp;#?.py", script)
    assert "%23%3F.py:1" in page.get_by_role("link", name="Open in editor").get_attribute("href")
    page.get_by_role("link", name="Graph of greet").click()
    expect(page.get_by_role("region", name="callers")).to_contain_text("<b>&amp;#?.py")
    shows()
    views = {
        "file?path=notes.md": markup,
        "repositories": "<u>shop",
        "skipped": f"{markup}.png",
        f"graph?symbol={quote(markup)}": markup,
        f"search?q=greet&language={quote(markup)}": markup,
        f"cypher?q={quote(f'RETURN {script!r} AS `{markup}`')}": script,
    }
    for view, text in views.items():
        page.goto(f"{served.url}/#/{view}")
        shows(text)
