"""Runs one command in a container that sees one folder of the host, read-only, and is then removed."""

import os
import re
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from typing import NamedTuple

import docker
import docker.errors
from docker.types import Mount
from docker.utils import kwargs_from_env

from codewhere.errors import CodewhereError
from codewhere.index.progress import Progress
from codewhere.network import check_address
from codewhere.settings import Settings

DATA_FOLDER = "/var/lib/codewhere"  # The Dockerfile uses the same.
LABEL = "codewhere.indexer"
MAX_LINE_BYTES = 1 << 16


class Command(NamedTuple):
    words: Sequence[str]
    folder: str  # This folder of the host has the same path inside, so that results name the host's files.
    environment: Mapping[str, str] = {}
    network: str = "none"
    volume: str = ""


def index_command_line(
    path: str, name: str, excludes: Sequence[str], no_excludes: Sequence[str], *, force: bool
) -> list[str]:
    """The command publishes the folder. It writes its progress to standard error, as lines of JSON."""
    options = [f"--name={name}", *(["--force"] if force else [])]
    options += [f"--exclude={glob}" for glob in excludes] + [f"--no-exclude={glob}" for glob in no_excludes]
    return ["codewhere", "index", "--json", "--progress", "--publish", *options, "--", path]


def run(settings: Settings, command: Command, progress: Progress, on_line: Callable[[bytes], None]) -> bytes:
    """Return standard output. `on_line` gets each line of standard error. Cancelling `progress` ends it."""
    output = bytearray()
    with (
        _connected(settings) as engine,
        _container(engine, settings.indexer_image, command) as name,
        # We attach before it starts, as the engine removes a container and its log the moment it ends.
        closing(engine.attach(name, stream=True, demux=True)) as frames,
    ):
        engine.start(name)
        reader = threading.Thread(target=_read, args=(frames, output, on_line), daemon=True)
        reader.start()
        while reader.is_alive():
            progress.tick()
            reader.join(0.1)
    return bytes(output)


@contextmanager
def _connected(settings: Settings) -> Iterator[docker.APIClient]:
    try:
        options = kwargs_from_env()
        if (host := options.get("base_url", "")).startswith(("tcp:", "http:", "https:")):
            # The stores' passwords travel to the engine.
            scheme = "https" if options.get("tls") else "http"
            check_address(re.sub(r"^\w+", scheme, host), "DOCKER_HOST", settings)
        with docker.APIClient(**options) as engine:
            engine.trust_env = False  # They must not pass through a proxy.
            yield engine
    except docker.errors.APIError as error:
        raise CodewhereError(
            "container_failed",
            f"The Docker engine refused: {str(error.explanation)[:300].rstrip('.')}.",
            "Check that the folder exists on its host, and the CODEWHERE_INDEXER_* settings.",
        ) from None
    except (docker.errors.DockerException, OSError) as error:
        raise CodewhereError(
            "docker_unreachable",
            f"The Docker engine does not answer ({str(error)[:300]}).",
            "Check DOCKER_HOST, and that this user may open the engine's socket.",
        ) from None


@contextmanager
def _container(engine: docker.APIClient, image: str, command: Command) -> Iterator[str]:
    mounts = [Mount(command.folder, command.folder, type="bind", read_only=True)]
    if command.volume:
        mounts.append(Mount(DATA_FOLDER, command.volume))
    limits = engine.create_host_config(
        mounts=mounts,
        network_mode=command.network,
        auto_remove=True,  # The engine removes it even if this process is killed.
        init=True,
        read_only=True,
        tmpfs={"/tmp": ""},
        cap_drop=["ALL"],
        security_opt=["no-new-privileges"],
    )
    # It is named here, so that it can be removed even if the engine's answer is lost.
    name = f"codewhere-indexer-{os.urandom(6).hex()}"
    try:
        engine.create_container(
            image,
            name=name,
            hostname="codewhere-indexer",
            entrypoint=list(command.words[:1]),
            command=list(command.words[1:]),
            environment=dict(command.environment),
            labels=[LABEL],
            healthcheck={"test": ["NONE"]},
            host_config=limits,
        )
        yield name
    finally:
        try:
            engine.remove_container(name, force=True, v=True)
        except docker.errors.APIError as error:
            if error.status_code not in (404, 409):  # It is gone already, or being removed.
                raise


def _read(
    frames: Iterable[tuple[bytes | None, bytes | None]], output: bytearray, on_line: Callable[[bytes], None]
) -> None:
    unfinished = b""
    with suppress(OSError, ValueError):  # Cancelling the job closes the stream.
        for stdout, stderr in frames:
            output += stdout or b""
            *lines, unfinished = (unfinished[-MAX_LINE_BYTES:] + (stderr or b"")).split(b"\n")
            for line in lines:
                on_line(line)
