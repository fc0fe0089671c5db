"""Whether a use of a field or a variable reads it or writes it."""

from codewhere.graph.queries.reader import REFERENCES, Reader, is_resolved
from codewhere.graph.queries.subjects import Subject
from codewhere.syntax.facts import VALUE_KINDS
from codewhere.syntax.links import ENVIRONMENT

_OF_DEFINITION = """SELECT max(is_write) FROM edges CROSS JOIN symbols ON id = target
WHERE source = ? AND edges.line = ? AND type = ? AND name = ?"""
_OF_LABEL = f"""SELECT max(is_write) FROM external_edges
WHERE source = ? AND line = ? AND type = ? AND full_name = ? AND label = '{ENVIRONMENT}'"""


def access_of(reader: Reader, subject: Subject, source: int, line: int, edge_type: int) -> str | None:
    """Gives "write" for a line that does both, and None if the subject is no field or variable."""
    values = [node for node in subject.nodes if node.kind in VALUE_KINDS and is_resolved(node.language)]
    if edge_type != REFERENCES or not (values or subject.is_external):
        return None
    query, name = (_OF_DEFINITION, values[0].name) if values else (_OF_LABEL, subject.name)
    ((is_write,),) = reader.execute(query, (source, line, edge_type, name))
    return None if is_write is None else "write" if is_write else "read"
