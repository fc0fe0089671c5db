"""What the team's stores add to listings and to the health check."""

from collections.abc import Mapping
from contextlib import suppress

from codewhere.engine.replies.admin import Component, RepositoryState
from codewhere.errors import CodewhereError
from codewhere.index.jobs import timestamp
from codewhere.notices import workspace as notices
from codewhere.remote.team import PublishedRepository, TeamStore
from codewhere.workspace.repository import Repository
from codewhere.workspace.scope import resolve_scope
from codewhere.workspace.stores import StoreKind
from codewhere.workspace.workspace import Workspace


def listing(workspace: Workspace, repo_name: str | None) -> tuple[list[Repository], list[RepositoryState]]:
    """List what is in scope: the checkouts, and the state of each repository that only a store has."""
    scopes, errors = [], []
    for kind in workspace.team.kinds:
        try:
            scopes.append(resolve_scope(workspace, repo_name, kind))
        except CodewhereError as error:
            errors.append(error)
    if not scopes and (failures := [error for error in errors if error.code != "no_repository"]):
        raise failures[0]
    published = {each.name: each for scope in reversed(scopes) for each in scope.published}
    local = dict.fromkeys(each for scope in scopes for each in scope.local if each.name not in published)
    return list(local), [_state_of(each) for each in published.values()]


def name_before(workspace: Workspace, kind: StoreKind, path: str) -> str | None:
    """Find the published repository that a path such as `NAME/src/cart.py` asks for by name."""
    with suppress(CodewhereError):  # The path was more likely mistyped.
        published = workspace.team.store(kind).repositories() if "/" in path else []
        return next((each.name for each in reversed(published) if path.startswith(f"{each.name}/")), None)
    return None


def team_health(workspace: Workspace, failures: Mapping[str, CodewhereError]) -> dict[str, Component]:
    components = {}
    for kind in workspace.team.kinds:
        try:
            components[str(kind)] = _health_of(workspace.team.store(kind))
        except CodewhereError as error:
            components[kind] = Component(False, error.message, error.hint)
    for name, failure in list(failures.items())[:1]:
        components["publishing"] = Component(False, f"{name} is behind. {failure.message}", failure.hint)
    return components


def _health_of(store: TeamStore) -> Component:
    state = store.health()
    if outdated := [each.name for each in store.repositories() if each.is_outdated]:
        state += f"; published by an earlier version, which masked fewer secrets: {', '.join(outdated[:20])}"
        return Component(True, state, str(notices.PUBLISH_AGAIN(name="NAME")))
    return Component(True, state)


def _state_of(published: PublishedRepository) -> RepositoryState:
    return RepositoryState(
        repo_name=published.name,
        path=published.origin,
        named=True,
        excludes=[],
        status="published",
        snapshot=published.snapshot,
        updated_at=timestamp(published.published_at),
        indexed_files=published.files,
        total_chunks=published.chunks,
        vectors_count=published.vectors,
    )
