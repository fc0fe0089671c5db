"""How one symbol comes to call another."""

from collections.abc import Iterator, Sequence
from itertools import islice

from codewhere.engine.graph import caveats
from codewhere.engine.graph.paging import ROOM_BYTES, fitting, size
from codewhere.engine.replies.graph import Step, TraceReply
from codewhere.graph.queries.foreign_requests import foreign_requests
from codewhere.graph.queries.paths import MAX_LENGTH, End, Hop, call_paths
from codewhere.graph.queries.reader import Node
from codewhere.graph.queries.resolution import SymbolResolver
from codewhere.graph.queries.source import GraphSource
from codewhere.graph.queries.symbols import SymbolMatch
from codewhere.notices import graph as notices
from codewhere.syntax.facts import FUNCTION_KINDS

MAX_PATHS = 5


def trace(resolver: SymbolResolver, start: str, end: str) -> TraceReply:
    sources, starts, ends = resolver.sources, resolver.matches(start), resolver.matches(end)
    reply = TraceReply(source=start, target=end, spans_repositories=len(sources) > 1)
    if not starts or not ends:
        reply.status, reply.notices = "empty", caveats.not_found(sources, end if starts else start)
        return reply
    paths = _paths(sources, starts, ends, with_possible=False)
    paths = paths or _paths(sources, starts, ends, with_possible=True)
    reply.paths = fitting(paths[:MAX_PATHS], _cost, ROOM_BYTES)
    if len(paths) > len(reply.paths):
        reply.notices.append(notices.MORE_PATHS())
    elif not paths:
        is_reversed = _paths(sources, ends, starts, with_possible=False)
        reply.status = "empty"
        reply.notices.append(notices.NO_PATH(length=MAX_LENGTH, source=start, target=end))
        reply.notices.append(notices.REVERSE_PATH() if is_reversed else notices.UNSEEN_CALLS())
    reply.notices += caveats.weak_languages(
        node for match in (*starts, *ends) for node in match.subject.nodes
    )
    return reply


def _cost(path: list[Step]) -> int:
    return sum(size(step.symbol, step.repo_name, step.path) + 50 for step in path)


def _paths(
    sources: Sequence[GraphSource], starts: list[SymbolMatch], ends: list[SymbolMatch], *, with_possible: bool
) -> list[list[Step]]:
    paths = []
    for source in sources:
        first = [each for each in _ends(source, starts) if isinstance(each, Node)]
        if last := dict.fromkeys(_ends(source, ends)):
            found = call_paths(source.reader, first, last, with_possible=with_possible)
            paths += [_steps(source.name, hops) for hops in islice(found, MAX_PATHS + 1)]
        if first:
            paths += _across(source, first, sources, ends, with_possible)
    return sorted(paths, key=len)


def _across(
    user: GraphSource, first: list[Node], sources: Sequence[GraphSource], ends: list[SymbolMatch], guess: bool
) -> Iterator[list[Step]]:
    """Yields the paths that leave a repository by a request, and go on from the route that serves it."""
    for name, server, route, is_certain in foreign_requests(user, sources):
        last = dict.fromkeys(_ends(server, ends))
        if not last or not (is_certain or guess):
            continue
        onward = (
            [] if route in last else next(call_paths(server.reader, [route], last, with_possible=guess), None)
        )
        if onward is None:
            continue
        arrival = Step(symbol=route.title, repo_name=server.name, path=route.path, line=route.line)
        for hops in islice(call_paths(user.reader, first, [name], with_possible=guess), MAX_PATHS):
            steps = _steps(user.name, hops)[:-1]
            steps[-1].certainty = "resolved" if is_certain else "possible"
            yield [*steps, *(_steps(server.name, onward) if onward else [arrival])]


def _ends(source: GraphSource, matches: list[SymbolMatch]) -> Iterator[End]:
    """A class or a file stands for its members too."""
    for subject in (match.subject for match in matches if match.source is source):
        yield from subject.nodes or [subject.name]
        for node in subject.nodes:
            if node.kind not in FUNCTION_KINDS:
                yield from sorted(source.reader.inside(node), key=lambda member: member.order)


def _steps(repo_name: str, hops: list[Hop]) -> list[Step]:
    def step(end: End) -> Step:
        if isinstance(end, Node):
            return Step(symbol=end.title, repo_name=repo_name, path=end.path, line=end.line)
        return Step(symbol=end, repo_name=repo_name, path="", line=0)

    steps = [*(step(hop.source) for hop in hops), step(hops[-1].target)]
    for each, hop in zip(steps, hops, strict=False):
        certainty = "resolved" if isinstance(hop.target, Node) else "external"
        each.call_line, each.certainty = hop.line, certainty if hop.is_certain else "possible"
    return steps
