"""Code as coloured tokens. They are data, never markup."""

from functools import lru_cache

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Generic, Keyword, Name, Number, Operator, String, _TokenType
from pygments.util import ClassNotFound

Line = list[tuple[str, str]]  # A token is its style, which may be "", and its text.

# A token has the style of the first of these that it belongs to.
STYLES = (
    (Comment.Preproc, "keyword"),
    (Comment, "comment"),
    (String.Doc, "comment"),
    (String, "string"),
    (Number, "constant"),
    (Keyword.Constant, "constant"),
    (Keyword.Type, "type"),
    (Keyword, "keyword"),
    (Operator.Word, "keyword"),
    (Name.Function, "function"),
    (Name.Decorator, "function"),
    (Name.Attribute, "function"),
    (Name.Class, "type"),
    (Name.Exception, "type"),
    (Name.Builtin, "constant"),
    (Name.Constant, "constant"),
    (Name.Tag, "keyword"),
    (Generic.Heading, "function"),
    (Generic.Subheading, "function"),
)
# Pygments knows these languages by another name.
ALIASES = {"assembly": "gas", "shader": "glsl", "svelte": "html", "template": "jinja", "visualbasic": "vbnet"}


def highlight(pieces: list[tuple[str, str]]) -> list[list[Line]]:
    """Each piece is a language and a text. One whose language is not known gets no lines."""
    return [_lines(lexer, text) if (lexer := _lexer(language)) else [] for language, text in pieces]


@lru_cache(maxsize=128)
def _lexer(language: str) -> Lexer | None:
    try:
        # A piece of PHP seldom includes the `<?php` that its file begins with.
        return get_lexer_by_name(ALIASES.get(language, language), startinline=True)
    except ClassNotFound:
        return None


@lru_cache(maxsize=512)
def _style(kind: _TokenType) -> str:
    return next((style for family, style in STYLES if kind[: len(family)] == family), "")


def _lines(lexer: Lexer, text: str) -> list[Line]:
    lines: list[Line] = [[]]
    # `get_tokens` would rewrite line ends.
    for _, kind, token in lexer.get_tokens_unprocessed(text + "\n"):
        for number, part in enumerate(token.split("\n")):
            if number:
                lines.append([])
            if part:
                lines[-1].append((_style(kind), part))
    is_faithful = ["".join(part for _, part in line) for line in lines[:-1]] == text.split("\n")
    return lines[:-1] if is_faithful else []
