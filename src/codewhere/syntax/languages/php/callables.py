"""What PHP writes as strings and arrays: callbacks and included paths."""

import re
from posixpath import normpath

from tree_sitter import Node

from codewhere.syntax.languages.php.names import PhpNames
from codewhere.syntax.links import (
    FUNCTION,
    IMPORTS,
    MODULE,
    QUALIFIES,
    REFERENCES,
    TYPE,
    UNKNOWN,
    Import,
    Member,
    ReferenceKind,
)

STRINGS = ("string", "encapsed_string")

_CALLABLE = re.compile(r"(?:([\w\\]+)::)?([\w\\]*\w)")
# These functions take a callback first, and those second. Elsewhere a bare string is only a string.
_TAKERS = (
    "array_map call_user_func call_user_func_array forward_static_call ob_start register_shutdown_function"
    " set_error_handler set_exception_handler spl_autoload_register",
    "array_filter array_reduce array_walk array_walk_recursive preg_replace_callback uasort uksort usort",
)
_CALLBACK_AT = {name: position for position, names in enumerate(_TAKERS) for name in names.split()}
_FILE = "./file"  # It stands for the file's own path.


class PhpCallables(PhpNames):
    def literal(self, node: Node) -> str:
        """Returns the value of a string that is known without running anything, or ""."""
        text = ""
        while node.type == "binary_expression" and node.children[1].type == ".":
            right = node.named_children[-1]
            if right.type not in STRINGS or not (part := self.literal(right)):
                return ""
            node, text = node.named_children[0], part + text
        if node.type in STRINGS:
            is_plain = all(part.type in ("string_content", "escape_sequence") for part in node.named_children)
            return self.text(node)[1:-1].replace("\\\\", "\\") + text if is_plain else ""
        if node.type == "name" and (magic := self.text(node)) in ("__NAMESPACE__", "__CLASS__"):
            namespace = self.scopes[self.enclosing(MODULE)].shares or ""
            return (namespace.replace(".", "\\") if magic == "__NAMESPACE__" else "self") + text
        return ""

    def named_class(self, name: str) -> int:
        """Returns a class that a string names: in full, whatever the file imports."""
        return (
            self.qualified(name, TYPE) if name in ("self", "static", "parent") else self.absolute(name, TYPE)
        )

    def callback(self, node: Node, kind: ReferenceKind = REFERENCES) -> None:
        """Refers to the function or method that a string names."""
        if match := _CALLABLE.fullmatch(self.literal(node)):
            owner, name = match.groups()
            if owner:
                self.method_callback(self.named_class(owner), name, node)
            else:
                self.refer(kind, self.absolute(name, FUNCTION), node)

    def method_callback(self, receiver: int, name: str, at: Node) -> None:
        if receiver and name.isidentifier():
            self.refer(QUALIFIES, self.add(Member(self.instance(receiver), name, FUNCTION)), at)

    def callback_argument(self, function: str, arguments: list[Node]) -> None:
        """Reads the callback, if this is one of PHP's own functions that take one."""
        if (position := _CALLBACK_AT.get(function, len(arguments))) < len(arguments):
            self.callback(arguments[position])

    def on_include_expression(self, node: Node) -> int:
        target = node.named_children[-1]
        self.visit(target)
        while target.type == "parenthesized_expression":
            target = target.named_children[0]
        if path := self._included(target):
            self.refer(IMPORTS, self.add(Import(path)), node)
        return UNKNOWN

    on_include_once_expression = on_require_expression = on_require_once_expression = on_include_expression

    def _included(self, node: Node) -> str:
        path = ""
        while node.type == "binary_expression":
            if not (part := self.literal(node.named_children[-1])):
                return ""
            node, path = node.named_children[0], part + path
        if node.type in STRINGS:
            start = self.literal(node)
            return start + path if start and start[0] != "/" else ""
        folder = self._folder(node)
        return f"./{normpath(f'{folder}/{path}')}" if folder and path else path.lstrip("/")

    def _folder(self, node: Node) -> str:
        """Returns the way from the file's folder to what `__DIR__` or `dirname(__FILE__, 2)` gives."""
        levels = 0
        while node.type == "function_call_expression":
            function, *_, listed = node.named_children
            if (
                self.text(function).lstrip("\\") not in ("dirname", "plugin_dir_path")
                or not listed.named_children
            ):
                return ""
            node, count = listed.named_children[0].named_children[-1], self.text(listed.named_children[-1])
            levels += int(count) if len(count) == 1 and count.isdecimal() else 1
        start = {"__DIR__": ".", "__FILE__": _FILE}.get(self.text(node), "")
        return start and start + "/.." * levels
