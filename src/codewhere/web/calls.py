"""What the page may ask for. Each class is the body of one request, and passes it to the engine."""

from typing import Annotated

from msgspec import Meta, Struct

from codewhere.engine.admin import moving
from codewhere.engine.api import Engine
from codewhere.engine.files import browsing
from codewhere.engine.packages import listing
from codewhere.errors import CodewhereError
from codewhere.graph.cypher.statement import SCHEMA
from codewhere.index.workers import WorkerLost
from codewhere.web.highlighting import highlight

UNLIMITED_TOKENS = 1_000_000
HIGHLIGHT_SECONDS = 5
MAX_ROWS = 300


class Call(Struct, kw_only=True, forbid_unknown_fields=True):
    def answer(self, engine: Engine) -> object:
        raise NotImplementedError


class Scoped(Call, kw_only=True):
    repo: str | None = None

    def scope(self, engine: Engine) -> str | None:
        """The default is the root alone, as the page says, whatever has been added through this server."""
        return self.repo or (engine.root and engine.workspace.registry.name_for(engine.root))


class Search(Scoped, kw_only=True):
    query: str
    limit: int = 10
    path: str = ""
    language: str = ""
    kind: str = ""
    dependency: str = ""
    match: str = "auto"
    offset: int = 0

    def answer(self, engine: Engine) -> object:
        return engine.search(
            self.query,
            self.limit,
            repo_name=self.scope(engine),
            path=self.path,
            language=self.language,
            kind=self.kind,
            dependency=self.dependency,
            match=self.match,
            offset=self.offset,
            max_tokens=UNLIMITED_TOKENS,
        )


class File(Scoped, kw_only=True):
    path: str
    dependency: str = ""
    package: str = ""
    content_key: str = ""

    def answer(self, engine: Engine) -> object:
        place = self.path, self.scope(engine), self.dependency, self.package
        return browsing.file(engine.workspace, engine.libraries, *place, self.content_key)


class Definition(Call, kw_only=True):
    repo: str
    path: str
    line: int
    name: str

    def answer(self, engine: Engine) -> object:
        return engine.definition(self.path, self.line, self.name, repo_name=self.repo)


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
    exact: bool = False

    def answer(self, engine: Engine) -> object:
        return engine.surroundings(self.symbol, repo_name=self.scope(engine), exact=self.exact)


class Mentions(Scoped, kw_only=True):
    symbol: str

    def answer(self, engine: Engine) -> object:
        """Mentions are paged after the usages, which the page has as neighbours already."""
        repo_name = self.scope(engine)
        usages = engine.usages(self.symbol, repo_name=repo_name, limit=1).total_usages
        reply = engine.usages(self.symbol, repo_name=repo_name, limit=MAX_ROWS, offset=usages)
        reply.status = "indexing" if reply.status == "indexing" else "ready"
        return reply


class Impact(Scoped, kw_only=True):
    ref: str = "HEAD"

    def answer(self, engine: Engine) -> object:
        return engine.impact(ref=self.ref, repo_name=self.scope(engine), limit=MAX_ROWS)


class Overview(Scoped, kw_only=True):
    path: str = ""

    def answer(self, engine: Engine) -> object:
        return engine.overview(self.path, repo_name=self.scope(engine), max_tokens=UNLIMITED_TOKENS)


class Routes(Scoped, kw_only=True):
    def answer(self, engine: Engine) -> object:
        return engine.routes(repo_name=self.scope(engine), limit=0)


class Unused(Scoped, kw_only=True):
    def answer(self, engine: Engine) -> object:
        return engine.unused(repo_name=self.scope(engine), limit=0)


class Cypher(Scoped, kw_only=True):
    query: str
    limit: int = 100

    def answer(self, engine: Engine) -> object:
        return engine.cypher(self.query, self.limit, repo_name=self.scope(engine))


class Schema(Call):
    def answer(self, engine: Engine) -> object:
        return {"success": True, "schema": SCHEMA}


class Skipped(Scoped, kw_only=True):
    reason: str = ""
    containing: str = ""
    offset: int = 0
    limit: int = 100

    def answer(self, engine: Engine) -> object:
        return browsing.skipped(
            engine.workspace, self.scope(engine), self.reason, self.containing, self.offset, self.limit
        )


class Status(Call):
    def answer(self, engine: Engine) -> object:
        return {"success": True, "root": engine.root, "state": engine.status("*"), "jobs": engine.jobs().jobs}


class Index(Call, kw_only=True):
    path: str | None = None
    name: str | None = None
    excludes: tuple[str, ...] = ()
    no_excludes: tuple[str, ...] = ()

    def answer(self, engine: Engine) -> object:
        """A folder that has a name keeps it. Renaming is a call of its own."""
        workspace = engine.workspace
        if self.path and self.name and not workspace.host_folder_around(self.path):
            known = workspace.registry.of_root(workspace.folder(self.path)).name
            if known not in (None, self.name):
                raise CodewhereError(
                    "name_taken", f"That folder is already here, as {known}.", "Rename it below."
                )
        return engine.start_indexing(
            self.path, name=self.name, excludes=self.excludes, no_excludes=self.no_excludes
        )


class Rename(Call, kw_only=True):
    name: str
    new_name: str

    def answer(self, engine: Engine) -> object:
        return engine.rename_repository(self.name, self.new_name)


class Move(Call, kw_only=True):
    name: str
    path: str

    def answer(self, engine: Engine) -> object:
        return engine.start_indexing(moving.move(engine.workspace, engine.libraries, self.name, self.path))


class Remove(Call, kw_only=True):
    name: str

    def answer(self, engine: Engine) -> object:
        return engine.remove_repository(self.name)


class Cancel(Call, kw_only=True):
    job_id: str

    def answer(self, engine: Engine) -> object:
        return engine.cancel(self.job_id)


class Dependencies(Call, kw_only=True):
    path: str

    def answer(self, engine: Engine) -> object:
        return listing.of_project(engine.workspace, engine.libraries, self.path)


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
    "definition": Definition,
    "highlight": Highlight,
    "surroundings": Surroundings,
    "mentions": Mentions,
    "impact": Impact,
    "overview": Overview,
    "routes": Routes,
    "unused": Unused,
    "cypher": Cypher,
    "schema": Schema,
    "skipped": Skipped,
    "status": Status,
    "index": Index,
    "rename": Rename,
    "move": Move,
    "remove": Remove,
    "cancel": Cancel,
    "dependencies": Dependencies,
    "add-dependencies": AddDependencies,
    "remove-dependencies": RemoveDependencies,
}
