"""What kind of thing an external name is, if a framework's rule has labelled it."""

from codewhere.graph.queries.reader import Reader
from codewhere.graph.schema import last_part


def kind_of(reader: Reader, name: str) -> str:
    """Gives a label such as "hook", or "" if the name is no more than a library's or is not used."""
    query = "SELECT max(label) FROM external_edges WHERE name = ? AND full_name = ?"
    return reader.execute(query, (last_part(name), name)).fetchall()[0][0] or ""
