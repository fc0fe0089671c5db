import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import psutil
import pytest
from product import FastClock, eventually
from shop import FILES, many_files

from codewhere.index import derive
from codewhere.index.progress import Progress
from codewhere.index.workers import WorkerLost, Workers

HELLO = (
    '{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18",'
    ' "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}}\n'
    '{"jsonrpc": "2.0", "method": "notifications/initialized"}\n'
    '{"jsonrpc": "2.0", "id": 2, "method": "tools/call",'
    ' "params": {"name": "search_code", "arguments": {"query": "order"}}}\n'
)


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def is_worker(process):
    with suppress(psutil.NoSuchProcess):
        return "index.workers" in " ".join(process.cmdline())
    return False


def running_job(engine):
    return eventually(lambda: next((job for job in engine.jobs().jobs if job.status == "running"), None))


def test_three_servers_answer_through_edits_and_the_death_of_one(machine):
    shop = machine.project(FILES)
    with ExitStack() as stack, ThreadPoolExecutor(3) as threads:
        servers = [stack.enter_context(machine.serve(cwd=shop)) for _ in range(3)]
        for number in range(20):
            if number == 10:
                first = min(
                    psutil.Process().children(), key=lambda child: ("serve" not in child.cmdline(), child.pid)
                )
                first.kill()
                servers.pop(0)
            name = f"tally_{chr(97 + number) * 3}"
            shop.write({"shop/cart.py": "\n" * number + f"def {name}(): ...\n"})
            for text in threads.map(
                lambda server, name=name: server.text("search_code", query=name), servers
            ):
                assert text.startswith(f"shop/cart.py:{number + 1}-{number + 1} function {name}\n")
    assert servers[0].log.read_text() == ""


@pytest.mark.parametrize("end", ["pipe closed", "parent killed"])
def test_a_server_and_its_workers_end_with_the_client(machine, end):
    shop = machine.project(many_files(600))
    launcher = [sys.executable, "-c", "import subprocess, sys; subprocess.run(sys.argv[1:])"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [*launcher, machine.program, "serve"], cwd=shop, env=machine.env, **pipes
    ) as client:
        client.stdin.write(HELLO)
        client.stdin.flush()
        family = psutil.Process(client.pid).children
        workers = eventually(lambda: list(filter(is_worker, family(recursive=True))))
        (server,) = family()
        if sys.platform == "linux":
            wires = {os.readlink(f"/proc/self/fd/{pipe.fileno()}") for pipe in (client.stdin, client.stdout)}
            assert wires.isdisjoint(os.readlink(f"/proc/{workers[0].pid}/fd/{number}") for number in range(3))
        client.stdin.close() if end == "pipe closed" else client.kill()
        eventually(lambda: all(map(is_gone, [server, *workers])), 20)
    assert not machine.engine(shop).workspace.jobs.open(shop.root)


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
@pytest.mark.parametrize(
    ("how", "status", "exit_status"),
    [("cancel", "cancelled", 2), (signal.SIGINT, "cancelled", 130), (9, "failed", -9)],
)
def test_a_job_is_followed_and_stopped_from_another_process(machine, service, how, status, exit_status):
    shop = machine.project(FILES)
    other = machine.engine(shop)
    service.answering.clear()
    indexing = machine.start("index", cwd=shop)
    eventually(lambda: service.texts)
    job, workers = running_job(other), psutil.Process(indexing.pid).children()
    assert other.search("tally").status == "ready", "search never waits for vectors"
    other.cancel(job.job_id) if how == "cancel" else indexing.send_signal(how)
    assert indexing.wait(30) == exit_status and "Traceback" not in indexing.stderr.read()
    eventually(lambda: all(map(is_gone, workers)), 20)
    assert other.job(job.job_id).status == status
    service.answering.set()
    assert other.index().status == "completed" and other.status().code_db.vector_coverage == 1


def test_a_build_that_is_killed_is_taken_over(machine):
    shop = machine.project(many_files(400))
    writer = machine.start("index", cwd=shop, env={"CODEWHERE_WORKERS": "1"})
    server = machine.engine(shop, resident=True, clock=FastClock(40))
    eventually(lambda: running_job(server).progress.current_file)
    writer.kill()
    eventually(lambda: server.search("step_399_7").status != "indexing")
    assert server.search("step_399_7").results[0].path == "part19/module_399.py"
    assert server.status().index.indexed_files == 400
    assert server.jobs().jobs[-1].status == "failed"


def test_a_server_says_indexing_while_another_process_writes(machine):
    shop = machine.project(FILES)
    server = machine.engine(shop, resident=True, clock=FastClock(40))
    with machine.engine(shop).workspace.repository(shop.root).index.writing(Progress()):
        reply = eventually(lambda: (reply := server.search("tally")).progress.phase == "waiting" and reply)
        assert (reply.status, reply.results) == ("indexing", []) and "another writer" in reply.hint
        assert server.status().status == "indexing"
    eventually(lambda: server.search("tally").status == "ready")


def test_a_worker_that_crashes_or_hangs_is_replaced():
    workers = Workers(1)
    for seconds, *task in [(60, os._exit, 1), (0.3, time.sleep, 600)]:
        with pytest.raises(WorkerLost):
            workers.call(seconds, *task)
    assert workers.call(60, print, "stray output") is None
    workers.close()


@pytest.mark.parametrize("others", [0, derive.EDIT_FILES], ids=["an edit", "a build"])
def test_a_file_that_brings_a_worker_down_harms_no_other(machine, monkeypatch, others):
    monkeypatch.setenv("PYTHONPATH", os.path.dirname(__file__), os.pathsep)
    monkeypatch.syspath_prepend(os.path.dirname(__file__))
    from crashing_parser import derive_batch, facts_of

    monkeypatch.setattr(derive, "derive_batch", derive_batch)
    monkeypatch.setattr(derive, "facts_of", facts_of)
    shop = machine.project({f"{name}.py": f"def {name}(): tally()" for name in ("always", "parser", "sound")})
    shop.write({f"{number}.py": f"size = {number}" for number in range(others)})
    reply = machine.engine(shop).search("tally")
    assert {hit.path: hit.symbol for hit in reply.results} == {"parser.py": "", "sound.py": "sound"}
    assert reply.skipped.reasons == {"crashed": 1}
