"""Tells the overloads of a function apart by their parameters, which an edit elsewhere does not change."""

import re
from collections import Counter
from collections.abc import Sequence

from codewhere.graph.queries.reader import ECHO_KINDS, Node
from codewhere.graph.queries.source import GraphSource
from codewhere.syntax.facts import FUNCTION_KINDS
from codewhere.syntax.link_rules import link_rules

_NESTING = {"(": 1, "[": 1, "<": 1, ")": -1, "]": -1, ">": -1}


def split_parameters(symbol: str) -> tuple[str, str]:
    """Divides `Cart.add(int, String)` before its parameters. A symbol that has none stays whole."""
    depth = 0
    for at in range(len(symbol) - 1, 0, -1) if symbol.endswith(")") else ():
        depth += (symbol[at] == ")") - (symbol[at] == "(")
        if not depth:
            return symbol[:at], symbol[at:]
    return symbol, ""


def overloads_of(source: GraphSource, node: Node) -> dict[Node, str]:
    """Each overload of the node, itself too, with its parameters. There are none if it is the only one."""
    rules = link_rules(node.language) if node.kind in FUNCTION_KINDS else None
    if not (rules and rules.overloads):
        return {}
    namesakes = [
        each
        for each in sorted(source.reader.named(node.name), key=lambda each: each.order)
        if (each.path, each.qualified_name, each.kind) == (node.path, node.qualified_name, node.kind)
    ]
    if len(namesakes) < 2:
        return {}
    seen: Counter[str] = Counter()
    found = {}
    for each in namesakes:
        parameters = ", ".join(parameters_of(source, each))
        seen[parameters] += 1  # A qualifier such as `const` may be all that differs.
        found[each] = f"({parameters}{f' #{seen[parameters]}' * (seen[parameters] > 1)})"
    return found


def with_prototypes(source: GraphSource, overload: Node, nodes: Sequence[Node]) -> tuple[Node, ...]:
    """Adds those of `nodes` that may declare the overload: they have as many parameters."""
    count = len(parameters_of(source, overload))
    echoes = (node for node in nodes if node.kind in ECHO_KINDS and node != overload)
    return overload, *(node for node in echoes if len(parameters_of(source, node)) == count)


def fitting(overloads: dict[Node, str], asked: str) -> list[Node]:
    """A parameter may be asked for by its type alone, as a stack trace does, or by its name."""

    def fits(parameters: str) -> bool:
        own, wanted = _listed(parameters), _listed(asked)
        return len(own) == len(wanted) and all(
            _words(each) <= _words(declared) for each, declared in zip(wanted, own, strict=True)
        )

    exact = [node for node, parameters in overloads.items() if parameters == asked]
    return exact or [node for node, parameters in overloads.items() if fits(parameters)]


def parameters_of(source: GraphSource, node: Node) -> list[str]:
    outlined = (
        each for each in source.symbols(node.path) if (each.line, each.name) == (node.line, node.name)
    )
    head = next((each.signature for each in outlined), "") or source.line(node.path, node.line)
    opening = re.search(re.escape(node.name) + r"\s*(<[^()]*>)?\s*(?=\()", head)
    return _listed(head[opening.end() :]) if opening else []


def _listed(text: str) -> list[str]:
    """The items between the bracket that begins `text` and its partner."""
    items, depth = [""], 1
    for token in re.findall(r"[-=]>|.", text[1:]):
        depth += _NESTING.get(token, 0)
        if not depth:
            break
        if token == "," and depth == 1:
            items.append("")
        else:
            items[-1] += token
    return [" ".join(item.split()) for item in items if item.strip()]


def _words(parameter: str) -> set[str]:
    """A type counts without its package."""
    return set(re.findall(r"\w+\b(?!\.\w)|\[\]", parameter))
