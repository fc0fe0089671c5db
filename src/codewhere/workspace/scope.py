"""Which repositories a request sees: checkouts on this machine, and those that only a team's store has."""

import os
from difflib import get_close_matches
from typing import TYPE_CHECKING, NamedTuple

from codewhere.errors import CodewhereError
from codewhere.files.roots import checked_root, common_git_dir
from codewhere.files.volumes import real_path
from codewhere.notices import workspace as notices
from codewhere.workspace.repository import Repository
from codewhere.workspace.stores import StoreKind
from codewhere.workspace.workspace import Workspace

if TYPE_CHECKING:
    from codewhere.remote.team import PublishedRepository

ALL = "*"


class Scope(NamedTuple):
    local: list[Repository]
    published: "list[PublishedRepository]"  # This machine has no checkout of these.
    store_error: CodewhereError | None = None  # This is why the store's repositories are left out.


def resolve_scope(workspace: Workspace, repo_name: str | None = None, kind: StoreKind | None = None) -> Scope:
    """Find the repositories that a request sees, of which there is at least one.

    Published ones count if `kind` names a store that is set. A checkout wins over its published copy.
    A workspace with a root sees the store only by name or `*`, or for what its own containers published.
    """
    store = kind if kind in workspace.team.kinds else None
    if repo_name and repo_name != ALL:
        return _scope_called(workspace, repo_name, store)
    scope = Scope([workspace.repository(root) for root in roots_in_scope(workspace, repo_name)], [])
    only_added = bool(workspace.root and not repo_name)
    if store and (workspace.added_names or not only_added):
        scope = _with_published(workspace, scope.local, store, only_added=only_added)
    if not (scope.local or scope.published):
        raise CodewhereError(
            "no_repository",
            "There is no repository to look in: this is not a project's folder, and none is named.",
            notices.NAME_A_REPOSITORY(),
        )
    return scope


def _with_published(
    workspace: Workspace, local: list[Repository], kind: StoreKind, *, only_added: bool
) -> Scope:
    from codewhere.files.origin import origin_of

    present = [repository for repository in local if os.path.isdir(repository.root)]
    try:
        published = workspace.team.store(kind).repositories()
    except CodewhereError as error:
        if not present:
            raise
        return Scope(local, [], error)
    if only_added:
        published = [each for each in published if each.name in workspace.added_names]
    local_names = {repository.name for repository in present}
    published = [each for each in published if each.name not in local_names]
    data = workspace.settings.data
    local_origins = {origin_of(repository.root, data) for repository in present} if published else set()
    published = [each for each in published if each.origin not in local_origins]
    names = {each.name for each in published}
    return Scope([each for each in local if each in present or each.name not in names], published)


def _scope_called(workspace: Workspace, name: str, kind: StoreKind | None) -> Scope:
    root = _root_called(workspace, name)
    elsewhere = ""
    if kind and not (root and os.path.isdir(root)):
        store = workspace.team.store(kind)
        published = store.repositories()
        if found := [each for each in published if each.name == name]:
            return Scope([], found)
        if published:
            elsewhere = f" {store.label} has {', '.join(each.name for each in published[:20])}."
    if root is None:
        raise _unknown_repository(workspace, name, elsewhere)
    return Scope([workspace.repository(root)], [])


def roots_in_scope(workspace: Workspace, repo_name: str | None = None) -> list[str]:
    """List the folders of the local repositories in scope, without opening them. There may be none."""
    if repo_name and repo_name != ALL:
        return [repository.root for repository in resolve_scope(workspace, repo_name).local]
    roots = _own_roots(workspace)
    if repo_name == ALL or not roots:
        roots += [registration.root for registration in workspace.named()]
    return list(dict.fromkeys(roots))


def _own_roots(workspace: Workspace) -> list[str]:
    return [workspace.root, *filter(workspace.allowlist.allows, workspace.added)] if workspace.root else []


def _root_called(workspace: Workspace, name: str) -> str | None:
    """A repository goes by its registered name, by the name derived from its folder, or by its path."""
    if (registration := workspace.registry.by_name(name)) and workspace.allowlist.allows(registration.root):
        return registration.root
    own = _own_roots(workspace)
    if root := {workspace.registry.name_for(root): root for root in own}.get(name):
        return root
    for path in {os.path.join(root, os.path.expanduser(name)) for root in own or [""]}:
        if os.path.isabs(path) and os.path.isdir(path) and is_in_reach(workspace, real_path(path)):
            return checked_root(path)
    return None


def _unknown_repository(workspace: Workspace, name: str, elsewhere: str) -> CodewhereError:
    known = [workspace.registry.name_for(root) for root in roots_in_scope(workspace, ALL)]
    shown = get_close_matches(name, known) or list(dict.fromkeys(known))[:20]
    remedy = (
        notices.USE_KNOWN(known=", ".join(shown), published=elsewhere)
        if shown
        else notices.ADD_UNKNOWN(published=elsewhere)
    )
    return CodewhereError("unknown_repository", f"No repository is called {name[:200]!r}.", remedy)


def is_in_reach(workspace: Workspace, folder: str) -> bool:
    """Say whether the folder is a named repository, one in scope, or a worktree of one in scope."""
    if not workspace.allowlist.allows(folder):
        return False
    if folder in roots_in_scope(workspace, ALL):
        return True
    shared = common_git_dir(folder) if os.path.lexists(os.path.join(folder, ".git")) else None
    tops = [root for root in roots_in_scope(workspace) if os.path.lexists(os.path.join(root, ".git"))]
    return shared is not None and any(common_git_dir(root) == shared for root in tops)
