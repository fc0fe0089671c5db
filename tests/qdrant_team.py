"""An indexer with checkouts and a server with none, which share a Qdrant."""

import os
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from product import Machine

SERVER = pytest.param("server", marks=pytest.mark.service, id="given_qdrant")


class Team:
    """Whatever is published in the store is removed at the end, so it must be empty at the start."""

    def __init__(self, folder, url):
        self.folder, self.url, self._machines = folder, url, []
        self.indexer, self.server = self.machine("indexer"), self.machine("server")

    def machine(self, name) -> Machine:
        machine = Machine(self.folder / name)
        machine.env |= {"CODEWHERE_QDRANT_URL": self.url, "CODEWHERE_ALLOW_REMOTE": "1"}
        machine.env["CODEWHERE_QDRANT_KEY"] = os.getenv("CODEWHERE_TEST_QDRANT_KEY", "")
        self._machines.append(machine)
        return machine

    def publish(self, project, name="shop", *, machine=None, env=None, **options) -> str:
        engine = (machine or self.indexer).engine(project, env)
        return engine.index(name=name, publish=True, **options).message

    def reader(self, env=None):
        """An engine with no root, as a team server has: the home folder is never one."""
        return self.server.engine(Path.home(), env, resident=True)

    def __enter__(self):
        if self.url.startswith("http"):
            assert not self.reader().repositories().repositories, "give the tests a Qdrant of their own"
        return self

    def __exit__(self, *_):
        if self.url.startswith("http"):
            for state in self.reader().repositories().repositories:
                self.reader().unpublish(state.repo_name)
        for machine in self._machines:
            machine.close()


@contextmanager
def team_on(kind, folder):
    with ExitStack() as stack:
        if kind == "stand-in":
            from qdrant_stand_in import QdrantStandIn

            url = stack.enter_context(QdrantStandIn()).url
        elif kind == "local mode":
            url = (folder / "qdrant").as_uri()
        elif not (url := os.getenv("CODEWHERE_TEST_QDRANT_URL")):
            pytest.skip("CODEWHERE_TEST_QDRANT_URL is not set")
        yield stack.enter_context(Team(folder, url))


def points(engine, ending=""):
    """How many points there are in each of our collections whose name ends so."""
    with engine.workspace.team.store("qdrant").connection.client() as client:
        names = [each.name for each in client.get_collections().collections]
        return {n: client.count(n).count for n in names if n.startswith("codewhere_") and n.endswith(ending)}


def hits(engine, query, **options):
    """All that a user sees of the hits, but for the folder and the graph's additions."""
    reply = engine.search(query, **options)
    return reply.status, [(h.repo_name, h.path, h.lines, h.symbol, h.score, h.code) for h in reply.results]
