"""The part of the Docker Engine API that starts and removes containers, as its reference describes it.

A "container" is a plain process with the command and environment that were asked for. Nothing is isolated.
"""

import json
import os
import re
import struct
import subprocess
import tempfile
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingUnixStreamServer
from urllib.parse import parse_qs, urlsplit

IMAGE = "codewhere:test"
VERSION = "1.47"


class Container:
    def __init__(self, config):
        self.config = config
        self.process = None
        self.stream = None
        self.ended = threading.Event()
        self._writing = threading.Lock()

    @property
    def environment(self):
        return dict(pair.split("=", 1) for pair in self.config.get("Env") or ())

    def run(self):
        pumps = [
            threading.Thread(target=self._pump, args=pair)
            for pair in ((1, self.process.stdout), (2, self.process.stderr))
        ]
        for pump in pumps:
            pump.start()
        for pump in pumps:
            pump.join()
        self.process.wait()

    def _pump(self, number, pipe):
        with pipe:
            while data := pipe.read1(100):  # frames do not follow lines
                with self._writing, suppress(OSError, ValueError):
                    self.stream.write(struct.pack(">BxxxL", number, len(data)) + data)


class DockerStandIn(ThreadingUnixStreamServer):
    daemon_threads = True

    def __init__(self, image_environment):
        self._folder = tempfile.TemporaryDirectory()  # a socket's path must be short
        super().__init__(os.path.join(self._folder.name, "engine"), _Handler)
        self.address = f"unix://{self.server_address}"
        self.image_environment = image_environment
        self.created = []
        self.existing = {}
        self.start_error = ""
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        for name in list(self.existing):
            self.remove(name)
        self.shutdown()
        self.server_close()
        self._folder.cleanup()

    def start(self, name):
        container = self.existing[name]
        container.process = subprocess.Popen(
            container.config["Entrypoint"] + container.config["Cmd"],
            cwd="/",
            env=self.image_environment | container.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

        def run():
            container.run()
            container.ended.set()
            if container.config["HostConfig"].get("AutoRemove"):
                self.existing.pop(name, None)

        threading.Thread(target=run, daemon=True).start()

    def remove(self, name):
        if container := self.existing.pop(name, None):
            if container.process:
                container.process.kill()
                container.process.wait()
            container.ended.set()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        if self.path == "/version":
            self._answer(200, {"ApiVersion": VERSION, "MinAPIVersion": "1.24"})
        elif container := self._container("/json"):
            self._answer(200, {"Id": self._name, "Config": container.config})

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        action = urlsplit(self.path).path.rpartition("/")[2]
        if action == "create":
            self._create(json.loads(body))
        elif container := self._container("/(attach|start)"):
            (self._attach if action == "attach" else self._start)(container)

    def do_DELETE(self):
        if container := self._container(""):
            if container.process and not container.ended.is_set() and self._query("force") != "True":
                self._answer(409, {"message": "You cannot remove a running container"})
            else:
                self.server.remove(self._name)
                self._answer(204)

    def _create(self, config):
        binds = [mount["Source"] for mount in config["HostConfig"]["Mounts"] if mount["Type"] == "bind"]
        if config["Image"] != IMAGE:
            self._answer(404, {"message": f"No such image: {config['Image']}"})
        elif missing := [source for source in binds if not os.path.exists(source)]:
            self._answer(400, {"message": f"bind source path does not exist: {missing[0]}"})
        else:
            container = self.server.existing[self._query("name")] = Container(config)
            self.server.created.append(container)
            self._answer(201, {"Id": self._query("name"), "Warnings": []})

    def _attach(self, container):
        container.stream = self.wfile
        self.send_response_only(101, "UPGRADED")
        self.send_header("Content-Type", "application/vnd.docker.multiplexed-stream")
        self.send_header("Connection", "Upgrade")
        self.send_header("Upgrade", "tcp")
        self.end_headers()
        container.ended.wait()
        self.close_connection = True

    def _start(self, container):
        if self.server.start_error:
            self._answer(500, {"message": self.server.start_error})
        else:
            self.server.start(self._name)
            self._answer(204)

    def _container(self, ending):
        match = re.fullmatch(rf"/v{VERSION}/containers/([\w.-]+){ending}", urlsplit(self.path).path)
        self._name = match and match[1]
        if not (container := self.server.existing.get(self._name)):
            self._answer(404, {"message": f"No such container: {self._name}"})
        return container

    def _query(self, name):
        return parse_qs(urlsplit(self.path).query).get(name, [""])[0]

    def _answer(self, status, value=None):
        body = json.dumps(value).encode() if value else b""
        self.send_response_only(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if body:
            self.wfile.write(body)
