"""codewhere as a user meets it: projects on disk, the real command, and the official MCP client."""

import json
import os
import shutil
import subprocess
import sysconfig
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import codewhere

PROGRAM = shutil.which("codewhere", path=sysconfig.get_path("scripts"))


def eventually(probe, seconds=60, pause=0.02):
    """The first true value of `probe()`."""
    deadline = time.monotonic() + seconds
    while not (value := probe()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(pause)
    return value


class FastClock:
    """A clock for an engine, which runs `speed` times as fast as the real one."""

    def __init__(self, speed=1):
        self.speed = speed
        self._real, self._now = time.monotonic(), 0.0
        self._lock = threading.Lock()

    def advance(self, seconds):
        with self._lock:
            self._now += seconds

    def __call__(self):
        with self._lock:
            before, self._real = self._real, time.monotonic()
            self._now += (self._real - before) * self.speed
            return self._now


class Project:
    """A folder of files. It can be given wherever a path is wanted."""

    def __init__(self, path: Path):
        self.path, self.root = path, str(path)
        path.mkdir(parents=True, exist_ok=True)

    def __fspath__(self):
        return self.root

    def write(self, files):
        """Text is written as UTF-8, bytes as they are, and None deletes the file."""
        for name, content in files.items():
            file = self.path / name
            if content is None:
                file.unlink()
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def git(self, *arguments):
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", *arguments]
        return subprocess.run(command, cwd=self.path, check=True, capture_output=True).stdout.decode()

    def commit(self):
        """Commit everything, making the folder a git repository if it is none."""
        self.git("init", "-q")
        self.git("add", "-A")
        self.git("commit", "-qm", "Change")
        return self


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Server:
    """A running `codewhere serve`, through the SDK's client."""

    def __init__(self, portal, client, log: Path):
        self._portal, self.client, self.log = portal, client, log

    def tools(self):
        return self._portal.call(self.client.list_tools).tools

    def call(self, tool, **arguments):
        return self._portal.call(self.client.call_tool, tool, arguments)

    def text(self, tool, **arguments):
        (block,) = self.call(tool, **arguments).content
        return block.text

    def json(self, tool, **arguments):
        """Needs `--format json`."""
        return self.call(tool, **arguments).structured_content


class Machine:
    """A user with an empty home folder and data folder. Embeddings are off until `env` says otherwise."""

    def __init__(self, folder: Path):
        self.folder = folder.resolve()
        self.home, self.data = self.folder / "user", self.folder / "data"
        self.home.mkdir(parents=True)
        unwanted = ("CODEWHERE_", "XDG_", "GIT_", "OLLAMA_")
        unwanted += ("APPDATA", "LOCALAPPDATA", "CLAUDE_", "CLINE_", "CODEX_", "DSH_", "GEMINI_", "OPENCODE_")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(unwanted)}
        self.env |= {"HOME": str(self.home), "USERPROFILE": str(self.home)}
        self.env |= {"CODEWHERE_HOME": str(self.data), "CODEWHERE_EMBEDDINGS": "off"}
        self.program = PROGRAM
        self._engines = []
        self._processes = []

    def project(self, files=None, name="shop") -> Project:
        return Project(self.folder / name).write(files or {})

    def run(self, *arguments, cwd=None, env=None, **options) -> Run:
        """Run the command to its end, in the home folder unless `cwd` is given."""
        process = self.start(*arguments, cwd=cwd, env=env, **options)
        out, err = process.communicate(timeout=300)
        return Run(process.returncode, out, err)

    def start(self, *arguments, cwd=None, env=None, **options) -> subprocess.Popen:
        """Start the command with all three streams piped. It is killed when the test ends."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen(
            [self.program, *map(os.fspath, arguments)],
            cwd=cwd or self.home,
            env=self.env | (env or {}),
            encoding="utf-8",
            **pipes | options,
        )
        self._processes.append(process)
        return process

    @contextmanager
    def serve(self, *arguments, cwd=None, env=None, mode="auto", roots=None):
        """`mode` is the client's: "auto" (the modern protocol) or "legacy". `roots` are its MCP roots."""
        import mcp_types as types
        from anyio.from_thread import start_blocking_portal
        from mcp import Client, StdioServerParameters, stdio_client

        async def list_roots(context):
            return types.ListRootsResult(roots=[types.Root(uri=Path(root).as_uri()) for root in roots])

        command = StdioServerParameters(
            command=self.program,
            args=["serve", *map(os.fspath, arguments)],
            env=self.env | (env or {}),
            cwd=os.fspath(cwd or self.home),
        )
        log = self.folder / "server.log"
        with log.open("a") as errors, start_blocking_portal() as portal:
            callback = None if roots is None else list_roots
            client = Client(
                stdio_client(command, errors),
                mode=mode,
                list_roots_callback=callback,
                read_timeout_seconds=90,
            )
            session = portal.wrap_async_context_manager(client)
            session.__enter__()
            try:
                yield Server(portal, client, log)
            finally:  # not `with`, which would wrap a failed assertion in exception groups
                session.__exit__(None, None, None)

    def engine(self, root, env=None, **options) -> "codewhere.Engine":
        """The Python API in this process, which is far cheaper than a command. Closed when the test ends."""
        settings = codewhere.load_settings(self.env | (env or {}))
        self._engines.append(codewhere.Engine(root, settings=settings, **options))
        return self._engines[-1]

    def stored_bytes(self) -> bytes:
        """Everything in the data folder, to look for what must not be there."""
        return b"".join(path.read_bytes() for path in self.data.rglob("*") if path.is_file())

    def close(self):
        for engine in self._engines:
            engine.close()
        for process in self._processes:
            with process:
                process.kill()
