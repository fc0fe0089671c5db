import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Service(ThreadingHTTPServer):
    """Embeds a text as (its length, 1) on both routes, after giving the replies in `script`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.script = []
        self.longest = 10_000
        threading.Thread(target=self.serve_forever, args=[0.005]).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def reply(self, path, texts):
        if self.script:
            return self.script.pop(0)
        if any(not 0 < len(text) <= self.longest for text in texts):
            return 400, {}, {"error": "the input length exceeds the context length"}
        rows = [[len(text), 1] for text in texts]
        if path.endswith("/api/embed"):
            return 200, {}, {"embeddings": rows}
        return 200, {}, {"data": [{"index": index, "embedding": row} for index, row in enumerate(rows)][::-1]}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({**request, "path": self.path, "key": self.headers["Authorization"]})
        status, headers, body = self.server.reply(self.path, request["input"])
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


def serving():
    server = Service()
    yield server
    server.stop()


service = pytest.fixture(serving, name="service")
bystander = pytest.fixture(serving, name="bystander")
