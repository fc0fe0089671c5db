"""An extractor for languages in which a variable is declared before its use and never changes its type."""

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from codewhere.syntax.extractor import FactExtractor
from codewhere.syntax.links import ANY, REFERENCES, UNKNOWN, ReferenceKind, Roles
from codewhere.syntax.outline import ParsedFile


class LexicalExtractor(FactExtractor):
    """Variables are settled during the walk, closures included, so blocks need no scopes."""

    def __init__(self, parsed: ParsedFile) -> None:
        super().__init__(parsed)
        self.variables: dict[str, int] = {}
        self._hidden: list[tuple[str, int | None]] = []
        self._declared: set[str] = set()

    def read(self, root: Node) -> None:
        self.visit(root)
        # What nests too deeply is read after its blocks have ended, and must not mistake their names.
        self.variables = dict.fromkeys(self._declared, UNKNOWN) | self.variables

    def let(self, name: str, value: int) -> None:
        self._declared.add(name)
        self._hidden.append((name, self.variables.get(name)))
        self.variables[name] = value

    def mark(self) -> int:
        """Returns the start of a block, for `release`."""
        return len(self._hidden)

    def release(self, mark: int) -> None:
        """Ends the variables that were declared since the mark."""
        while len(self._hidden) > mark:
            name, earlier = self._hidden.pop()
            if earlier is None:
                del self.variables[name]
            else:
                self.variables[name] = earlier

    @contextmanager
    def block(self) -> Iterator[None]:
        """Ends the variables that are declared inside it."""
        mark = self.mark()
        yield
        self.release(mark)

    def visit_block(self, node: Node) -> int:
        """Visits the children as one block, whose value is that of the last."""
        mark, value = self.mark(), UNKNOWN
        for child in node.named_children:
            if not child.is_extra or child.is_error:
                value = self.visit(child)
        self.release(mark)
        return value

    def name(self, node: Node, role: Roles = ANY) -> int:
        text = self.text(node)
        value = self.variables.get(text)
        return self.free_name(text, role) if value is None else value

    def use(self, node: Node, kind: ReferenceKind = REFERENCES, role: Roles = ANY) -> int:
        text = self.text(node)
        value = self.variables.get(text)
        if value is None:
            value = self.free_name(text, role)
            self.refer(kind, value, node)
        return value
