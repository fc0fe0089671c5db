"""What the image would run, run as plain processes."""

import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path
from string import Template

import httpx2
from hosted import MCP_HEADERS, Hosted
from product import eventually
from shop import FILES

PROJECT = Path(__file__).parents[2]
DOCKERFILE = (PROJECT / "Dockerfile").read_text()


def instruction(name):
    """The last one, which is that of the final stage."""
    return re.findall(rf"^{name} (.+)", DOCKERFILE.replace("\\\n", ""), re.MULTILINE)[-1]


def test_the_entry_point_serves_the_template_and_passes_the_health_check(machine):
    shop = machine.project(FILES, "repos/shop")
    assert json.loads(instruction("ENTRYPOINT")) == ["codewhere"]
    port = instruction("EXPOSE")
    here = {f"0.0.0.0:{port}": "127.0.0.1:0", "/repos": shop.path.parent}
    command = [here.pop(word, word) for word in json.loads(instruction("CMD"))]
    assert not here
    server = Hosted(machine.start(*command, cwd=instruction("WORKDIR")))

    def moved(text):
        assert f"127.0.0.1:{port}" in text
        return text.replace(f"127.0.0.1:{port}", f"127.0.0.1:{server.port}")

    _, *check = json.loads(moved(instruction("HEALTHCHECK").partition("CMD")[2]))
    assert subprocess.run([sys.executable, *check]).returncode == 0

    template = Template(moved((PROJECT / ".mcp.json.template").read_text()))
    entry = json.loads(template.substitute(CODEWHERE_HTTP_KEY=server.key))["mcpServers"]["codewhere"]

    def call(tool, **arguments):
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
        message["params"] = {"name": tool, "arguments": arguments}
        reply = httpx2.post(
            entry["url"], json=message, headers=MCP_HEADERS | entry["headers"], trust_env=False, timeout=60
        )
        return reply.json()["result"]["content"][0]["text"]

    assert "no_repository" in call("search_code", query="tally")
    assert "Indexing" in call("index_repository", host_path=shop.root)
    eventually(lambda: "def tally(items)" in call("search_code", query="tally"))

    server.process.terminate()
    server.process.wait(10)
    assert subprocess.run([sys.executable, *check], capture_output=True).returncode == 1


def test_the_image_is_not_root_and_is_built_from_files_that_docker_is_given():
    assert int(instruction("USER").partition(":")[0]) > 0
    given = re.findall(r"^!(.+)", (PROJECT / ".dockerignore").read_text(), re.MULTILINE)
    copied = [
        word for line in re.findall(r"^COPY (\w.+) /", DOCKERFILE, re.MULTILINE) for word in line.split()
    ]
    assert sorted(copied) == sorted(given) and all((PROJECT / name).exists() for name in copied)
    package = tomllib.loads((PROJECT / "pyproject.toml").read_text())
    assert package["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"].keys() <= set(copied)
    extras = re.search(r"/source\[(.+)\]", DOCKERFILE)[1].split(",")
    assert set(extras) <= package["project"]["optional-dependencies"].keys()
