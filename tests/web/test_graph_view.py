"""The graph and Cypher show all that there is, and nothing that there is not."""

import pytest
from in_browser import on_drawing, row
from playwright.sync_api import expect
from served_page import FILES, Served

pytestmark = pytest.mark.service

CART = """\
class Cart {
    void add(int count) { store(); }
    void add(String name, int count) { }
    void store() { }
    void byCount() { add(1); }
    void byName() { add("tea", 1); }
}
"""
CROWD = {
    f"teams/team_{team}/work.py": "from audit import record\n"
    + "".join(f"def task_{team}_{at}():\n    record()\n" for at in range(16))
    for team in range(6)
}
PROJECT = CROWD | {
    "audit.py": "def record(): ...\ndef flush(): ...\ndef drain():\n" + "    flush()\n" * 32,
    "guess.py": "def guess(log):\n" + "    log.flush()\n" * 200,
    "twins.py": "class A:\n    def go(self): ...\nclass B(A):\n    def go(self): ...\n"
    + "A().go()\nA().go()\nB().go()\n",
    "Cart.java": CART,
    "response.js": "var res = {};\nvar res2 = Object.create(res);\nres2.send = function send(body) {};\n",
}


@pytest.fixture(scope="module")
def served(shared_machine):
    return Served(shared_machine, shared_machine.project(FILES | PROJECT), "--no-open")


def callers(page):
    return page.get_by_role("region", name="callers")


def draw(page, symbol):
    page.get_by_role("textbox", name="Symbol").fill(symbol)
    page.keyboard.press("Enter")


def test_every_call_of_a_caller_is_offered(page, visit, served):
    visit(served, "graph?symbol=flush")
    caller = callers(page).get_by_role("listitem").filter(has_text="drain")
    expect(caller).to_contain_text("32 lines")
    caller.get_by_text("26 more").click()
    expect(caller.get_by_role("link")).to_have_count(32)
    caller.get_by_role("link", name="The use at audit.py:35").click()
    assert "lines=35" in page.url


def test_overloads_are_kept_apart_and_chosen_by_their_parameters(page, visit, served):
    visit(served, "graph?symbol=Cart.add")
    choices = page.get_by_label("Definitions").get_by_role("link")
    expect(choices).to_contain_text(["add(int count)", "add(String name, int count)"])
    draw(page, "Cart.add(java.lang.String, int)")
    expect(callers(page).get_by_role("listitem")).to_contain_text(["byName"])
    assert on_drawing(page, "cy => cy.nodes().length") == 2
    draw(page, "Cart.store")
    callers(page).get_by_role("button", name="add(int count)").click()
    page.get_by_role("button", name="Expand callers").click()
    expect(callers(page).get_by_role("listitem")).to_contain_text(["byCount"])
    expect(callers(page).get_by_role("listitem")).to_have_count(1)


def test_a_crowd_of_callers_is_grouped_and_filtered_and_stays_legible(page, visit, served):
    visit(served, "graph?symbol=record")
    rows, more = callers(page).get_by_role("listitem"), page.get_by_role("button", name="Show 8 more")
    more.click()
    expect(rows).to_have_count(16)
    expect(more).to_be_focused()
    page.get_by_role("button", name="Zoom in").click()
    zoom = on_drawing(page, "cy => cy.zoom()")
    page.get_by_role("button", name="Show all 96").click()
    expect(rows).to_have_count(96)
    assert page.get_by_label("Chosen symbol").evaluate("panel => panel.scrollTop") > 0
    assert on_drawing(page, "cy => cy.zoom()") == zoom >= 1
    assert on_drawing(page, "cy => cy.nodes('.group').map(node => node.data('text'))") == [
        f"16 in team_{team}/work.py" for team in range(6)
    ]
    page.locator(".canvas").click(position=on_drawing(page, "cy => cy.nodes('.group')[2].renderedPosition()"))
    expect(rows).to_have_count(16)
    expect(rows.first).to_contain_text("teams/team_2/work.py")
    page.get_by_label("Filter the neighbours").fill("task_5_15")
    expect(rows).to_have_count(1)


def test_a_slow_double_click_expands(page, visit, served):
    visit(served, "graph?symbol=levy")
    expect(callers(page)).to_contain_text("ring_up")
    expect(page.get_by_text("Double-click a symbol")).to_be_visible()
    place = on_drawing(page, "cy => cy.getElementById('shop/till.py:ring_up').renderedPosition()")
    page.locator(".canvas").dblclick(position=place, delay=150)
    expect(callers(page)).to_contain_text("checkout")


def test_a_name_is_found_as_the_source_spells_it_and_suggestions_are_links(page, visit, served):
    visit(served, "graph?symbol=res2.send")
    expect(page.get_by_label("Chosen symbol")).to_contain_text("response.js:3")
    draw(page, "levvy")
    page.get_by_label("Definitions").get_by_role("link").filter(has_text="tax.py").click()
    expect(callers(page)).to_contain_text("ring_up")


def test_the_examples_count_what_is_known_for_each_definition(page, visit, served):
    def example(title, name):
        with page.expect_response("**/api/cypher"):
            page.get_by_role("link", name=title).click()
        return row(page, name).get_by_role("cell").last

    visit(served, "cypher")
    expect(page.locator(".schema")).to_contain_text("BELONGS_TO")
    expect(example("Most called", "record")).to_have_text("96")
    for name, count in (("flush", "32"), ("A.go", "2"), ("B.go", "1")):
        expect(row(page, name).get_by_role("cell").last).to_have_text(count)
    expect(example("Most subclassed", "Rule")).to_have_text("1")
    expect(example("Longest functions", "guess")).to_have_text("201")
    expect(example("External calls", "round")).to_have_text("1")


def test_several_repositories_in_the_graph_and_in_cypher(page, visit, served, shared_machine):
    depot = shared_machine.project(
        {"audit.py": "\n\ndef record(): ...\ndef restock():\n    record()\n"}, "depot"
    )
    served.call("index", path=depot.root)
    visit(served, "graph?symbol=record&repo=*")
    page.get_by_label("Definitions").get_by_role("link", name="depot").click()
    expect(callers(page).get_by_role("listitem")).to_contain_text(["restock"])
    page.get_by_role("link", name="Cypher").click()
    page.get_by_role("link", name="Most called").click()
    expect(page.get_by_role("row").filter(has_text="record")).to_contain_text(["shop", "depot"])
    row(page, "depot").get_by_role("link").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("depot / audit.py")
