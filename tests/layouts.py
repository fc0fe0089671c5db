"""Small installs, laid out as each package manager lays them out."""

import json

SITE = ".venv/lib/python3.12/site-packages"


def npm(name, version, files, store="node_modules"):
    files = files | {"package.json": json.dumps({"name": name, "version": version})}
    return {f"{store}/{name}/{path}": content for path, content in files.items()}


def needs(*names):
    return {"package.json": json.dumps({"dependencies": dict.fromkeys(names, "*")})}


def wheel(name, version, files, also_recorded=()):
    info = f"{name.replace('-', '_')}-{version}.dist-info"
    files = files | {f"{info}/METADATA": f"Name: {name}\nVersion: {version}\n"}
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, *also_recorded])
    return {".venv/pyvenv.cfg": ""} | {f"{SITE}/{path}": content for path, content in files.items()}


def plugin(name, version, code=""):
    return f"<?php\n/**\n * Plugin Name: {name}\n * Version: {version}\n */\n{code}\n"


def composer(*packages):
    entries = [{"name": name, "version": "1.0.0", "install-path": path} for name, path in packages]
    return {"vendor/composer/installed.json": json.dumps({"packages": entries})}


def states(engine):
    return {
        each.name: (each.version, each.state, each.direct) for each in engine.detect_dependencies().details
    }


def paths(reply):
    return {hit.path for hit in reply.results}
