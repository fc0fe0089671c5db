"""A real Neo4j on loopback, from what `.ci/install-neo4j` installs."""

import secrets
import shutil
import socket
import subprocess
from pathlib import Path

import neo4j
from product import eventually

SETTINGS = """
dbms.usage_report.enabled=false
server.bolt.telemetry.enabled=false
server.default_listen_address=127.0.0.1
server.bolt.enabled=true
server.bolt.listen_address=127.0.0.1:{port}
server.http.enabled=false
server.https.enabled=false
dbms.security.auth_enabled=true
server.memory.pagecache.size=128m
db.tx_log.preallocate=false
"""
START_SECONDS = 300


def graph_in(engine):
    """All nodes and edges with their labels and properties, by Cypher that both engines take."""
    nodes = engine.cypher("MATCH (n) WHERE n.repo_name IS NOT NULL RETURN n", 10**6)
    edges = engine.cypher("MATCH (a)-[e]->(b) RETURN a, e, b", 10**6)

    def listed(row):
        return [sorted((key, str(value)) for key, value in each.items() if value is not None) for each in row]

    return tuple(sorted(listed(row.values()) for row in reply.results) for reply in (nodes, edges))


class Neo4jServer:
    """It may read any file, so that only codewhere's own check stands between a query and one."""

    def __init__(self, home: Path):
        self._program = shutil.which("neo4j-server")
        assert self._program, "Run `.ci/install-neo4j DIR`, and put DIR/bin on PATH."
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.home, self.uri, self.password = home, f"bolt://127.0.0.1:{port}", secrets.token_hex(12)
        self.env = {"CODEWHERE_NEO4J_URI": self.uri, "CODEWHERE_NEO4J_PASSWORD": self.password}
        self._process = None
        self._has_password = False
        (home / "neo4j.conf").write_text(SETTINGS.format(port=port))

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        with (self.home / "output.log").open("a") as log:
            self._process = subprocess.Popen([self._program, self.home], stdout=log, stderr=log)
        eventually(lambda: self._process.poll() is not None or self._answers(), START_SECONDS, pause=0.3)
        assert self._process.poll() is None, (self.home / "output.log").read_text()

    def kill(self):
        """As a power cut would."""
        self._process.kill()
        self._process.wait()

    def reader(self, machine):
        """An engine with no root, as a team server has: the home folder is never one."""
        return machine.engine(Path.home(), self.env, resident=True)

    def driver(self, password=None):
        auth = "neo4j", password or self.password
        return neo4j.GraphDatabase.driver(
            self.uri, auth=auth, telemetry_disabled=True, notifications_min_severity="OFF"
        )

    def run(self, query, **parameters):
        with self.driver() as driver, driver.session() as session:
            return session.run(query, parameters).values()

    def _answers(self):
        try:
            if not self._has_password:
                with self.driver("neo4j") as driver, driver.session(database="system") as session:
                    change = "ALTER CURRENT USER SET PASSWORD FROM 'neo4j' TO $new"
                    session.run(change, new=self.password).consume()
                self._has_password = True
            return self.run("RETURN 1")
        except (neo4j.exceptions.DriverError, neo4j.exceptions.TransientError):
            return False
