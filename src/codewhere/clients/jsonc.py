"""Edits JSON that may have comments and trailing commas, by splicing: every other byte stays."""

import json
import re
from typing import Any

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser, Query, QueryCursor

_JAVASCRIPT = Language(tree_sitter_javascript.language())
_OPENING = b"("  # This makes the document an expression, where it would be a block.


def parse(text: str) -> Any:
    """Raises `ValueError`. A document with no value is an empty object."""
    plain = _plain(text)
    return json.loads(plain) if plain.strip() else {}


def is_plain(text: str) -> bool:
    return _plain(text) == text


def count_comments(text: str) -> int:
    return len(_comments(_tree(text)[1]))


def dumps(data: dict[str, Any]) -> str:
    return put("", [next(iter(data))], next(iter(data.values())))


def put(text: str, keys: list[str], value: Any) -> str:
    """Set a value, making the objects on the way to it."""
    if not _plain(text).strip():
        text += "\n" * (text[-1:] not in ("", "\n")) + "{}\n"
    source, node = _top(text)
    for depth, key in enumerate(keys):
        pair = _pair(node, key)
        if pair is None:
            for inner in reversed(keys[depth + 1 :]):
                value = {inner: value}
            return _text(_appended(source, node, key, value))
        node = _field(pair, "value")
    written = _written(value, _indent(source, node), _unit(source)).encode()
    return _text(source[: node.start_byte] + written + source[node.end_byte :])


def remove(text: str, keys: list[str]) -> str:
    source, node = _top(text)
    for key in keys:
        parent, pair = node, _pair(node, key)
        assert pair
        node = _field(pair, "value")
    assert pair and pair.prev_sibling
    if parent.named_child_count == 1:
        return _text(source[: parent.start_byte] + b"{}" + source[parent.end_byte :])
    code = _code(parent)
    before, after = code[code.index(pair) - 1], code[code.index(pair) + 1]
    start = pair.prev_sibling.end_byte
    rest_of_line = source[pair.end_byte :].partition(b"\n")[0]
    if pair.prev_sibling.type == "comment" and rest_of_line.strip(b", \t\r"):
        start = pair.start_byte  # What follows must not join a line comment.
    cuts = [(start, pair.end_byte), *[node.byte_range for node in (after, before) if node.type == ","][:1]]
    for start, end in sorted(cuts, reverse=True):
        source = source[:start] + source[end:]
    return _text(source)


def _tree(text: str) -> tuple[bytes, Node]:
    source = _OPENING + text.encode()
    return source, Parser(_JAVASCRIPT).parse(source + b"\n)").root_node


def _text(source: bytes | bytearray) -> str:
    return source[len(_OPENING) :].decode()


def _comments(root: Node) -> list[Node]:
    return QueryCursor(Query(_JAVASCRIPT, "(comment) @it")).captures(root).get("it", [])


def _plain(text: str) -> str:
    """The text with blanks for its comments and trailing commas, so that errors keep their lines."""
    source, root = _tree(text)
    plain = bytearray(source)
    for comment in _comments(root):
        span = slice(*comment.byte_range)
        plain[span] = re.sub(rb"[^\n]", b" ", source[span])
    for comma in re.finditer(rb",(?=\s*[]}])", bytes(plain)):
        node = root.descendant_for_byte_range(*comma.span())
        if node and node.type == ",":
            plain[comma.start()] = ord(" ")
    return _text(plain)


def _top(text: str) -> tuple[bytes, Node]:
    source, root = _tree(text)
    if root.has_error:
        raise ValueError("its syntax is unusual")
    return source, _code(_code(_code(root)[0])[0])[1]


def _code(node: Node) -> list[Node]:
    return [child for child in node.children if child.type != "comment"]


def _field(pair: Node, name: str) -> Node:
    node = pair.child_by_field_name(name)
    assert node
    return node


def _pair(parent: Node, key: str) -> Node | None:
    """Of two with one key, the last counts."""
    pairs = (child for child in reversed(parent.children) if child.type == "pair")
    return next((pair for pair in pairs if json.loads(_field(pair, "key").text or b"") == key), None)


def _indent(source: bytes, node: Node) -> str:
    line = source[max(source.rfind(b"\n", 0, node.start_byte) + 1, len(_OPENING)) : node.start_byte]
    return line[: len(line) - len(line.lstrip(b" \t"))].decode()


def _unit(source: bytes) -> str:
    first = re.search(rb'\n([ \t]+)"', source)
    return first[1].decode() if first else "  "


def _written(value: Any, indent: str, unit: str) -> str:
    """An object takes a line for each key, and a list stays on one."""
    if not isinstance(value, dict):
        return json.dumps(value)
    inner = indent + unit
    lines = (f"{inner}{json.dumps(key)}: {_written(item, inner, unit)}" for key, item in value.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def _appended(source: bytes, parent: Node, key: str, value: Any) -> bytes:
    last, end = _code(parent)[-2], parent.children[-2].end_byte  # `end` is past any closing comments
    pairs = [child for child in parent.children if child.type == "pair"]
    one_line = parent.start_point.row == parent.end_point.row
    outer, unit = _indent(source, parent), _unit(source)
    if pairs and one_line:
        member = f" {json.dumps(key)}: {json.dumps(value)}"
    else:
        indent = _indent(source, pairs[-1]) if pairs else outer + unit
        member = f"\n{indent}{json.dumps(key)}: {_written(value, indent, unit)}" + f"\n{outer}" * one_line
    member += "," * (last.type == ",")
    comma = b"," * (last.type == "pair")
    return source[: last.end_byte] + comma + source[last.end_byte : end] + member.encode() + source[end:]
