"""Astro: what a component's markup uses."""

from codewhere.frameworks.code_file import CodeFile
from codewhere.frameworks.rule import Rule
from codewhere.frameworks.templates.components import Component, define_component
from codewhere.frameworks.templates.markup import Attribute, braces


def read(file: CodeFile) -> None:
    from codewhere.syntax.languages.astro import front_matter

    component, source = Component(file), file.source
    component.enter()
    for piece in braces(source, front_matter(source)[1]):
        if not isinstance(piece, Attribute):
            start, end = piece
            component.evaluate((start + 3 * source.startswith(b"...", start), end))
        elif ":" not in piece.name:
            component.use_name(piece.name, piece.offset)
    component.finish()


RULE = Rule(outline=define_component, read=read, languages=("javascript",), paths=r"\.astro$")
