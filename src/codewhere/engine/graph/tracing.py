"""How one symbol comes to call another."""

from collections.abc import Iterator
from itertools import islice

from codewhere.engine.graph import naming
from codewhere.engine.graph.naming import SymbolMatch
from codewhere.engine.graph.paging import ROOM_BYTES, fitting, size
from codewhere.engine.replies.graph import Step, TraceReply
from codewhere.graph.queries.paths import MAX_LENGTH, End, Hop, call_paths
from codewhere.graph.queries.reader import Node
from codewhere.syntax.facts import FUNCTION_KINDS
from codewhere.workspace.graphs import GraphSource

MAX_PATHS = 5


def trace(sources: list[GraphSource], start: str, end: str) -> TraceReply:
    reply = TraceReply(source=start, target=end, spans_repositories=len(sources) > 1)
    starts, ends = naming.meanings(sources, start), naming.meanings(sources, end)
    if not starts or not ends:
        reply.status, reply.hint = "empty", naming.not_found(sources, end if starts else start)
        return reply
    paths = _paths(sources, starts, ends, with_possible=False) or _paths(
        sources, starts, ends, with_possible=True
    )
    reply.paths = fitting(
        paths[:MAX_PATHS],
        lambda path: sum(size(s.symbol, s.repo_name, s.path) + 50 for s in path),
        ROOM_BYTES,
    )
    if len(paths) > len(reply.paths):
        reply.hint = "There are more paths; these are the shortest. Trace from a step to see others."
    elif not paths:
        reply.status = "empty"
        reply.hint = f"No chain of up to {MAX_LENGTH} calls leads from {start} to {end}. " + (
            "One leads the other way: swap them."
            if _paths(sources, ends, starts, with_possible=False)
            else "Calls through strings, registries or libraries are not seen; the target's usages may help."
        )
    nodes = (node for meaning in (*starts, *ends) for node in meaning.subject.nodes)
    reply.hint = naming.joined(reply.hint, naming.caveat(nodes))
    return reply


def _paths(
    sources: list[GraphSource], starts: list[SymbolMatch], ends: list[SymbolMatch], *, with_possible: bool
) -> list[list[Step]]:
    paths = []
    for source in sources:
        first = [each for each in _ends(source, starts) if isinstance(each, Node)]
        if last := dict.fromkeys(_ends(source, ends)):
            found = call_paths(source.reader, first, last, with_possible=with_possible)
            paths += [_steps(source.name, hops) for hops in islice(found, MAX_PATHS + 1)]
    return sorted(paths, key=len)


def _ends(source: GraphSource, meanings: list[SymbolMatch]) -> Iterator[End]:
    """A class or a file stands for its members too."""
    for subject in (meaning.subject for meaning in meanings if meaning.source is source):
        yield from subject.nodes or [subject.name]
        for node in subject.nodes:
            if node.kind not in FUNCTION_KINDS:
                yield from sorted(source.reader.inside(node), key=lambda member: member.order)


def _steps(repo_name: str, hops: list[Hop]) -> list[Step]:
    def step(end: End) -> Step:
        if isinstance(end, Node):
            return Step(symbol=naming.title(end), repo_name=repo_name, path=end.path, line=end.line)
        return Step(symbol=end, repo_name=repo_name, path="", line=0)

    steps = [*(step(hop.source) for hop in hops), step(hops[-1].target)]
    for each, hop in zip(steps, hops, strict=False):
        certainty = "resolved" if isinstance(hop.target, Node) else "external"
        each.call_line, each.certainty = hop.line, certainty if hop.is_certain else "possible"
    return steps
