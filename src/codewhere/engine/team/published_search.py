"""Searches and outlines see the repositories that only Qdrant has through these views."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from codewhere.engine.replies.base import Answer
from codewhere.workspace.sources import say_source
from codewhere.workspace.workspace import Workspace

if TYPE_CHECKING:
    from codewhere.remote.qdrant.snapshot import PublishedView
    from codewhere.remote.team import PublishedRepository


def published_views(
    workspace: Workspace, published: "Sequence[PublishedRepository]"
) -> "list[PublishedView]":
    return [workspace.team.qdrant().view(each) for each in published]


def name_published(
    workspace: Workspace, reply: Answer, published: "Sequence[PublishedRepository]", shown: Collection[str]
) -> None:
    """Name only the published repositories that the reply shows, of all those that were read."""
    if published:
        say_source(reply, workspace.team.qdrant().label, [each for each in published if each.name in shown])
