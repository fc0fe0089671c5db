"""The team's stores, and how a request reaches a repository that only a store has."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, TypeVar

from msgspec import UNSET

from codewhere.engine.replies.admin import Component, RepositoryState
from codewhere.engine.replies.base import Answer, PublishedSnapshot
from codewhere.errors import CodewhereError
from codewhere.files.origin import origin_of
from codewhere.index.jobs import timestamp
from codewhere.remote.team import PublishedRepository, Superseded, TeamStore, require_extra
from codewhere.settings import Settings
from codewhere.workspace.repository import Repository
from codewhere.workspace.scope import ALL, AnyAnswer, CheckoutView, StoreKind, Workspace

Result = TypeVar("Result")

MAX_ATTEMPTS = 8
NAMED_IN_HINT = 3


def _open_qdrant(settings: Settings) -> TeamStore:
    require_extra("qdrant_client", "qdrant", "CODEWHERE_QDRANT_URL")
    from codewhere.remote.qdrant.store import QdrantStore

    return QdrantStore(settings)


def _open_neo4j(settings: Settings) -> TeamStore:
    require_extra("neo4j", "neo4j", "CODEWHERE_NEO4J_URI")
    from codewhere.remote.neo4j.store import Neo4jStore

    return Neo4jStore(settings)


_OPENERS: dict[StoreKind, Callable[[Settings], TeamStore]] = {"qdrant": _open_qdrant, "neo4j": _open_neo4j}


class RequestScope(NamedTuple):
    local: list[Repository]
    published: list[PublishedRepository]  # those that this machine has no checkout of
    trouble: str = ""  # why the store's repositories are left out


class TeamStores:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._stores: dict[StoreKind, TeamStore] = {}
        self._lock = threading.Lock()

    def store(self, kind: StoreKind) -> TeamStore:
        with self._lock:
            if kind not in self._stores:
                self._stores[kind] = _OPENERS[kind](self._workspace.settings)
            return self._stores[kind]

    def close(self) -> None:
        for store in self._stores.values():
            store.close()

    def scope(self, kind: StoreKind, repo_name: str | None) -> RequestScope:
        """A checkout wins over its published copy. With a root, the store is seen only by name or `*`."""
        workspace = self._workspace
        if repo_name and repo_name != ALL:
            return self._scope_called(kind, repo_name)
        if workspace.root and not repo_name and not workspace.added_names:
            return RequestScope(workspace.scope(), [])
        local = [workspace.repository(root) for root in workspace.roots(repo_name)]
        present = [repository for repository in local if os.path.isdir(repository.root)]
        try:
            held = self.store(kind).holdings()
        except CodewhereError as error:
            if not present:
                raise
            return RequestScope(local, [], f"The team's repositories are left out. {error}")
        if workspace.root and not repo_name:
            held = [holding for holding in held if holding.name in workspace.added_names]
        held = _without_checkouts(held, present)
        names = {holding.name for holding in held}
        local = [repository for repository in local if repository in present or repository.name not in names]
        return RequestScope(local if local or held else workspace.scope(repo_name), held)

    def answer(
        self,
        kind: StoreKind,
        repo_name: str | None,
        read: Callable[[list[CheckoutView], list[PublishedRepository]], AnyAnswer],
        blank: AnyAnswer,
    ) -> AnyAnswer:
        """As `Workspace.answer`. `read` also gets the repositories to ask the store about."""

        def attempt() -> AnyAnswer:
            local, held, trouble = self.scope(kind, repo_name)
            if local:
                reply = self._workspace.answer(local, lambda views: read(views, held), blank)
            else:
                reply = read([], held)
            if trouble:
                reply.status = "weak" if reply.status == "ready" else reply.status
                reply.hint = f"{trouble} {reply.hint}".strip()
            elif held and reply.status != "indexing" and reply.published is UNSET:
                say_source(reply, self.store(kind).label, held)
            return reply

        return retried(attempt)

    def listing(self, repo_name: str | None) -> tuple[list[Repository], list[RepositoryState]]:
        """What is in scope: the checkouts, and the state of each repository that only a store has."""
        scopes, errors = [], []
        for kind in self._workspace.store_kinds:
            try:
                scopes.append(self.scope(kind, repo_name))
            except CodewhereError as error:
                errors.append(error)
        if not scopes and (failures := [error for error in errors if error.code != "no_repository"]):
            raise failures[0]
        held = {holding.name: holding for scope in reversed(scopes) for holding in scope.published}
        local = dict.fromkeys(each for scope in scopes for each in scope.local if each.name not in held)
        return list(local), [_state_of(holding) for holding in held.values()]

    def name_before(self, kind: StoreKind, path: str) -> str | None:
        """The published repository that a path such as `NAME/src/cart.py` asks for by name."""
        with suppress(CodewhereError):  # the path was more likely mistyped
            held = self.store(kind).holdings() if "/" in path else []
            return next((each.name for each in reversed(held) if path.startswith(f"{each.name}/")), None)
        return None

    def health(self) -> dict[str, Component]:
        components = {}
        for kind in self._workspace.store_kinds:
            try:
                components[str(kind)] = _health_of(self.store(kind))
            except CodewhereError as error:
                components[kind] = Component(False, error.message, error.hint)
        for name, trouble in list(self._workspace.publisher.troubles.items())[:1]:
            components["publishing"] = Component(False, f"{name} is behind. {trouble.message}", trouble.hint)
        return components

    def _scope_called(self, kind: StoreKind, name: str) -> RequestScope:
        unknown = None
        try:
            local = self._workspace.scope(name)
            if os.path.isdir(local[0].root):
                return RequestScope(local, [])
        except CodewhereError as error:
            if error.code != "unknown_repository":
                raise
            unknown = error
        store = self.store(kind)
        held = store.holdings()
        if found := [holding for holding in held if holding.name == name]:
            return RequestScope([], found)
        if unknown is None:
            return RequestScope(local, [])
        others = f" {store.label} has {', '.join(holding.name for holding in held[:20])}." if held else ""
        raise CodewhereError(unknown.code, unknown.message, unknown.hint + others)


def retried(action: Callable[[], Result]) -> Result:
    for _ in range(MAX_ATTEMPTS):
        try:
            return action()
        except Superseded:
            continue
    raise CodewhereError("busy", "The repository is being published over and over.", "Ask again shortly.")


def say_source(reply: Answer, label: str, held: list[PublishedRepository]) -> None:
    """Tell which snapshots the reply reflects, and how old they are."""
    now = time.time()
    reply.published = [
        PublishedSnapshot(
            repo_name=holding.name,
            snapshot=holding.snapshot,
            published_at=timestamp(holding.published_at),
            age_seconds=max(0, round(now - holding.published_at)),
        )
        for holding in sorted(held, key=lambda holding: holding.published_at)
    ]
    shown = [
        f"{each.repo_name} at snapshot {each.snapshot[:8]}, published {_age(each.age_seconds)} ago"
        for each in reply.published[:NAMED_IN_HINT]
    ]
    more = f"; and {len(held) - len(shown)} newer" if len(held) > len(shown) else ""
    if shown:
        reply.hint = f"{reply.hint} From {label}: {'; '.join(shown)}{more}.".strip()


def _health_of(store: TeamStore) -> Component:
    state = store.health()
    if outdated := [holding.name for holding in store.holdings() if holding.is_outdated]:
        state += f"; published by an earlier version, which masked fewer secrets: {', '.join(outdated[:20])}"
        return Component(True, state, "Run `codewhere index --name NAME --publish` in the checkout of each.")
    return Component(True, state)


def _age(seconds: int) -> str:
    for unit, length in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds // length} {unit}"
    return f"{seconds} s"


def _without_checkouts(
    held: list[PublishedRepository], present: list[Repository]
) -> list[PublishedRepository]:
    names = {repository.name for repository in present}
    others = [holding for holding in held if holding.name not in names]
    origins = {origin_of(repository.root) for repository in present} if others else set()
    return [holding for holding in others if holding.origin not in origins]


def _state_of(holding: PublishedRepository) -> RepositoryState:
    return RepositoryState(
        repo_name=holding.name,
        path=holding.origin,
        named=True,
        excludes=[],
        status="published",
        snapshot=holding.snapshot,
        updated_at=timestamp(holding.published_at),
        indexed_files=holding.files,
        total_chunks=holding.chunks,
        vectors_count=holding.vectors,
    )
