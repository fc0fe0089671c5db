"""Calls, decorators and their arguments, in a form that is the same for every language.

These are views of the tree that compute nothing until they are asked, so a reader pays only for
the calls that it names.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, pairwise
from typing import TYPE_CHECKING

from codewhere.syntax.call_syntax import CallSyntax
from codewhere.syntax.facts import Symbol
from codewhere.syntax.links import UNKNOWN

if TYPE_CHECKING:  # The process that only hashes files loads the rules too, and must not load the parser.
    from tree_sitter import Node

    from codewhere.syntax.extractor import FactExtractor

_ESCAPED = re.compile(r"""\\([\\'"`/$])""")
_MAX_ANCESTORS = 120
_MAX_DECORATORS = 32  # This many may stand between a decorator and its definition.


class CallReader:
    """Finds the calls in a file that an extractor has walked while it recorded its nodes."""

    def __init__(self, extractor: FactExtractor, syntax: CallSyntax) -> None:
        self.extractor = extractor
        self.parsed = extractor.parsed
        self.syntax = syntax
        self._assignments: dict[str, dict[int, list[Node]]] = {}

    def calls(self, names: Collection[str], *, ignore_case: bool = False) -> Iterator[Call]:
        """Yields the calls and decorators that have one of these names, in the order of the names."""
        for name in self._spelled(names, ignore_case):
            node = self.outermost(name)
            while (parent := node.parent) and parent.type in self.syntax.members:
                if parent.child_by_field_name(self.syntax.members[parent.type][1]) != node:
                    break
                node = self.outermost(parent)
                if self.is_call(parent):
                    node = parent
                    break
            call = node if node.type in self.syntax.members and self.is_call(node) else node.parent
            if call and self.is_call(call) and (found := Call(self, call)).name_node == name:
                yield found

    def _spelled(self, names: Collection[str], ignore_case: bool = False) -> Iterator[Node]:
        """Searching the text is far quicker than walking the tree again."""
        # The pattern starts with the words, and not with a boundary, so that the search can skip ahead.
        pattern = rf"(?:{'|'.join(map(re.escape, names))})\b".encode()
        root = self.parsed.tree.root_node
        for match in re.finditer(pattern, self.parsed.source, re.IGNORECASE if ignore_case else 0):
            node = root.named_descendant_for_byte_range(*match.span())
            if node and node.byte_range == match.span() and node.type in self.syntax.names:
                yield node

    def is_call(self, node: Node) -> bool:
        return node.type in self.syntax.calls or node.type in self.syntax.decorators

    def children(self, node: Node) -> list[Node]:
        return [
            one for one in node.named_children if not one.is_extra and one.type not in self.syntax.ignored
        ]

    def _wrapped(self, node: Node) -> Node | None:
        """Gives the child that a node stands for, if the node adds nothing to it."""
        if node.type in self.syntax.wrappers and (children := self.children(node)):
            return children[self.syntax.wrappers[node.type]]
        if node.type in self.syntax.pairs and len(children := self.children(node)) == 1:
            return children[0]
        return None

    def innermost(self, node: Node) -> Node:
        while inner := self._wrapped(node):
            node = inner
        return node

    def outermost(self, node: Node) -> Node:
        while (parent := node.parent) and self._wrapped(parent) == node:
            node = parent
        return node

    def value(self, node: Node) -> Value:
        return Value(self, self.innermost(node))

    def member_parts(self, node: Node) -> tuple[Node | None, Node]:
        """Splits `a.b.c` into the receiver `a.b` and the name `c`. Anything else has no receiver."""
        receiver = None
        while fields := self.syntax.members.get((node := self.innermost(node)).type):
            if not (name := node.child_by_field_name(fields[1])):
                break
            receiver, node = node.child_by_field_name(fields[0]), name
        return receiver, node

    def elements(self, listed: Node | None) -> tuple[list[Value], dict[str, Value]]:
        """Splits arguments, or a collection, into the values that have no key and those that have one."""
        items: list[Value] = []
        entries: dict[str, Value] = {}
        tokens = listed.children if listed else []
        # A macro's arguments are bare tokens, in which `key = value` is no node of its own.
        keys = {
            after: key
            for (key, mark), after in zip(pairwise(tokens), tokens[2:], strict=False)
            if mark.type == "="
        }
        bare_keys = set(keys.values())
        for child in self.children(listed) if listed else ():
            if child.type in self.syntax.pairs and len(pair := self.children(child)) > 1:
                key = self.value(pair[0])
                entries[key.string or key.text] = self.value(pair[-1])
            elif child in keys:
                entries[self.parsed.text(keys[child])] = self.value(child)
            elif child not in bare_keys:
                items.append(self.value(child))
        return items, entries

    def enter_scope(self, node: Node) -> None:
        """Puts the extractor back in the scope in which it met the node."""
        scopes = self.extractor.node_scopes
        met = (scopes[one.id] for one in chain([node], ancestors(node)) if one.id in scopes)
        self.extractor.scope = next(met, 0)

    def expression(self, node: Node) -> int:
        """Gives what the walk made of the node, or else builds that from the names in it."""
        extractor, members = self.extractor, []
        while not (value := self._walked(node)) and not self.is_call(node):
            receiver, name = self.member_parts(node)
            if not receiver:
                self.enter_scope(node)
                value = extractor.name(name) if name.type in self.syntax.names else UNKNOWN
                break
            members.append(name)
            node = self.innermost(receiver)
        for name in reversed(members):
            value = value and extractor.member(value, name)
        return value

    def _walked(self, node: Node) -> int:
        values = self.extractor.node_values
        while node.id not in values and (parent := node.parent) and self._wrapped(parent) == node:
            node = parent
        return values.get(node.id, UNKNOWN)

    def functions_around(self, node: Node) -> Iterator[Node]:
        return (outer for outer in ancestors(node) if outer.type in self.syntax.functions)

    def last_assignment(self, use: Node) -> Node | None:
        """Gives the assignment that a name has its value from, in the nearest function that has one."""
        name = self.parsed.text(use)
        if name not in self._assignments:
            self._assignments[name] = self._assignments_by_function(name)
        by_function, functions = self._assignments[name], list(self.functions_around(use))
        for function in functions:
            own = by_function.get(function.id, [])
            if count := bisect_left(own, use.start_byte + 1, key=lambda node: node.end_byte):
                return own[count - 1]
            body = function.child_by_field_name("body") or function.children[-1]
            head = self.parsed.source[function.start_byte : body.start_byte].decode("utf-8", "replace")
            if use.start_byte >= body.start_byte and re.search(rf"(?<![\w$]){re.escape(name)}\b", head):
                return None  # The name is a parameter.
        # A function runs after the top level, so it also sees what is assigned below it.
        top = by_function.get(0, [])
        count = (
            len(top) if functions else bisect_left(top, use.start_byte + 1, key=lambda node: node.end_byte)
        )
        return top[count - 1] if count else None

    def _assignments_by_function(self, name: str) -> dict[int, list[Node]]:
        found: dict[int, list[Node]] = {}
        for node in map(self.outermost, self._spelled([name])):
            if (parent := node.parent) and parent.type in self.syntax.assignments:
                target, *rest = self.children(parent)
                if target == node and rest:
                    function = next(self.functions_around(parent), None)
                    found.setdefault(function.id if function else 0, []).append(parent)
        return found


def ancestors(node: Node) -> Iterator[Node]:
    for _ in range(_MAX_ANCESTORS):
        if not (parent := node.parent):
            return
        yield (node := parent)


@dataclass(frozen=True)
class Site:
    """A piece of code. Two views of the same piece are equal."""

    reader: CallReader
    node: Node

    @property
    def text(self) -> str:
        return self.reader.parsed.text(self.node)

    @property
    def line(self) -> int:
        return self.node.start_point[0] + 1

    @property
    def expression(self) -> int:
        """The number under which the resolver can find what this stands for, in any file."""
        return self.reader.expression(self.node)


class Value(Site):
    """An argument, a receiver, or a part of either."""

    @property
    def name(self) -> str:
        """The last name of a variable or a member, as `c` is of `a.b.c`. Other values have ""."""
        _, name = self.reader.member_parts(self.node)
        return (
            self.reader.parsed.text(name) if name.type in self.reader.syntax.names and not self.call else ""
        )

    @property
    def is_quoted(self) -> bool:
        """Whether it is one string, with or without interpolation."""
        return self.node.type in self.reader.syntax.strings

    @cached_property
    def template(self) -> list[str | Value]:
        """The fixed texts and the values that it joins, by interpolation or concatenation.

        A value that joins nothing is its own only part. Escaped quotes and slashes are plain.
        """
        reader, syntax = self.reader, self.reader.syntax
        parts: list[str | Value] = []
        pending = [self.node]
        while pending:
            node = reader.innermost(pending.pop())
            is_joined = node.child_count == 3 and (node.type, node.children[1].type) == syntax.concatenation
            if is_joined or node.type in syntax.strings:
                pending += reversed(reader.children(node))
            elif node.type not in syntax.fragments:
                parts.append(Value(reader, node))
            else:
                text = reader.parsed.text(node)
                if node.type == "escape_sequence" or node.named_child_count:
                    text = _ESCAPED.sub(r"\1", text)
                is_continued = parts and isinstance(parts[-1], str)
                parts.append(f"{parts.pop()}{text}" if is_continued else text)
        return parts

    @property
    def string(self) -> str | None:
        """The text of a string in which nothing varies."""
        texts = [part for part in self.template if isinstance(part, str)]
        return "".join(texts) if len(texts) == len(self.template) else None

    @property
    def items(self) -> list[Value]:
        """The values that a list, a dictionary or a struct holds under no key."""
        return self._elements[0]

    @property
    def entries(self) -> dict[str, Value]:
        return self._elements[1]

    @cached_property
    def _elements(self) -> tuple[list[Value], dict[str, Value]]:
        return self.reader.elements(self.node if self.node.type in self.reader.syntax.collections else None)

    @property
    def call(self) -> Call | None:
        """The call whose result this is, as the receiver in a chain of calls is."""
        return Call(self.reader, self.node) if self.node.type in self.reader.syntax.calls else None

    @property
    def assigned(self) -> Value | None:
        """What this variable or constant was last given in this file."""
        assignment = self.node.type in self.reader.syntax.names and self.reader.last_assignment(self.node)
        return self.reader.value(self.reader.children(assignment)[-1]) if assignment else None


class Call(Site):
    """A call, a construction, or a decorator, annotation or attribute with or without arguments."""

    @cached_property
    def _callee(self) -> tuple[Node | None, Node]:
        has_name = self.node.type in self.reader.syntax.members
        children = [] if has_name else self.reader.children(self.node)
        return self.reader.member_parts(children[0] if children else self.node)

    @property
    def name_node(self) -> Node:
        return self._callee[1]

    @property
    def name(self) -> str:
        return self.reader.parsed.text(self.name_node)

    @property
    def line(self) -> int:
        """The line of the name, which in a chain of calls is not the first."""
        return self.name_node.start_point[0] + 1

    @property
    def receiver(self) -> Value | None:
        """The object, class or module that stands before the name."""
        receiver = self._callee[0]
        return self.reader.value(receiver) if receiver else None

    @property
    def arguments(self) -> list[Value]:
        """The positional arguments."""
        return self._elements[0]

    @property
    def keywords(self) -> dict[str, Value]:
        return self._elements[1]

    @cached_property
    def _elements(self) -> tuple[list[Value], dict[str, Value]]:
        lists = (one for one in self.node.named_children if one.type in self.reader.syntax.argument_lists)
        return self.reader.elements(next(lists, None))

    def argument(self, position: int, keyword: str = "") -> Value | None:
        """Gives the argument at this position, or else the one with this keyword."""
        return self.arguments[position] if position < len(self.arguments) else self.keywords.get(keyword)

    @property
    def assigned_to(self) -> Value | None:
        node = self.reader.outermost(self.node)
        if (parent := node.parent) and parent.type in self.reader.syntax.assignments:
            target, *rest = self.reader.children(parent)
            return self.reader.value(target) if rest[-1:] == [node] else None
        return None

    @property
    def enclosing_call(self) -> Call | None:
        """The nearest call in whose callback or block this one lies."""
        syntax = self.reader.syntax
        holders = (*syntax.argument_lists, *syntax.pairs, *syntax.collections, *syntax.wrappers)
        for function in self.reader.functions_around(self.node):
            taker = next((outer for outer in ancestors(function) if outer.type not in holders), None)
            if (
                taker
                and taker.type in syntax.calls
                and (call := Call(self.reader, taker)).name_node != function
            ):
                return call
        return None

    @property
    def is_decorator(self) -> bool:
        return self._decorator is not None

    @cached_property
    def _decorator(self) -> Node | None:
        own = (self.node, self.node.parent)
        return next((node for node in own if node and node.type in self.reader.syntax.decorators), None)

    @property
    def decorated(self) -> Symbol | None:
        """The definition that a decorator sits on, if the outline lists it. A parameter is not listed."""
        if not (node := self._decorator):
            return None
        while (parent := node.parent) and parent.type in self.reader.syntax.decorator_lists:
            node = parent
        parsed = self.reader.parsed
        for candidate in islice(_declarations_near(node), _MAX_DECORATORS):
            if (index := parsed.symbol_of_node.get(candidate.id)) is not None:
                return parsed.symbols[index] if parsed.symbols[index].first_line <= self.line else None
        return None

    @property
    def symbol(self) -> Symbol | None:
        """The innermost definition that this call lies in."""
        parsed = self.reader.parsed
        indexes = (parsed.symbol_of_node.get(outer.id) for outer in ancestors(self.node))
        return next((parsed.symbols[index] for index in indexes if index is not None), None)


def _declarations_near(decorator: Node) -> Iterator[Node]:
    """Grammars put a decorator either inside its definition or before it."""
    if parent := decorator.parent:
        yield parent
    sibling = decorator.next_named_sibling
    while sibling:
        yield sibling
        sibling = sibling.next_named_sibling
