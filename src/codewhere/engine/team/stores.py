"""What the team's stores add to listings and to the health check."""

from collections.abc import Mapping
from contextlib import suppress

from codewhere.engine.replies.admin import Component, RepositoryState
from codewhere.errors import CodewhereError
from codewhere.index.jobs import timestamp
from codewhere.remote.team import PublishedRepository, TeamStore
from codewhere.workspace.repository import Repository
from codewhere.workspace.scope import resolve_scope
from codewhere.workspace.stores import StoreKind
from codewhere.workspace.workspace import Workspace


def listing(workspace: Workspace, repo_name: str | None) -> tuple[list[Repository], list[RepositoryState]]:
    """What is in scope: the checkouts, and the state of each repository that only a store has."""
    scopes, errors = [], []
    for kind in workspace.team.kinds:
        try:
            scopes.append(resolve_scope(workspace, repo_name, kind))
        except CodewhereError as error:
            errors.append(error)
    if not scopes and (failures := [error for error in errors if error.code != "no_repository"]):
        raise failures[0]
    held = {holding.name: holding for scope in reversed(scopes) for holding in scope.published}
    local = dict.fromkeys(each for scope in scopes for each in scope.local if each.name not in held)
    return list(local), [_state_of(holding) for holding in held.values()]


def name_before(workspace: Workspace, kind: StoreKind, path: str) -> str | None:
    """The published repository that a path such as `NAME/src/cart.py` asks for by name."""
    with suppress(CodewhereError):  # the path was more likely mistyped
        held = workspace.team.store(kind).holdings() if "/" in path else []
        return next((each.name for each in reversed(held) if path.startswith(f"{each.name}/")), None)
    return None


def team_health(workspace: Workspace, failures: Mapping[str, CodewhereError]) -> dict[str, Component]:
    components = {}
    for kind in workspace.team.kinds:
        try:
            components[str(kind)] = _health_of(workspace.team.store(kind))
        except CodewhereError as error:
            components[kind] = Component(False, error.message, error.hint)
    for name, trouble in list(failures.items())[:1]:
        components["publishing"] = Component(False, f"{name} is behind. {trouble.message}", trouble.hint)
    return components


def _health_of(store: TeamStore) -> Component:
    state = store.health()
    if outdated := [holding.name for holding in store.holdings() if holding.is_outdated]:
        state += f"; published by an earlier version, which masked fewer secrets: {', '.join(outdated[:20])}"
        return Component(True, state, "Run `codewhere index --name NAME --publish` in the checkout of each.")
    return Component(True, state)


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
