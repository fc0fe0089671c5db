"""What the page may ask for. Each class is the body of one request, and passes it to the engine."""

from typing import Annotated

from msgspec import Meta, Struct

from codewhere.engine.api import Engine
from codewhere.engine.files import browsing
from codewhere.index.workers import WorkerLost
from codewhere.web.highlighting import highlight

UNLIMITED_TOKENS = 1_000_000
HIGHLIGHT_SECONDS = 5


class Call(Struct, kw_only=True, forbid_unknown_fields=True):
    def answer(self, engine: Engine) -> object:
        raise NotImplementedError


class Scoped(Call, kw_only=True):
    repo: str | None = None

    def scope(self, engine: Engine) -> str | None:
        """The default is the root alone, as the page says, whatever has been added through this server."""
        return self.repo or engine.root


class Search(Scoped, kw_only=True):
    query: str
    limit: int = 10
    path: str = ""
    language: str = ""
    kind: str = ""
    dependency: str = ""

    def answer(self, engine: Engine) -> object:
        return engine.search(
            self.query,
            self.limit,
            repo_name=self.scope(engine),
            path=self.path,
            language=self.language,
            kind=self.kind,
            dependency=self.dependency,
            max_tokens=UNLIMITED_TOKENS,
        )


class File(Scoped, kw_only=True):
    path: str
    dependency: str = ""

    def answer(self, engine: Engine) -> object:
        return browsing.file(
            engine.workspace, engine.libraries, self.path, self.scope(engine), self.dependency
        )


class Highlight(Call, kw_only=True):
    pieces: Annotated[list[tuple[str, str]], Meta(max_length=200)]  # Each is a language and a text.

    def answer(self, engine: Engine) -> object:
        # A worker does it, because some text keeps a lexer's regular expressions busy for minutes.
        try:
            lines = engine.workspace.store.workers.call(HIGHLIGHT_SECONDS, highlight, self.pieces)
        except WorkerLost:
            lines = [[] for _ in self.pieces]
        return {"success": True, "pieces": lines}


class Surroundings(Scoped, kw_only=True):
    symbol: str

    def answer(self, engine: Engine) -> object:
        return engine.surroundings(self.symbol, repo_name=self.scope(engine))


class Cypher(Scoped, kw_only=True):
    query: str
    limit: int = 100

    def answer(self, engine: Engine) -> object:
        return engine.cypher(self.query, self.limit, repo_name=self.scope(engine))


class Skipped(Scoped, kw_only=True):
    reason: str = ""
    containing: str = ""
    offset: int = 0
    limit: int = 100

    def answer(self, engine: Engine) -> object:
        return browsing.skipped(
            engine.workspace, self.scope(engine), self.reason, self.containing, self.offset, self.limit
        )


class Why(Call, kw_only=True):
    path: str

    def answer(self, engine: Engine) -> object:
        return engine.why(self.path)


class Overview(Call):
    def answer(self, engine: Engine) -> object:
        return {"success": True, "root": engine.root, "state": engine.status("*"), "jobs": engine.jobs().jobs}


class Index(Call, kw_only=True):
    path: str | None = None
    name: str | None = None
    excludes: tuple[str, ...] = ()
    no_excludes: tuple[str, ...] = ()

    def answer(self, engine: Engine) -> object:
        return engine.start_indexing(
            self.path, name=self.name, excludes=self.excludes, no_excludes=self.no_excludes
        )


class Cancel(Call, kw_only=True):
    job_id: str

    def answer(self, engine: Engine) -> object:
        return engine.cancel(self.job_id)


class Dependencies(Call, kw_only=True):
    path: str

    def answer(self, engine: Engine) -> object:
        detected, indexed = engine.detect_dependencies(self.path), engine.dependencies()
        return {"success": True, "detected": detected.details, "indexed": indexed.dependencies}


class AddDependencies(Call, kw_only=True):
    names: list[str]
    path: str

    def answer(self, engine: Engine) -> object:
        return engine.add_dependencies(self.names, path=self.path)


class RemoveDependencies(Call, kw_only=True):
    names: list[str]
    path: str

    def answer(self, engine: Engine) -> object:
        return engine.remove_dependencies(self.names, path=self.path)


CALLS: dict[str, type[Call]] = {
    "search": Search,
    "file": File,
    "highlight": Highlight,
    "surroundings": Surroundings,
    "cypher": Cypher,
    "skipped": Skipped,
    "why": Why,
    "overview": Overview,
    "index": Index,
    "cancel": Cancel,
    "dependencies": Dependencies,
    "add-dependencies": AddDependencies,
    "remove-dependencies": RemoveDependencies,
}
