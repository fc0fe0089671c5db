import re

import tree_sitter_bash

from codewhere.syntax.language import Language

_FALLBACK = re.compile(rb"\$\{\w++:?[-+=?](?:[^{}\n(]|\{[^{}\n]{0,200}+\}){0,200}+\}")


def _prepare(source: bytes) -> bytes:
    """The grammar ends a command at the semicolon in `${list:+$list;}`, and loses the functions below."""
    return _FALLBACK.sub(lambda found: found[0].replace(b";", b"."), source)


LANGUAGE = Language(tree_sitter_bash.language, ("shell/outline.scm",), prepare=_prepare)
