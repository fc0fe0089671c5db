"""Precision and recall of a Rails application's routes, against what Rails itself makes of them.

    python benchmarks/rails_routes.py APPLICATION

A route is right if its method, its whole path and its `controller#action` are. An optional part of a path
makes two routes, and a suffix for the format is left out. It needs
Ruby and the actionpack gem, and prints the routes that differ.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from calls import report

Route = tuple[str, str, str]


def variants(path: str) -> Iterator[str]:
    if optional := re.search(r"\(([^()]*)\)", path):
        for middle in ("", optional[1]):
            yield from variants(path[: optional.start()] + middle + path[optional.end() :])
    else:
        yield path


def comparable(method: str, path: str, handler: str) -> Route:
    """Paths are compared by their segments, and `Admin.UsersController.show` equals `admin/users#show`."""
    path = re.sub(r"[:*]\w+|\{[^}]*\}", "{}", re.sub(r"\.(:format|\{format\})$", "", path))
    handler = re.sub(r"Controller$|[^A-Za-z\d#]", "", re.sub(r"Controller\.", "#", handler))
    return method, "/".join(filter(None, path.split("/"))), handler.lower()


def listed_by_rails(application: Path) -> set[Route]:
    script = Path(__file__).with_name("truth") / "rails_routes.rb"
    lines = subprocess.check_output(["ruby", script, application], text=True).splitlines()
    rows = (line.split(" ") for line in lines)
    return {comparable(method, one, handler) for method, path, handler in rows for one in variants(path)}


def listed_by_codewhere(application: Path) -> set[Route]:
    command = [
        Path(sys.executable).with_name("codewhere"),
        "routes",
        "--json",
        "-k",
        "0",
        "--root",
        application,
    ]
    with tempfile.TemporaryDirectory() as home:
        settings = {"CODEWHERE_HOME": home, "CODEWHERE_EMBEDDINGS": "off"}
        routes = json.loads(subprocess.check_output(command, env=os.environ | settings))["routes"]
    return {
        comparable(route["method"], route["route"], route["handler"])
        for route in routes
        if route["path"].startswith("config/routes") and re.search(r"#|Controller", route["handler"] or "")
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("application", type=Path)
    application = parser.parse_args().application
    truth, found = listed_by_rails(application), listed_by_codewhere(application)
    # If the controller lacks the action, the route leads to the controller alone.
    classes = {(*route[:2], route[2].partition("#")[0]): route for route in sorted(truth - found)}
    found = {classes.get(route, route) for route in found}
    report(application.name, len(truth & found), len(found), len(truth))
    for label, routes in (("false", found - truth), ("missed", truth - found)):
        for route in sorted(routes):
            print(f"  {label:6}", *route)


if __name__ == "__main__":
    main()
