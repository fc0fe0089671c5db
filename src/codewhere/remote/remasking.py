"""Applies today's masking to text that an earlier version published, before it is shown or copied."""

from msgspec.structs import replace

from codewhere.files.secrets import MASK
from codewhere.files.text import mask_file
from codewhere.index.content import Outline
from codewhere.index.derive import source_of
from codewhere.index.snapshot import Document
from codewhere.syntax.facts import Symbol

SIGNATURE_CHARACTERS = 200


def remasked_document(path: str, text: str, outline: Outline) -> Document:
    masked = _masked(path, text)
    before, after = text.split("\n"), masked.split("\n")
    symbols = [_remasked_symbol(symbol, before, after) for symbol in outline.symbols]
    return Document(masked, replace(outline, symbols=symbols))


def remasked_lines(path: str, lines: dict[int, str]) -> dict[int, str]:
    """For some lines of a file, by their numbers. Neighbours are masked together."""
    text = "\n".join(lines.get(number, "") for number in range(1, max(lines, default=0) + 1))
    masked = _masked(path, text).split("\n")
    return {number: masked[number - 1] for number in lines}


def _masked(path: str, text: str) -> str:
    source = source_of(path, text.encode())
    return mask_file(text, source.suffix, source.language, source.is_translation).text


def _remasked_symbol(symbol: Symbol, before: list[str], after: list[str]) -> Symbol:
    """A signature, or a heading's name, may quote what is now masked."""
    span = slice(symbol.line - 1, symbol.last_line)
    if before[span] == after[span]:
        return symbol
    old, new = before[span][0], after[span][0].strip()
    is_secret = symbol.name in old and symbol.name not in new
    return replace(symbol, name=MASK if is_secret else symbol.name, signature=new[:SIGNATURE_CHARACTERS])
