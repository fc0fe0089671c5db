"""Finds the definitions, or the external things, that a name means in one graph."""

import json
import re
from difflib import get_close_matches
from typing import NamedTuple

from codewhere.graph.queries.reader import AMONG, ECHO_KINDS, REFERENCES, Node, Reader
from codewhere.syntax.facts import VALUE_KINDS

# A `#` that follows no name is no separator: it begins a private name.
_SEPARATORS = re.compile(r"::|->|[.\\/]|(?<=\w)#")


class Subject(NamedTuple):
    """One definition with its overloads and prototypes, or with no `nodes` a name not defined here."""

    name: str
    nodes: tuple[Node, ...] = ()
    is_external: bool = False
    is_guess: bool = False  # The external name is a request that may also mean something else.


def parts_of(symbol: str) -> list[str]:
    return [part for part in _SEPARATORS.split(symbol) if part] or [symbol]


def external_parts(full_name: str) -> list[str]:
    """An external name may also have a single colon, as `node:fs` does."""
    return parts_of(full_name.replace(":", "."))


def subjects_of(nodes: list[Node]) -> list[Subject]:
    groups: dict[tuple[str, str], list[Node]] = {}
    first_group: dict[tuple[str, str], list[Node]] = {}
    for node in sorted(nodes, key=lambda node: (node.kind in ECHO_KINDS, node.order)):
        group = first_group.get((node.family, node.qualified_name)) if node.kind in ECHO_KINDS else None
        group = group or groups.setdefault((node.path, node.qualified_name), [])
        group.append(node)
        first_group.setdefault((node.family, node.qualified_name), group)
    return [Subject(group[0].qualified_name, tuple(group)) for group in groups.values()]


def defined(reader: Reader, symbol: str) -> list[Subject]:
    """Finds `name`, `Class.name` or `module.name`. A class also has the members that it inherits."""
    *qualifiers, name = parts_of(symbol)
    if verbatim := reader.named(symbol):
        return subjects_of(verbatim)
    named = reader.named(name)
    exact = [node for node in named if _ends_with(_address(node)[:-1], qualifiers)]
    if not qualifiers or not named:
        return subjects_of(exact)
    prefix = ".".join(qualifiers)
    owners = defined(reader, prefix) or ([] if exact else re_exported(reader, prefix))
    members = _members(reader, [node for each in owners for node in each.nodes], name)
    return subjects_of(list(dict.fromkeys([*exact, *members])) or _held_by(reader, owners, named))


def _held_by(reader: Reader, owners: list[Subject], named: list[Node]) -> list[Node]:
    """Finds the `verify` that `Jwt.verify` means after `const Jwt = { verify }`."""
    holders = [node.id for owner in owners for node in owner.nodes if node.kind in VALUE_KINDS]
    query = f"SELECT target FROM edges WHERE source {AMONG} AND type = {REFERENCES}"
    held = {target for (target,) in reader.execute(query, (json.dumps(holders),))}
    return [node for node in named if node.id in held]


def seen_from(reader: Reader, path: str, symbol: str) -> list[Node]:
    """What a file defines under a name, or what a class of that file inherits from any other."""
    *qualifiers, name = parts_of(symbol)
    own = [node for each in defined(reader, symbol) for node in each.nodes if node.path == path]
    if own or not qualifiers:
        return own
    return _members(reader, seen_from(reader, path, ".".join(qualifiers)), name)


def _members(reader: Reader, owners: list[Node], name: str) -> list[Node]:
    """Each type gives its own member of that name, or else the nearest that it inherits."""
    found: list[Node] = []
    for owner in owners:
        types = {owner.id, *reader.related(owner.id, upwards=True)}
        members = [node for node in reader.named(name) if node.owner in types]
        hidden = {base for node in members for base in reader.counterparts(node, upwards=True)}
        found += [node for node in members if node not in hidden and node not in found]
    return found


def re_exported(reader: Reader, symbol: str) -> list[Subject]:
    """Finds `package.name`, where the definition lies deeper in that package."""
    *qualifiers, name = parts_of(symbol)
    outermost = (node for node in reader.named(name) if not node.is_member)
    return subjects_of([node for node in outermost if set(qualifiers) <= set(_address(node)[:-1])])


def with_prefix(reader: Reader, symbol: str) -> list[tuple[Node, list[str]]]:
    """Definitions whose own qualified name ends the symbol, each with the parts that come before it."""
    parts = parts_of(symbol)
    own_parts = ((node, parts_of(node.qualified_name)) for node in reader.named(parts[-1]))
    return [
        (node, parts[: -len(own)])
        for node, own in own_parts
        if len(own) < len(parts) and _ends_with(parts, own)
    ]


def external(reader: Reader, symbol: str) -> list[Subject]:
    parts = parts_of(symbol)
    rows = reader.execute("SELECT DISTINCT full_name FROM external_edges WHERE name = ?", (parts[-1],))
    names = sorted(name for (name,) in rows if _ends_with(external_parts(name), parts))
    return [Subject(name, is_external=True) for name in names]


def undefined(reader: Reader, symbol: str) -> list[Subject]:
    """A name that is called, although nothing is known to have it."""
    is_called = reader.execute("SELECT 1 FROM open_calls WHERE name = ? LIMIT 1", (symbol,)).fetchall()
    return [Subject(symbol)] if is_called and not reader.named(symbol) else []


def near_names(readers: list[Reader], symbol: str) -> list[str]:
    name = parts_of(symbol)[-1]
    if same := sorted((node for reader in readers for node in reader.named(name)), key=lambda n: n.order):
        return list(dict.fromkeys(f"{node.path}:{node.qualified_name}" for node in same))[:5]
    # A slip seldom spoils both ends of a name, and comparing with every name would take a second.
    query = """SELECT DISTINCT name FROM {} WHERE length(name) BETWEEN ?1 / 2 AND ?1 * 2
        AND (lower(substr(name, 1, 2)) = ?2 OR lower(substr(name, -2)) = ?3 OR ?1 < 5)"""
    values = len(name), name[:2].lower(), name[-2:].lower()
    names = sorted(
        known
        for reader in readers
        for table in ("symbols", "(SELECT DISTINCT name FROM external_edges)")
        for (known,) in reader.execute(query.format(table), values)
    )
    spellings = {known.lower(): known for known in names}
    return [spellings[near] for near in get_close_matches(name.lower(), spellings, 5, 0.7)]


def _address(node: Node) -> list[str]:
    return [*node.path.rsplit(".", 1)[0].split("/"), *parts_of(node.qualified_name)]


def _ends_with(parts: list[str], ending: list[str]) -> bool:
    return parts[max(0, len(parts) - len(ending)) :] == ending
