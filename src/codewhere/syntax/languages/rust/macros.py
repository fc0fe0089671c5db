"""Rust's macros. The grammar leaves their arguments as tokens, so these are parsed again as code."""

import re

from tree_sitter import Node, Parser, Range

from codewhere.syntax.extractor import parts
from codewhere.syntax.languages.rust.paths import AROUND, RustPaths
from codewhere.syntax.links import UNKNOWN, VALUE, Binding, Member

MAX_MACRO_DEPTH = 6  # Each level parses its text once more.

_WORTH_PARSING = re.compile(rb"[(!{]|::")
_TEMPLATES = ("quote", "quote_spanned", "parse_quote", "parse_quote_spanned", "stringify", "cfg")
_LIKE_THEIR_ARGUMENT = ("dbg", "pin")
_UNWRAPPING = ("try", "r#try", "ready")


class MacroReader:
    def __init__(self, rust: RustPaths) -> None:
        parsed = rust.parsed
        self._rust, self._source = rust, parsed.source
        self._parser = Parser(parsed.language.compiled_grammar)
        self._terminated = parsed.prepared + b"\n;"  # The `;` makes a statement of any arguments.
        end, row = len(self._terminated), len(parsed.lines)
        self._terminator = Range((row, 0), (row, 1), end - 1, end)
        self._macro_depth = 0

    def definition(self, node: Node) -> int:
        name = node.named_children[0]
        for scope in (AROUND, self._rust.scope):
            self._rust.bind(
                self._rust.text(name), Binding(UNKNOWN, self._rust.symbol(name), role=VALUE), scope
            )
        for rule in node.named_children[1:]:
            self._calls_by_name(rule.child_by_field_name("right"))
        return UNKNOWN

    def invocation(self, node: Node) -> int:
        macro, *_, tokens = node.named_children
        callee = self._rust.path(macro, VALUE)
        name = self._rust.name_of(callee)
        self._rust.call(callee, (), macro)
        is_passed_on = name == "vec" or name in _LIKE_THEIR_ARGUMENT or name in _UNWRAPPING
        has_code = _WORTH_PARSING.search(self._source, tokens.start_byte + 1, tokens.end_byte)
        value = self._arguments(tokens) if name not in _TEMPLATES and (has_code or is_passed_on) else UNKNOWN
        if name == "vec":
            return self._rust.builtin("Vec", self._rust.item(value))
        if name in _UNWRAPPING:
            return self._rust.unwrapped(value)
        return value if is_passed_on else self._rust.builtin("String") if name == "format" else UNKNOWN

    def _arguments(self, tokens: Node) -> int:
        if self._macro_depth >= MAX_MACRO_DEPTH:
            return self._calls_by_name(tokens)
        self._parser.included_ranges = [tokens.range, self._terminator]
        root = self._parser.parse(self._terminated).root_node
        if root.has_error and self._source[tokens.start_byte] == ord("{"):
            self._calls_by_name(tokens)
        self._macro_depth += 1
        misread = len(self._rust.misread)
        statements = parts(root)
        code = parts(statements[0]) if statements and statements[0].type == "expression_statement" else []
        value = self._rust.visit(code[0] if code and len(statements) == 1 else root)
        del self._rust.misread[misread:]  # A macro's syntax is its own.
        self._macro_depth -= 1
        return value

    def _calls_by_name(self, tokens: Node | None) -> int:
        """Whatever looks like a call may become one."""
        pending = [tokens] if tokens else []
        while pending:
            children = pending.pop().children
            for before, name, child in zip(
                [None, None, *children], [None, *children], children, strict=False
            ):
                is_attribute = name and name.type == "#"
                if child.type in ("token_tree", "token_repetition") and not is_attribute:
                    pending.append(child)
                    is_call = (
                        name and name.type == "identifier" and self._source[child.start_byte] == ord("(")
                    )
                    if name and is_call and not (before and before.type == "fn"):
                        self._rust.call(self._rust.add(Member(UNKNOWN, self._rust.text(name))), (), name)
        return UNKNOWN
