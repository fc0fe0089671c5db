"""The health check tries each part, and names the remedy for one that fails."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Callable
from functools import partial

from codewhere.engine.graph.state import graph_health
from codewhere.engine.guard import storage_failure
from codewhere.engine.replies.admin import Component, HealthReply
from codewhere.engine.team.publishing import Publisher
from codewhere.engine.team.stores import team_health
from codewhere.errors import CodewhereError
from codewhere.index.self_test import parses_sample
from codewhere.index.workers import WorkerLost
from codewhere.index.writers import suspended_writer
from codewhere.lazy import Lazy
from codewhere.notices.admin import DOWNLOAD_MODEL, WATCHER_IDLE
from codewhere.notices.workspace import RESTORE_OR_FORGET
from codewhere.storage import make_private
from codewhere.workspace.graphs import Graphs
from codewhere.workspace.scope import roots_in_scope
from codewhere.workspace.workspace import Workspace

MIN_FREE_BYTES = 100 << 20


def _data_folder(workspace: Workspace) -> Component:
    folder = workspace.settings.data
    make_private(folder)
    with tempfile.TemporaryFile(dir=folder):
        free = shutil.disk_usage(folder).free
    state = f"{folder}, {free / 1e9:.1f} GB free"
    if free < MIN_FREE_BYTES:
        return Component(False, state, "Free some space, or move it with CODEWHERE_HOME.")
    return Component(True, state)


def _repositories(workspace: Workspace) -> Component:
    named = workspace.named()
    if missing := [str(registration.name) for registration in named if not os.path.isdir(registration.root)]:
        remedy = str(RESTORE_OR_FORGET(name="NAME"))
        return Component(False, f"the folder of {', '.join(missing[:20])} is gone", remedy)
    return Component(True, f"root {workspace.root or 'none'}, {len(named)} named")


def _index(workspace: Workspace) -> Component:
    if obstacle := suspended_writer(workspace.settings.data):
        return Component(False, "updates wait for a suspended writer", f"The {obstacle}.")
    roots = roots_in_scope(workspace)
    built = sum(workspace.repository(root).index.snapshot() is not None for root in roots)
    return Component(True, f"{built} of {len(roots)} in scope built")


def _parsers(workspace: Workspace) -> Component:
    try:
        if parses_sample(workspace.store.workers):
            return Component(True, "working")
        problem = "a sample gave no symbols"
    except (WorkerLost, ImportError) as error:
        problem = f"a worker could not parse a sample: {error!r}"
    return Component(False, problem, "Reinstall codewhere.")


def _embeddings(workspace: Workspace) -> Component:
    model = workspace.embeddings.model
    if model is None:
        return Component(True, "off")
    if not model.available():
        return Component(True, f"{model.name} is not downloaded; search goes by words", str(DOWNLOAD_MODEL()))
    return Component(True, f"{model.name}, {len(model.embed_query('probe'))} dimensions")


def _watcher(workspace: Workspace) -> Component:
    if not workspace.settings.watch:
        return Component(True, "off")
    watchers = [repository.watcher for repository in workspace.opened() if repository.watcher]
    for watcher in watchers:
        if watcher.problem:
            return Component(True, "polling; answers are fresh, but slower", watcher.problem)
    return Component(True, f"{len(watchers)} running" if workspace.resident else str(WATCHER_IDLE()))


def _checks(graphs: Graphs) -> dict[str, Callable[[Workspace], Component]]:
    return {
        "data_folder": _data_folder,
        "repositories": _repositories,
        "index": _index,
        "parsers": _parsers,
        "graph": partial(graph_health, graphs),
        "embeddings": _embeddings,
        "watcher": _watcher,
    }


def check(workspace: Workspace, graphs: Graphs, publisher: "Lazy[Publisher]") -> HealthReply:
    components = {}
    for name, probe in _checks(graphs).items():
        try:
            components[name] = probe(workspace)
        except (CodewhereError, OSError, sqlite3.Error) as error:
            failure = error if isinstance(error, CodewhereError) else storage_failure(error)
            components[name] = Component(False, failure.message, failure.hint)
    if workspace.team.kinds:
        components |= team_health(workspace, publisher().failures)
    return HealthReply(healthy=all(part.healthy for part in components.values()), components=components)
