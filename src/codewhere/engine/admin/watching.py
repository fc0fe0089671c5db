"""What the watchers do and have done."""

import time
from collections.abc import Callable

from codewhere.engine.replies.admin import WatchedRoot, WatcherReply
from codewhere.engine.replies.base import Answer
from codewhere.errors import CodewhereError
from codewhere.index.watcher import DEBOUNCE_SECONDS
from codewhere.workspace.scope import resolve_scope
from codewhere.workspace.sources import answer_from
from codewhere.workspace.workspace import Workspace


def status(workspace: Workspace) -> WatcherReply:
    if workspace.root:
        workspace.watch(workspace.repository(workspace.root))
    watched = [
        WatchedRoot(
            path=repository.root,
            running=watcher.running,
            mode="events" if watcher.has_events else "polling",
            watched_folders=watcher.watch_count,
            problem=watcher.problem,
        )
        for repository in workspace.opened()
        if (watcher := repository.watcher)
    ]
    return WatcherReply(
        enabled=workspace.settings.watch,
        running=any(root.running for root in watched),
        watch_path=workspace.root or (watched[0].path if watched else ""),
        debounce_seconds=DEBOUNCE_SECONDS,
        roots=watched,
    )


def follow(workspace: Workspace, repo_name: str | None, report: Callable[[str], None]) -> None:
    if not (workspace.resident and workspace.settings.watch):
        raise CodewhereError("bad_setting", "Watching is off.", "Set CODEWHERE_WATCH=on.")
    repositories = resolve_scope(workspace, repo_name).local
    for repository in repositories:
        while answer_from(workspace, [repository], lambda views: Answer(), Answer()).status == "indexing":
            pass  # Each round waits for the first build.
    last_lines: dict[str, str] = {}
    while not workspace.closed:
        for repository in repositories:
            snapshot = repository.index.snapshot()
            state = f"{snapshot.file_count:,} files, snapshot {snapshot.id[:8]}" if snapshot else "cleared"
            problem = repository.watcher.problem if repository.watcher else "There are too many to watch."
            line = f"{repository.name}: {state}. {repository.refresh_failure or problem}".strip()
            if last_lines.get(repository.root) != line:
                last_lines[repository.root] = line
                report(line)
        time.sleep(DEBOUNCE_SECONDS)
