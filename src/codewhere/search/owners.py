"""Whether the owner in a name such as `Table.export_svg` has that member.

A search does not wait for the call graph, so supertypes are read from the text of declarations.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from codewhere.index import terms
from codewhere.index.snapshot import Document
from codewhere.search.corpus import Corpus, Numbers
from codewhere.syntax.facts import FUNCTION_KINDS, MODULE_KINDS, TYPE_KINDS, Symbol

MAX_TYPES = 100
MAX_DECLARATIONS = 300
HITS_READ = 30

_OWNER_KINDS = (*TYPE_KINDS, *MODULE_KINDS, "impl", "extension")
_JOINT = r"(?:\.|::|->|#|\\)"
_QUALIFIED = re.compile(rf"\\?(\$?\w+(?:{_JOINT}[#$]?\w+)+)[?!]?(?:\(.*)?")
# In a type's head, these name no supertype: type arguments, and the types of a constructor's parameters.
_NO_SUPERTYPE = re.compile(r"<[^<>]*>|\[[^\[\]]*\]|(?<=[(,])[\w\s@]+:(?!:)[^,()]+")
# In its body, these do: a mixin, a trait, or an embedded type.
_MIXIN = re.compile(r"\s*(?:(?:include|extend|prepend|use) +([\w\\:, ]+)[;{]?|\*?([\w.]+))\s*(?://.*)?")


class Declaration(NamedTuple):
    chunk: int
    path: str
    document: Document
    symbol: Symbol

    @property
    def owner(self) -> str:
        """The name of the type or the function that it belongs to, if any."""
        parent = self.document.symbols[self.symbol.parent].name if self.symbol.parent >= 0 else ""
        return re.split(_JOINT, self.symbol.owner.partition(":")[2] or parent)[-1]

    @property
    def text(self) -> str:
        return self.document.between(self.symbol.line, self.symbol.last_line)


class Verdict(NamedTuple):
    chunks: Sequence[int] = ()  # that define what was asked for
    doubt: str = ""


def defining(corpus: Corpus, name: str) -> Numbers:
    """The chunks that declare a name."""
    start = terms.name_code(name) | terms.Field.DEFINES << terms.FIELD_SHIFT
    return corpus.postings(np.array([start], dtype=np.uint64)).chunk


def judge(corpus: Corpus, query: str, hits: Sequence[int]) -> Verdict:
    """For a query that is a qualified name, the hits that define it, or why none of them is the answer."""
    if not (qualified := _QUALIFIED.fullmatch(query)):
        return Verdict()
    *qualifiers, name = parts = re.findall(r"\w+", qualified[1])
    lineage = _lineage(corpus, qualifiers[-1], _types(corpus, qualifiers[-1]))
    declared = list(_declarations(corpus, name, first=hits))
    meant = _meant(declared, qualifiers, lineage)
    if found := [chunk for chunk in hits if any(each.chunk == chunk for each in meant)]:
        return Verdict(found)
    if _is_spelled(corpus, parts, hits[:HITS_READ]):
        return Verdict()
    if meant:
        return Verdict(doubt=f"These hits do not define it. It is at {meant[0].path}:{meant[0].symbol.line}.")
    types = [each for level in lineage.values() for each in level]
    attribute = re.compile(rf"(?:\b(?:self|this|cls)(?:\.|->)|@){name}\b" if declared else rf"\b{name}\b")
    if not (declared or types) or any(attribute.search(each.text) for each in types):
        return Verdict()
    others = dict.fromkeys(f"{d.owner}.{name}" if d.owner else f"{d.path}:{name}" for d in declared)
    advice = f" Did you mean {' or '.join(list(others)[:3])[:300]}?" if others else ""
    return Verdict(doubt=f"No {name[:100]} was found in {'.'.join(qualifiers)[:100]}.{advice}")


def inherited(corpus: Corpus, path: str, symbol: str) -> list[Declaration]:
    """For `Class.name`, what the class in that file inherits."""
    *qualifiers, name = re.split(_JOINT, symbol)
    types = [each for owner in qualifiers[-1:] for each in _types(corpus, owner) if each.path == path]
    supertypes = list(_lineage(corpus, qualifiers[-1], types))[1:] if types else []
    declared = list(_declarations(corpus, name)) if supertypes else []
    return next(filter(None, ([each for each in declared if each.owner == base] for base in supertypes)), [])


def _meant(
    declared: list[Declaration], qualifiers: list[str], lineage: dict[str, list[Declaration]]
) -> list[Declaration]:
    """The members of the owner or else of its nearest supertype, or else what a module so called has."""
    *outer, owner = qualifiers
    for name in lineage:
        if members := [each for each in declared if each.owner.lower() == name.lower()]:
            if name == owner:
                return [each for each in members if _lies_in(each, outer)]
            return members if any(_lies_in(each, outer) for each in lineage[owner]) else []
    outermost = (each for each in declared if not each.owner)
    return [each for each in outermost if _lies_in(each, qualifiers)]


def _lies_in(declaration: Declaration, qualifiers: list[str]) -> bool:
    """Whether each names a folder, the file, a namespace or a declaration around it."""
    symbols, line = declaration.document.symbols, declaration.symbol.line
    around = (each.name for each in symbols if each.first_line <= line <= each.last_line)
    headers = re.findall(r"(?m)\b(?:namespace|package) +([\w.\\]+)", declaration.document.between(1, line))
    words = re.findall(r"\w+", " ".join([declaration.path.replace("-", "_"), "crate", *around, *headers]))
    return set(qualifiers) <= set(words)


def _lineage(corpus: Corpus, owner: str, types: list[Declaration]) -> dict[str, list[Declaration]]:
    """The owner, which `types` declare, and its supertypes, nearest first, each with its declarations."""
    lineage, waiting = {owner: types}, list(types)
    while waiting and len(lineage) < MAX_TYPES:
        for name in _supertypes(waiting.pop(0)):
            if name not in lineage:
                lineage[name] = _types(corpus, name)
                waiting += lineage[name]
    return lineage


def _types(corpus: Corpus, name: str) -> list[Declaration]:
    return [each for each in _declarations(corpus, name) if each.symbol.kind in _OWNER_KINDS]


def _supertypes(declaration: Declaration) -> Iterator[str]:
    symbol, document = declaration.symbol, declaration.document
    in_functions = {
        line
        for each in document.symbols
        if each.kind in FUNCTION_KINDS and symbol.line < each.line <= symbol.last_line
        for line in range(each.first_line, each.last_line + 1)
    }
    body = (document.lines[n - 1] for n in range(symbol.line + 1, symbol.last_line) if n not in in_functions)
    mixins = (match[1] or match[2] for line in body if (match := _MIXIN.fullmatch(line)))
    for text in (_NO_SUPERTYPE.sub("", symbol.signature), *mixins):
        yield from re.findall(r"\b\w+\b(?!\.|::|\\)", text)


def _declarations(corpus: Corpus, name: str, first: Sequence[int] = ()) -> Iterator[Declaration]:
    """Of a very common name only some are read, and those in the chunks `first` before others."""
    chunks = corpus.in_order(set(defining(corpus, name).tolist()))
    for chunk in sorted(chunks, key=lambda chunk: chunk not in first)[:MAX_DECLARATIONS]:
        snapshot, entry, number = corpus.place(chunk)
        document = corpus.snapshots[snapshot].document(entry)
        span = document.chunks[number]
        for symbol in document.symbols:
            if symbol.name.strip("#$?!") == name and span.first_line <= symbol.line <= span.last_line:
                yield Declaration(chunk, entry.path, document, symbol)


def _is_spelled(corpus: Corpus, parts: list[str], hits: Sequence[int]) -> bool:
    """Whether a hit has the name just so, as `os.path.join`, or lies in a file or a module so called."""
    in_text = re.compile(rf"(?<!\w){(_JOINT + '[#$]?').join(parts)}(?!\w)")
    in_path = re.compile(rf"(?<!\w){'[./]'.join(parts)}(?!\w)")
    return any(
        in_path.search(corpus.place(hit).entry.path) or in_text.search(corpus.text(hit)) for hit in hits
    )
