"""Overwrites the uses of the preprocessor that throw a grammar off."""

import re

from codewhere.syntax.language import blank
from codewhere.syntax.languages.c.macro_arguments import plain_arguments

_CONDITIONAL = re.compile(rb"^[ \t]*+#[ \t]*+(if|el(?:se|if)|endif)(?:\\\n|[^\n])*+", re.MULTILINE)
_MACRO = rb"_{0,2}[A-Z][A-Z0-9]*+_[A-Z0-9_]++\b"
_ARGUMENTS = rb"(?:\((?:[^()]{1,200}+|\([^()]{0,200}+\)){0,8}+\))?+"
_STRAY_MACROS = re.compile(
    # This matches the macro in `class BAKE_PUBLIC Oven`.
    rb"(\b(?:class|struct) )((?:[A-Z_][A-Z0-9_]++%(arguments)s\s++){1,4})"
    rb"(?=(?!final\b)\w++\s*+(?:[:{<]|final))"
    # BAKE_NAMESPACE_BEGIN, alone on its line, and BAKE_INLINE int heat()
    rb"|^([ \t]*+(?:static |inline |extern )?)(%(macro)s%(arguments)s)"
    rb"(?=[ \t]*+\n(?!\s*+[{}),:.<|&?+=])| (?:[\w:<>]++[ *&]++){1,6}[\w:~]++\()"
    # This matches the macro in `void heat() BAKE_LOCKED(mutex);`.
    rb"|(\)(?: const| noexcept| override){0,3}\s++)((?:%(macro)s%(arguments)s\s*+){1,4})"
    rb"(?=\{|;(?!\s*+else))"
    # BAKE_TRY { ... } BAKE_CATCH(...) { ... }, and int heat GUARDED_BY(mutex);
    rb"|(\s)([A-Z_]{0,40}(?:_TRY|_CATCH ?|GUARDED_BY)%(arguments)s)(?=\s*+[{;=])"
    # BAKE_PRIVATE: as an access label
    rb"|^([ \t]*+)(%(macro)s:)(?=\n)" % {b"macro": _MACRO, b"arguments": _ARGUMENTS},
    re.MULTILINE,
)


def flatten_conditionals(source: bytes) -> bytes:
    """Removes `#if` lines. Every branch stays, unless an earlier one left a bracket open or closed one."""
    pieces: list[bytes] = []
    # For each open `#if`: the bracket depth at its start, and whether it lies in a dropped branch.
    stack: list[tuple[int, bool]] = []
    position = depth = 0
    dropping = False
    for directive in _CONDITIONAL.finditer(source):
        code = source[position : directive.start()]
        if not dropping:
            depth += code.count(b"{") + code.count(b"(") - code.count(b"}") - code.count(b")")
        pieces += blank(code) if dropping else code, blank(directive[0])
        position = directive.end()
        if directive[1] == b"if":
            stack.append((depth, dropping))
        elif stack and directive[1] == b"endif":
            dropping = stack.pop()[1]
        elif stack:
            # A branch that ends in mid-declaration is one of several heads for the same body.
            unfinished = code.rstrip().endswith(b")")
            dropping = dropping or unfinished or depth != stack[-1][0]
    return b"".join(pieces) + source[position:]


def prepare(source: bytes) -> bytes:
    return _STRAY_MACROS.sub(_blank_macro, plain_arguments(flatten_conditionals(source)))


def _blank_macro(match: re.Match[bytes]) -> bytes:
    kept, macro = (group for group in match.groups() if group is not None)
    return kept + blank(macro)
