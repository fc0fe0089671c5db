"""What added dependencies change in a plain search."""

import math
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from codewhere.index.added_dependencies import AddedDependency
from codewhere.index.snapshot import Snapshot
from codewhere.lazy import Lazy
from codewhere.search.corpus import Corpus, Mask
from codewhere.storage import Damaged
from codewhere.workspace.repository import Outdated, StillIndexing
from codewhere.workspace.sources import RepositoryView
from codewhere.workspace.workspace import Workspace

if TYPE_CHECKING:
    from codewhere.engine.packages.libraries import Libraries

MAX_NAMED = 3


def own_chunks(workspace: Workspace, views: Sequence[RepositoryView], corpus: Corpus) -> Mask | None:
    """All but the chunks of added packages that lie among the project's files. None if there are none."""
    additions = workspace.registry.dependencies
    hidden = tuple(
        tuple(each.hidden for each in additions.of(view.snapshot.root) if each.hidden) for view in views
    )
    if not any(hidden):
        return None
    if ("own", hidden) not in corpus.cache:
        files = [
            not entry.path.startswith(places)
            for view, places in zip(views, hidden, strict=True)
            for segment in view.snapshot.segments
            for entry in segment.entries
        ]
        corpus.cache["own", hidden] = np.array(files, dtype=bool).repeat(corpus.chunk_counts)
    mask: Mask = corpus.cache["own", hidden]
    return mask


def definers(
    workspace: Workspace,
    libraries: "Lazy[Libraries]",
    views: Sequence[RepositoryView],
    corpus: Corpus,
    names: Sequence[str],
) -> str:
    """A hint that names the added dependencies which define a name that the project does not."""
    additions = [each for view in views for each in workspace.registry.dependencies.of(view.snapshot.root)]
    own = own_chunks(workspace, views, corpus) if additions and names else None
    for name in names[::-1][:MAX_NAMED] if additions else ():
        chunks = corpus.defining(name)
        if not (own[chunks].any() if own is not None else len(chunks)):
            with suppress(StillIndexing, Outdated, Damaged):
                if found := list(dict.fromkeys(_definers(workspace, libraries(), additions, name)))[
                    :MAX_NAMED
                ]:
                    labels = ", ".join(label for _, label in found)
                    return (
                        f"{name} is defined in the dependency {labels}. "
                        f'Search with dependency="{found[0][0]}" (--dependency on the command line).'
                    )
    return ""


def _definers(
    workspace: Workspace, libraries: "Libraries", additions: list[AddedDependency], name: str
) -> Iterator[tuple[str, str]]:
    """The last index of each picks the candidates, and only those are compared with the disk."""

    def defines(snapshot: Snapshot | None) -> bool:
        return snapshot is not None and bool(len(Corpus([snapshot]).defining(name)))

    for addition in additions:
        if not workspace.allowlist.allows(addition.anchor):
            continue
        last = workspace.repository(addition.anchor).index.snapshot()
        if defines(last) or _was_replaced(addition.anchor, last):
            for package in libraries.current(addition.project, [addition]):
                repository = libraries.repository(package)
                if defines(repository.snapshot(workspace.deadline(), workspace.observer)):
                    yield package.name, package.label


def _was_replaced(anchor: str, last: Snapshot | None) -> bool:
    try:
        return os.lstat(anchor).st_ctime > (last.head.updated_at if last else math.inf)
    except OSError:
        return True
