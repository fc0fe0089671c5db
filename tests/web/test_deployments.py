"""The page beside other real parts: an embedding service, nginx and Neo4j."""

import re
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from hosted import hosted
from in_browser import PROXY_HOST, after_polls, free_port, hits, on_drawing, program, query, row
from neo4j_server import Neo4jServer
from playwright.sync_api import expect
from product import Machine, eventually
from served_page import FILES, Served
from shop import many_files
from stand_in import StandIn

pytestmark = pytest.mark.service

MANUAL = (Path(__file__).parents[2] / "docs" / "team.md").read_text(encoding="utf-8")


def walk_from_search_to_graph(page):
    query(page).fill("levy")
    expect(hits(page).first).to_contain_text("def levy")
    page.keyboard.press("Enter")
    expect(page.locator(".file .t-keyword").first).to_have_text("class")
    page.get_by_role("link", name="Graph of levy").click()
    expect(page.get_by_role("region", name="callers")).to_contain_text("ring_up")
    assert on_drawing(page, "cy => cy.edges().length") >= 3


def test_the_page_works_while_vectors_are_made_and_leaves_them_cancelled(page, visit, machine):
    with StandIn() as service:
        service.answering.clear()
        project = machine.project(FILES | many_files(30))
        served = Served(machine, project, "--no-open", env=service.settings)
        visit(served, "repositories")
        eventually(lambda: service.texts)
        page.get_by_role("button", name="Cancel").click()
        expect(page.get_by_label("Jobs")).to_contain_text("cancelled")
        service.answering.set()
        vectors = page.get_by_role("article").get_by_role("definition").nth(2)

        page.keyboard.press("/")
        walk_from_search_to_graph(page)
        project.write({"shop/refunds.py": "def refund(): ...\n"})
        visit(served, "search?q=refund")
        expect(hits(page).first).to_contain_text("def refund")
        visit(served, "repositories")
        after_polls(page)
        expect(vectors).not_to_have_text("100%")
        page.get_by_role("button", name="Index shop").click()
        expect(vectors).to_have_text("100%")


@pytest.fixture
def behind_nginx(machine):
    """A team server behind the manual's own configuration, on a free port and with a new certificate."""
    server = hosted(machine, "--root", machine.project(FILES), env={"CODEWHERE_HTTP_HOSTS": PROXY_HOST})
    folder, key, certificate = machine.folder, machine.folder / "key.pem", machine.folder / "certificate.pem"
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", f"/CN={PROXY_HOST}"]
    subprocess.run(
        ["openssl", *request, "-keyout", key, "-out", certificate], check=True, capture_output=True
    )
    port = free_port()
    block = re.search(r"```nginx\n([^`]+)```", MANUAL)[1]
    for old, new in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "127.0.0.1:8765": f"127.0.0.1:{server.port}",
        "/etc/ssl/code.example.com.pem": str(certificate),
        "/etc/ssl/private/code.example.com.key": str(key),
    }.items():
        block = block.replace(old, new)
    temporary = "".join(
        f"{each}_temp_path {folder};" for each in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    configuration = folder / "nginx.conf"
    configuration.write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}"
        f"http {{ access_log off; {temporary} {block} }}"
    )
    with subprocess.Popen([program("nginx"), "-e", "stderr", "-c", configuration]) as proxy:
        eventually(lambda: (folder / "pid").exists() or proxy.poll())
        yield SimpleNamespace(url=f"https://{PROXY_HOST}:{port}", key=server.key)
        proxy.kill()


def test_a_team_server_behind_a_tls_proxy(page, visit, behind_nginx):
    visit(behind_nginx)
    walk_from_search_to_graph(page)
    visit(behind_nginx, "repositories")
    page.get_by_role("button", name="Index shop").click()
    expect(page.get_by_label("Jobs")).to_contain_text("completed")


def test_a_team_server_draws_and_queries_what_was_published_to_neo4j(page, visit, machine, tmp_path_factory):
    developer = Machine(tmp_path_factory.mktemp("developer"))
    with Neo4jServer(tmp_path_factory.mktemp("neo4j")) as neo4j:
        project = developer.project(FILES)
        checkout = developer.engine(project, neo4j.env)
        checkout.index(name="shop", publish=True)
        server = hosted(machine, env=neo4j.env)
        visit(server, "graph?symbol=levy")
        callers = page.get_by_role("region", name="callers")
        expect(callers).to_contain_text("ring_up")
        expect(page.locator(".activity")).to_have_text("As published")
        project.write({"shop/refunds.py": "from shop.tax import levy\ndef refund():\n    levy(1, None)\n"})
        checkout.index(name="shop", publish=True)
        expect(callers).to_contain_text("refund")

        visit(server, "cypher")
        examples = {"Most called": "levy", "Most subclassed": "Rule", "Longest": "levy", "External": "round"}
        for (title, name), count in zip(examples.items(), "2131", strict=True):
            page.get_by_role("link", name=title).click()
            expect(row(page, name).get_by_role("cell").last).to_have_text(count)
        developer.close()
