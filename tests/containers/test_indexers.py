"""The launcher, with the real Docker SDK and a stand-in for the engine."""

import json
import os
import sys

import pytest
from hosted import hosted
from product import eventually
from shop import FILES
from stand_in import StandIn

from codewhere.errors import CodewhereError

if sys.platform != "linux":
    pytest.skip("the stand-in runs the image's Linux commands", allow_module_level=True)

from docker_stand_in import IMAGE, DockerStandIn


@pytest.fixture
def docker(machine, monkeypatch):
    path = os.path.dirname(machine.program) + os.pathsep + os.defpath
    image = {"PATH": path, "HOME": str(machine.home), "CODEWHERE_HOME": str(machine.folder / "volume")}
    with DockerStandIn(image) as docker:
        machine.env |= {
            "DOCKER_HOST": docker.address,
            "CODEWHERE_QDRANT_URL": str(machine.folder / "qdrant"),
            "CODEWHERE_INDEXER_IMAGE": IMAGE,
            "CODEWHERE_INDEXER_FOLDERS": f"/nowhere, {machine.folder}/host/",
            "CODEWHERE_INDEXER_NETWORK": "stores",
            "CODEWHERE_INDEXER_VOLUME": "indexer",
        }
        for name in ("DOCKER_CERT_PATH", "DOCKER_TLS_VERIFY", "DOCKER_CONFIG"):
            machine.env.pop(name, None)
            monkeypatch.delenv(name, raising=False)
        for name in ("DOCKER_HOST", "HOME"):
            monkeypatch.setenv(name, machine.env[name])
        yield docker
        machine.close()


@pytest.fixture
def shop(machine):
    return machine.project(FILES, "host/shop")


@pytest.fixture
def held(machine, docker):
    """An embedding service that does not answer, so that an indexer stays at work."""
    with StandIn() as model:
        model.answering.clear()
        machine.env |= model.settings
        yield model


def engine_of(machine, **env):
    return machine.engine(machine.home, env=env, resident=True, allowed=[])


def ending(engine, job_id):
    eventually(lambda: engine.job(job_id).status not in ("queued", "running"))
    return engine.job(job_id)


def test_a_container_that_remembers_nothing_is_given_the_excludes(machine, docker):
    paths = ["app/a.py", "app/keys/b.py", "app/lib/keys/c.py", "app/d.log", "private/e.py"]
    shop, engine = machine.project(dict.fromkeys(paths, "tally = 1"), "host/code/shop"), engine_of(machine)

    for folder, excludes in (
        (shop.path, ["private/", "/*/keys/", "*.log"]),
        (shop.path / "app", []),
        (shop.path.parent, []),
    ):
        docker.image_environment["CODEWHERE_HOME"] = str(machine.folder / f"volume-{folder.name}")
        job = ending(engine, engine.start_indexing(str(folder), excludes=excludes).job_id)
        assert job.status == "completed", job.message
    for name, prefix in (("shop", "app/"), ("app", ""), ("code", "shop/app/")):
        found = {hit.path for hit in engine.search("tally", repo_name=name).results}
        assert found == {f"{prefix}a.py", f"{prefix}lib/keys/c.py"}, name
    with pytest.raises(CodewhereError, match="excluded by 'private/'"):
        engine.start_indexing(str(shop.path / "private"))


def test_a_container_publishes_the_folder_reports_progress_and_is_removed(machine, docker, shop, held):
    server = hosted(machine, "--format", "json", env={"CODEWHERE_OPENAI_KEY": "for the indexer"})
    started = server.json(
        "index_repository", host_path=shop.root, repo_name="--force", exclude_patterns="ui/**"
    )

    def job():
        return server.json("get_job_status", job_id=started["job_id"])

    eventually(lambda: job()["progress"]["phase"] == "embedding" or job()["status"] == "failed")
    assert job()["status"] == "running" and job()["progress"]["chunks_indexed"] > 3, job()["message"]
    held.answering.set()
    eventually(lambda: job()["status"] != "running")
    assert job()["status"] == "completed" and "Sent to Qdrant" in job()["message"] and not docker.existing
    assert server.json("list_indexing_jobs")["jobs"][0]["repo_path"] == shop.root

    inside = machine.engine(
        shop, env={"CODEWHERE_HOME": str(machine.folder / "volume"), "CODEWHERE_QDRANT_URL": ""}
    )
    (indexed,) = inside.repositories().repositories
    assert (indexed.repo_name, indexed.excludes) == ("--force", ["ui/**"])
    found = server.json("search_code", query="sign_cookie", limit=1)
    assert found["success"], found["error"]
    (hit,) = found["results"]
    assert (hit["repo_name"], hit["path"]) == ("--force", "shop/sessions.py")
    assert not list(machine.data.glob("index-*/roots/*"))

    resolver, indexer = docker.created
    limits = indexer.config["HostConfig"]
    mounts = [(mount["Source"], mount["Target"], mount["ReadOnly"]) for mount in limits["Mounts"]]
    assert mounts == [(shop.root, shop.root, True), ("indexer", "/var/lib/codewhere", False)]
    assert limits["ReadonlyRootfs"] and limits["CapDrop"] == ["ALL"] and limits["NetworkMode"] == "stores"
    assert indexer.environment["CODEWHERE_OPENAI_KEY"] == "for the indexer"
    assert server.key not in json.dumps(indexer.config)
    assert resolver.config["HostConfig"]["NetworkMode"] == "none" and not resolver.environment


@pytest.mark.parametrize("stop", ["cancel", "close", "kill"])
def test_a_container_that_is_stopped_is_removed(machine, docker, shop, held, stop):
    engine = engine_of(machine)
    job_id = engine.start_indexing(shop.root).job_id
    eventually(lambda: held.texts)
    indexer = docker.created[-1].process
    {"cancel": lambda: engine.cancel(job_id), "close": engine.close, "kill": indexer.kill}[stop]()
    job = ending(engine, job_id)
    assert job.status == ("failed" if stop == "kill" else "cancelled")
    assert ("without a result" in job.message) == (stop == "kill")
    assert not docker.existing and indexer.poll() is not None


def test_nothing_outside_the_listed_folders_is_mounted(machine, docker, shop):
    private = machine.project(FILES, "host-private")
    (shop.path / "link").symlink_to(private.path)
    engine = engine_of(machine)
    for path in (private.root, f"{shop.root}/../../host-private", "/", "host/shop"):
        with pytest.raises(CodewhereError, match="outside the folders"):
            engine.start_indexing(path)
    assert not docker.created
    for inner in ("link", "link/shop", "missing", "README.md"):
        job = ending(engine, engine.start_indexing(f"{shop.root}/{inner}").job_id)
        assert job.status == "failed" and "is not a folder inside" in job.message
    mounted = {mount["Source"] for each in docker.created for mount in each.config["HostConfig"]["Mounts"]}
    assert mounted == {str(shop.path.parent)} and not docker.existing


def test_each_failure_reaches_the_job_and_leaves_no_container(machine, docker, shop, monkeypatch):
    def message(**env):
        engine = engine_of(machine, **env)
        job = ending(engine, engine.start_indexing(shop.root).job_id)
        assert job.status == "failed" and not docker.existing
        return job.message

    assert "the limit is 1" in message(CODEWHERE_MAX_FILES="1")
    assert "No such image: other" in message(CODEWHERE_INDEXER_IMAGE="other")
    docker.start_error = "network stores not found"
    assert docker.start_error in message()
    monkeypatch.setenv("DOCKER_HOST", f"unix://{machine.folder}/absent")
    assert "does not answer" in message()


def test_without_an_image_or_a_store_no_container_is_started(machine, docker, shop):
    with pytest.raises(CodewhereError, match="outside the folders"):
        engine_of(machine, CODEWHERE_INDEXER_IMAGE="").start_indexing(shop.root)
    with pytest.raises(CodewhereError, match="CODEWHERE_QDRANT_URL"):
        engine_of(machine, CODEWHERE_QDRANT_URL="").start_indexing(shop.root)
    assert not docker.created
