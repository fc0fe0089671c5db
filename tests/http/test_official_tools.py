"""MCP's own conformance suite and Inspector. `.ci/install-node-tools` installs them."""

import json
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hosted import hosted
from shop import FILES, QUESTION

pytestmark = pytest.mark.service

# The rest of the suite is about what we don't offer: resources, prompts, logging, sampling, images, streams.
SCENARIOS = [
    "server-initialize",
    "ping",
    "tools-list",
    "tools-call-simple-text",
    "tools-call-error",
    "dns-rebinding-protection",
]
# The suite calls tools by fixed names. A search with no query is an error.
OUR_TOOLS = {b"test_simple_text": b"get_watcher_status", b"test_error_handling": b"search_code"}
SAMPLES = {
    "query": QUESTION,
    "file_path": "shop/cart.py",
    "path": "shop/cart.py",
    "symbol_name": "tally",
    "source": "checkout",
    "target": "tally",
    "cypher_query": "MATCH (f:Function) RETURN f.name",
    "dependency_names": "left-pad",
}
MORE_FILES = {
    "shop/till.py": "from shop.cart import tally\n\n\ndef checkout():\n    return tally([])\n",
    "package.json": '{"dependencies": {"left-pad": "1.0.0"}}',
    "node_modules/left-pad/package.json": '{"name": "left-pad", "version": "1.0.0"}',
    "node_modules/left-pad/index.js": "function leftPad(text) { return ' ' + text; }\n",
}


def run(machine, program, *arguments):
    path = shutil.which(program)
    assert path, f"{program} is not on PATH; see .ci/install-node-tools"
    quiet = {"DO_NOT_TRACK": "1", "NO_UPDATE_NOTIFIER": "1", "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
    done = subprocess.run(
        [path, *arguments],
        cwd=machine.home,
        env=machine.env | quiet,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def proxy(shared_machine):
    """The suite cannot send a key, so this adds it. Host, Origin and all else pass as they are."""
    server = hosted(shared_machine, cwd=shared_machine.project(FILES))

    class Handler(BaseHTTPRequestHandler):
        def forward(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            for theirs, ours in OUR_TOOLS.items():
                body = body.replace(theirs, ours)
            headers = {
                name: value for name, value in self.headers.items() if name.lower() != "content-length"
            }
            reply = server.http.request(
                self.command, "/mcp", content=body, headers=headers | server.authorization
            )
            self.send_response_only(reply.status_code)
            for header in reply.headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(reply.content)

        do_GET = do_POST = do_DELETE = forward

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as listener:
        threading.Thread(target=listener.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{listener.server_port}/mcp"
        listener.shutdown()


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_conformance(shared_machine, proxy, scenario, tmp_path):
    run(shared_machine, "conformance", "server", "--url", proxy, "--scenario", scenario, "-o", tmp_path)
    (report,) = tmp_path.rglob("checks.json")
    assert {check["status"] for check in json.loads(report.read_text())} == {"SUCCESS"}


def inspect(machine, target, method, *arguments):
    output = run(machine, "mcp-inspector", "--cli", *target, "--method", method, *arguments)
    return json.loads(output)


@pytest.mark.parametrize("tool_set", ["full", "compact"])
def test_inspector_lists_and_calls_every_tool(machine, tool_set):
    shop = machine.project(FILES | MORE_FILES).commit()
    job = machine.engine(shop).index().job_id
    samples = SAMPLES | {"job_id": job, "host_path": shop.root}
    server = hosted(machine, "--tools", tool_set, cwd=shop)
    target = [f"{server.url}/mcp", "--stored-auth-only", "--header", f"Authorization: Bearer {server.key}"]
    tools = inspect(machine, target, "tools/list", "--strict")["tools"]
    assert tools and tools == server.post("tools/list").json()["result"]["tools"]
    for tool in tools:
        arguments = {name: samples[name] for name in tool["inputSchema"].get("required", ())}
        call = ["--tool-name", tool["name"], "--tool-args-json", json.dumps(arguments)]
        result = inspect(machine, target, "tools/call", *call)
        assert not result.get("isError") and result["content"][0]["text"], tool["name"]


def test_inspector_searches_over_stdio(machine):
    shop = machine.project(FILES)
    settings = [f"{name}={machine.env[name]}" for name in ("CODEWHERE_HOME", "CODEWHERE_EMBEDDINGS")]
    target = [
        machine.program,
        "serve",
        "--cwd",
        shop.root,
        *(word for each in settings for word in ("-e", each)),
    ]
    result = inspect(machine, target, "tools/call", "--tool-name", "search_code", "--tool-arg", "query=tally")
    assert result["content"][0]["text"].startswith("shop/cart.py:")
