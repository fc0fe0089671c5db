"""Runs a project's tests one file at a time under coverage, and prints which functions each file ran.

    python benchmarks/truth/coverage_by_file.py RUNNER PROJECT [TOOL ...] > NAME.json

This runs the project's code, whose dependencies must be installed. RUNNER and its TOOLs are:

    pytest  a Python that has pytest and coverage
    go      none
    node    none, for tests written with node:test
    junit   the class path with JUnit's console, JaCoCo's agent, and JaCoCo's command line

The result maps each test file to the `path:line` of the named functions that it ran.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

SECONDS = 600

Ran = Iterator[tuple[Path, int]]


def run(*command: object, folder: Path = Path(), **variables: str) -> str:
    """A test that fails has still run code, so the exit status is ignored."""
    return subprocess.run(
        list(map(str, command)),
        cwd=folder,
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=SECONDS,
    ).stdout


def pytest(test: Path, scratch: Path, python: str) -> Ran:
    data, report = f"--data-file={scratch / 'data'}", scratch / "report.json"
    coverage = (python, "-m", "coverage")
    run(*coverage, "run", data, "--rcfile", os.devnull, "--source=.", "-m", "pytest", "-q", test)
    run(*coverage, "json", data, "--rcfile", os.devnull, "--ignore-errors", "-o", report)
    for path, file in json.loads(report.read_text())["files"].items():
        for name, function in file["functions"].items():
            if name and function["executed_lines"]:
                yield Path(path), function["start_line"]


def go(test: Path, scratch: Path) -> Ran:
    module = run("go", "list", "-m").strip()
    names = "|".join(re.findall(r"^func ((?:Test|Example|Fuzz)\w*)\(", test.read_text(), re.MULTILINE))
    profile = scratch / "profile"
    run("go", "test", "-vet=off", "-coverpkg=./...", f"-coverprofile={profile}", f"-run=^({names})$",
        f"./{test.parent}")  # fmt: skip
    table = run("go", "tool", "cover", f"-func={profile}")
    for path, line, share in re.findall(r"^(\S+):(\d+):\s+\S+\s+([\d.]+)%", table, re.MULTILINE):
        if float(share):
            yield Path(path).relative_to(module), int(line)


def node(test: Path, scratch: Path) -> Ran:
    run("node", test, NODE_V8_COVERAGE=str(scratch))
    for report in scratch.glob("*.json"):
        for script in json.loads(report.read_text())["result"]:
            path = Path(script["url"].removeprefix("file://"))
            if path.is_relative_to(Path.cwd()) and path.is_file() and "node_modules" not in path.parts:
                text = path.read_text().encode("utf-16-le")
                for function in script["functions"]:
                    whole = function["ranges"][0]
                    if whole["count"] and function["functionName"][:1] not in ("", "<"):
                        before = text[: 2 * whole["startOffset"]].decode("utf-16-le")
                        yield path.relative_to(Path.cwd()), before.count("\n") + 1


def junit(test: Path, scratch: Path, class_path: str, agent: str, jacoco: str) -> Ran:
    java = ("java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
    data, report = scratch / "data", scratch / "report.xml"
    name = ".".join(test.with_suffix("").parts[3:])
    run(*java, f"-javaagent:{agent}=destfile={data},includes={name.partition('.')[0]}.*", "-cp",
        f"target/classes:target/test-classes:{class_path}", "org.junit.platform.console.ConsoleLauncher",
        "execute", "-c", name)  # fmt: skip
    run(*java, "-jar", jacoco, "report", data, "--classfiles", "target/classes", "--xml", report)
    for package in ElementTree.parse(report).iter("package"):
        for owner in package.iter("class"):
            path = Path("src/main/java", package.attrib["name"], owner.attrib["sourcefilename"])
            for method in owner.iter("method"):
                is_named = "$" not in method.attrib["name"] and method.attrib["name"] != "<clinit>"
                if is_named and method.find("counter[@type='METHOD'][@covered='1']") is not None:
                    yield path, int(method.attrib["line"])


RUNNERS = {
    "pytest": (pytest, r"^tests/(.*/)?test_[^/]*\.py$"),
    "go": (go, r"^(?!.*(^|/)_).*_test\.go$"),
    "node": (node, r"\.test\.[cm]?js$"),
    "junit": (junit, r"^src/test/java/.*Test\.java$"),
}


def main(runner: str, project: str, *tools: str) -> None:
    os.chdir(project)
    measure, pattern = RUNNERS[runner]
    ran = {}
    for test in run("git", "ls-files").splitlines():
        if re.search(pattern, test):
            with tempfile.TemporaryDirectory() as scratch:
                places = measure(Path(test), Path(scratch), *tools)
                ran[test] = sorted({f"{path.as_posix()}:{line}" for path, line in places})
            print(test, len(ran[test]), file=sys.stderr)
    json.dump(ran, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
