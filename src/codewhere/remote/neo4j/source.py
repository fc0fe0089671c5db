"""A published graph as the graph's operations read it."""

from contextlib import ExitStack
from functools import partial

from codewhere.graph.queries.reader import Reader
from codewhere.graph.queries.source import Reading
from codewhere.remote.neo4j.copies import GraphCopy, quoted_line
from codewhere.syntax.facts import Symbol


class PublishedGraphSource:
    """It has no files, only the lines that its publisher quoted."""

    snapshot = None

    def __init__(self, name: str, copy: GraphCopy, version: str, stack: ExitStack) -> None:
        """The read transaction ends with `stack`."""
        self.name = self.base = name
        self.version, self.folder = version, copy.folder
        self.reading: Reading = partial(copy.reading, version)
        self.reader = Reader(stack.enter_context(self.reading()))

    def line(self, path: str, number: int) -> str:
        return quoted_line(self.reader, path, number)

    def symbols(self, path: str) -> list[Symbol]:
        return []
