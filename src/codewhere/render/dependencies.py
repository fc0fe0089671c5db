"""Detected and added dependencies."""

from collections.abc import Iterator

from codewhere.engine.replies.packages import AddedReply, DetectedPackage, DetectedReply, IndexedReply
from codewhere.notices.packages import NONE_ADDED
from codewhere.render.base import count, lines_of, safe

PER_LINE = 8
# What matters most comes first, since a long reply loses its end.
_SECTIONS = {
    ("installed", True): "",
    ("not_installed", True): ", declared but not installed",
    ("no_source", True): ", installed but without source on disk",
    ("unknown_version", True): ", on disk but of unknown version",
    ("own", True): ", the project's own code",
    ("linked", True): ", linked from elsewhere and not followed",
    ("installed", False): ", indirect",
    ("not_installed", False): ", indirect and not installed",
    ("no_source", False): ", indirect and without source on disk",
}


@lines_of.register
def _detected(reply: DetectedReply) -> Iterator[str]:
    yield f"{count(reply.total_dependencies, 'package')} installed for {safe(reply.workspace_path)}"
    for section, note in _SECTIONS.items():
        by_type: dict[str, list[DetectedPackage]] = {}
        for each in reply.details:
            if (each.state, each.direct) == section:
                by_type.setdefault(each.type, []).append(each)
        for kind, packages in sorted(by_type.items()):
            yield f"{kind}{note}: {len(packages):,}"
            labels = [f"{each.name} {each.version}".strip() for each in packages]
            yield from (
                f"  {', '.join(labels[at : at + PER_LINE])}" for at in range(0, len(labels), PER_LINE)
            )


@lines_of.register
def _added(reply: AddedReply) -> Iterator[str]:
    if reply.job_id:
        yield f"job_id: {reply.job_id}"
    yield reply.message


@lines_of.register
def _indexed(reply: IndexedReply) -> Iterator[str]:
    for each in reply.dependencies:
        state = count(each.chunks_count, "chunk") if each.status == "ready" else each.status.replace("_", " ")
        name = f"{each.name} {each.version}".strip()
        yield f"{name} ({each.type}): {state}, for {', '.join(map(safe, each.workspaces))}"
    if not reply.dependencies:
        yield str(NONE_ADDED(name="NAME"))
