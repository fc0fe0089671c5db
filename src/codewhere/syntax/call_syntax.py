"""How a grammar spells calls and their arguments. A language gives this as data, in its `calls.py`."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module

from codewhere.syntax.folders import FOLDERS


@dataclass(frozen=True, kw_only=True)
class CallSyntax:
    """Each field lists types of nodes. "First" and "last" count named children that are not `ignored`."""

    # The first child is what is called, unless the node is among `members` and has the name itself.
    calls: Collection[str]
    # These are decorators, annotations and attributes. Each holds a call, or is laid out like one.
    decorators: Collection[str] = ()
    decorator_lists: Collection[str] = ()  # These stand between a decorator and its definition.
    argument_lists: Collection[str]
    # Each has the fields of its receiver and of its name. If both are "", they are its first and last child.
    members: Mapping[str, tuple[str, str]]
    names: Collection[str]
    functions: Collection[str]  # Anonymous functions and blocks that are passed to calls count too.
    assignments: Collection[str]  # The first child is the target, and the last is the value.
    wrappers: Mapping[str, int] = field(default_factory=dict)  # Each stands for its child at this position.
    pairs: Collection[str] = ()  # The first child is a key and the last its value. A lone child has no key.
    collections: Collection[str] = ()  # These hold items and pairs: lists, dictionaries and structs.
    strings: Collection[str]
    fragments: Collection[str]  # These are a string's fixed text. Its other children are interpolated.
    atoms: Collection[str] = ()  # These names stand for themselves, as `:show` does, and read as strings.
    concatenation: tuple[str, str] = ("binary_expression", "+")  # This is a node's type and its operator.
    ignored: Collection[str] = ()  # These are named but say nothing, as a string's delimiters do.


@cache
def call_syntax(language: str, family: str) -> CallSyntax | None:
    """Loads `SYNTAX` from the language's own `calls.py`, or else from that of its family."""
    for folder in (language, family):
        if (FOLDERS / folder / "calls.py").is_file():
            syntax: CallSyntax = import_module(f"{__package__}.languages.{folder}.calls").SYNTAX
            return syntax
    return None
